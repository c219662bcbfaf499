// The page that `bonduc review --html` writes. It has no engine.

import { Retry } from "../screens/retry.js";
import { mistakesOf, movesAt, Reviewed } from "../screens/reviewed.js";
import { Walk } from "../screens/walk.js";
import { Store } from "../state/storage.js";
import { forkOf, Study } from "../state/study.js";
import { h, patch } from "../ui/dom.js";
import { LANGUAGE, LANGUAGE_NAMES, t } from "../ui/language.js";
import { button } from "../ui/parts.js";
import { go, onRoute, presentAddress, redirect, setAddress } from "../ui/route.js";
import { Shell } from "../ui/shell.js";
import { PIT_LABELS, versus } from "../ui/words.js";

/**
 * @typedef {object} Known
 * @property {Record<string, Step>[]} steps for each ply of the game, by the moves from there
 * @property {(string | null)[][]} refusals for each ply of the game, by place
 */

const UNKNOWN = t(
  "This page knows only the engine's line from here. To try your own, open the game with bonduc gui.",
);

/** @type {{tree: Tree, grown: Grown, review: Review, known: Known}} */
const { tree, grown, review, known } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
document.getElementById("unstarted")?.remove();
const shell = new Shell(document.getElementsByTagName("main")[0]);
const page = { core: recordedCore(review.line, grown, known), store: tabStore(), shell, go };
const study = new Study(tree, grown);
study.addReview(review);
const walk = new Walk(page, study);
const reviewed = new Reviewed(walk, review, (side, ply = 0) => go("retry", { side, ply }));

/** The rest of the engine's line, when the user has just left the game for its first move. */
function continueLine() {
  const { node } = walk;
  const line = movesAt(review, node.ply - 1)?.find(({ move }) => move === node.step?.move)?.line;
  if (forkOf(node) === node && !node.children[0] && line?.[1]) {
    walk.addLine(line, node.parent).then((nodes) => nodes[1] && shell.redraw());
  }
}

/** @type {Activity} */
const reading = {
  async enter(params) {
    const moves = params.get("at");
    if (moves === null) return;
    study.node = study.find(moves);
    const tried = await walk.addLine(moves.slice(study.node.ply));
    study.node = tried.at(-1) ?? study.node;
  },
  view() {
    // The address keeps the place, for a reload.
    setAddress(`#/review?at=${study.gameAt().moves}`);
    continueLine();
    return reviewed.view();
  },
};

document.title = `${versus(study.names)} · ${t("Bonduc review")}`;
patch(document.getElementsByTagName("header")[0], [
  h("h1.plain", {}, versus(study.names)),
  button({ label: t("Language"), icon: "language", bare: true, run: chooseLanguage }),
  button({ label: t("Key"), icon: "hint", run: () => shell.showKey() }),
]);
onRoute(page.store, async (route, params) => {
  const side = params.get("side") === "1" ? 1 : 0;
  if (route !== "retry") return shell.enter(reading, params);
  if (mistakesOf(study.mainLine, review, side).length === 0) return redirect("review");
  return shell.enter(new Retry(page, study, review, side), params);
});

/** A file has no settings, so its address keeps the choice. */
function chooseLanguage() {
  const item = (/** @type {string[]} */ [code, label]) => ({
    label,
    icon: code === LANGUAGE ? "check" : "language",
    run: () => location.replace(`?lang=${code}${presentAddress()}`),
  });
  shell.openMenu(t("Language"), LANGUAGE_NAMES.map(item));
}

/** A file is nobody's site, so it keeps the results of Retry only for as long as its tab. @returns {import("../screens/attempt.js").ResultStore} */
function tabStore() {
  const store = new Store(shell.notify);
  return {
    read: (key) => store.place(key),
    update: (key, change) => store.setPlace(key, change(store.place(key))),
    place: (name) => store.place(name),
    setPlace: (name, value) => store.setPlace(name, value),
  };
}

/** A stand-in for the core, which knows only the moves that the page was given. @returns {Core} */
function recordedCore(
  /** @type {string} */ mainLine,
  /** @type {Grown} */ grown,
  /** @type {Known} */ known,
) {
  /** The first ply at which some moves leave the game. */
  const fork = (/** @type {string} */ moves) => {
    const ply = [...moves].findIndex((move, index) => move !== mainLine[index]);
    return ply < 0 ? moves.length : ply;
  };
  /** @type {Map<string, Step>} */
  const steps = new Map();
  known.steps.forEach((lines, ply) => {
    for (const [line, step] of Object.entries(lines))
      steps.set(mainLine.slice(0, ply) + line, step);
  });
  const stepsOf = (/** @type {string} */ before, /** @type {string} */ line) => {
    const all = [...line].map((_, index) => steps.get(before + line.slice(0, index + 1)));
    return all.slice(0, all.includes(undefined) ? all.indexOf(undefined) : undefined);
  };

  const answers = {
    look: (/** @type {{game: Game}} */ { game: { moves } }) => {
      const refusals = fork(moves) === moves.length ? known.refusals[moves.length] : [];
      const choices = PIT_LABELS.map(
        (move, place) => steps.get(moves + move) ?? refusals[place] ?? UNKNOWN,
      );
      return { choices };
    },
    line: (/** @type {Requests["line"][0]} */ { game, line }) => stepsOf(game.moves, line),
    grow: (/** @type {{tree: Tree}} */ { tree }) => ({
      scene: grown.scene,
      steps: stepsOf("", tree.entries.map(({ move }) => move ?? "").join("")),
    }),
  };
  return { ask: async (name, fields) => Reflect.get(answers, name)(fields) };
}
