// One player over all of the user's games: results in time, errors that recur, and the worst moves.

/** @import { Kept } from "../state/shelf.js" */
/** @import { App } from "./app.js" */
import { Study } from "../state/study.js";
import { forFile, fromFile, isKnown, movesOf, treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { day, t } from "../ui/language.js";
import { actions, entry, menu, progress } from "../ui/parts.js";
import {
  accuracyOf,
  gameTitle,
  PIT_LABELS,
  RESULTS,
  shownName,
  SIDE_TAGS,
  THEMES,
} from "../ui/words.js";
import { keepSet } from "./handover.js";
import { joinPuzzles } from "./puzzle-box.js";
import { opener } from "./study-tools.js";
import { Walk } from "./walk.js";

/** The colour of each result, among those of a move's worth. */
const TONES = { win: "best", draw: "good", loss: "blunder" };

/** What to look out for, by the kind of error. @type {Record<string, string>} */
const LESSONS = {
  capture: t("A capture was missed"),
  threat: t("A threat was left open, or not made"),
  starving: t("The opponent could be left without seeds"),
  "large-pit": t("A large pit could have struck"),
  "grand-slam": t("A grand slam changed the count"),
  tempo: t("A waiting move was needed"),
};

export class CareerScreen {
  /** Oldest first. The core's answer numbers them so. @type {Kept[]} */
  #games = [];
  /** @type {Requests["career"][1]} */
  #answer;
  /** At the worst move. @type {Walk} */
  #walk;
  /** It goes on while other screens show. @type {{words: string, share: number, stop: AbortController} | undefined} */
  #job;
  #isShown = false;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter() {
    this.#isShown = true;
    await this.#sumUp();
  }

  leave() {
    this.#isShown = false;
  }

  async #sumUp() {
    const { core, shelf, shell, store } = this.#app;
    const kept = shelf
      .list()
      .filter(({ tree }) => movesOf(tree))
      .sort((a, b) => (a.id < b.id ? -1 : 1));
    const games = kept.map(({ id, tree }) => ({
      game: gameOf(tree),
      tags: tree.tags,
      digest: store.read(`digest:${id}`),
    }));
    const player = store.place("player");
    const answer = await core.ask("career", { player, games });
    const [worst] = answer.career?.worst ?? [];
    const tree = worst ? kept[worst.game].tree : treeOf({ rules: "abapa", moves: "" });
    const study = await Study.grow(core, {
      ...treeOf(gameOf(tree, worst ? worst.ply - 1 : 0)),
      tags: tree.tags,
    });
    if (player !== store.place("player")) return;
    [study.node, study.flipped] = [study.last, study.last.scene.mover === 1];
    [this.#games, this.#answer, this.#walk] = [kept, answer, new Walk(this.#app, study)];
    shell.redraw();
  }

  /**
   * Does some long work on each of some games, with its progress in view.
   * @type {(words: string, games: CareerGame[], work: (kept: Kept, options: AskOptions) => Promise<void>) => Promise<void>}
   */
  #forEach = async (words, games, work) => {
    const { shell } = this.#app;
    const job = { words, share: 0, stop: new AbortController() };
    const all = games.map(({ game }) => this.#games[game]);
    this.#job = job;
    try {
      for (const [done, kept] of all.entries()) {
        const onProgress = (/** @type {number} */ share) => {
          job.share = (done + share) / all.length;
          if (this.#isShown) shell.redraw();
        };
        await work(kept, { lane: "long", signal: job.stop.signal, onProgress });
      }
    } finally {
      this.#job = undefined;
      shell.redraw();
    }
  };

  #review(/** @type {CareerGame[]} */ games) {
    const { core, settings, shelf } = this.#app;
    return this.#forEach(t("Going through the games…"), games, async ({ id, tree }, options) => {
      const request = { tree: forFile(fromFile(tree)), milliseconds: settings.now.effort };
      await shelf.keepReview(id, await core.ask("review", request, options));
      await this.#sumUp();
    });
  }

  /** Makes a set of the moves that the player missed, and goes to it. */
  async #findPuzzles(/** @type {Career} */ { name: player, history }) {
    const { core, shell, go } = this.#app;
    /** @type {Puzzle[]} */
    let exercises = [];
    await this.#forEach(t("Looking for puzzles…"), history, async ({ tree }, options) => {
      const found = await core.ask(
        "find",
        { game: gameOf(tree), tags: tree.tags, player },
        options,
      );
      const date = new Map(tree.tags).get("Date");
      const game = [gameTitle(tree.tags, movesOf(tree)), isKnown(date) && date]
        .filter(Boolean)
        .join(", ");
      exercises = joinPuzzles(
        exercises,
        found.map((puzzle) => ({ ...puzzle, game })),
      );
    });
    if (exercises.length === 0)
      return shell.notify(
        t("No missed move in these games can be proven to be the only good one."),
      );
    const name = t("Missed moves: {player}", { player: shownName(player) });
    const open = keepSet(this.#app, { name, exercises });
    const run = () => go("train", { open });
    if (this.#isShown) run();
    else shell.offer(name, { label: t("Train"), icon: "train", run });
  }

  /** Shows a game's review, after so many of its moves. */
  #open(/** @type {number} */ game, ply = 0) {
    const { shelf, go } = this.#app;
    const { id, tree } = this.#games[game];
    const side = this.#answer.career?.history.find((it) => it.game === game)?.side;
    shelf.openAt(id, { moves: movesOf(tree).slice(0, ply), flipped: side === SIDE_TAGS[1] });
    go("review");
  }

  /** @returns {View} */
  view() {
    const { career } = this.#answer;
    const [worst] = career?.worst ?? [];
    const open = {
      label: t("Open games"),
      icon: "open",
      run: () => this.#app.shell.openDialog(t("Open a game"), opener(this.#app, "review")),
    };
    const show = () => worst && this.#open(worst.game, worst.ply);
    const caption = worst
      ? t("The costliest move was {move}, in {game}. {better} was better.", {
          move: labelOf(worst),
          game: this.#title(worst.game),
          better: worst.better,
        })
      : career
        ? t("The worst moves show here once the games are reviewed.")
        : t("Play some games, or open a file of them.");
    return {
      board: {
        ...this.#walk.board(),
        moves: undefined,
        hint: worst && PIT_LABELS.indexOf(worst.better),
      },
      caption,
      controls: [open, { label: t("Show it"), icon: "eye", disabled: !worst, run: show }],
      cards: career
        ? [
            { name: t("Player"), body: this.#player(career) },
            { name: t("Games"), fills: true, body: this.#history(career) },
            { name: t("Weak spots"), below: true, body: themes(career) },
            { name: t("Worst moves"), below: true, body: this.#worst(career) },
          ]
        : [{ name: t("Player"), body: h("p", {}, t("No games yet.")) }],
      pick: show,
    };
  }

  #title(/** @type {number} */ game) {
    const { tree } = this.#games[game];
    return gameTitle(tree.tags, movesOf(tree));
  }

  #player(/** @type {Career} */ career) {
    const { name, games: n, wins, draws, losses, history } = career;
    const { players } = this.#answer;
    const choose = (/** @type {string} */ player) => {
      this.#app.store.setPlace("player", player);
      return this.#sumUp();
    };
    const chosen = players.find((it) => it.toLowerCase() === name.toLowerCase());
    const unreviewed = history.filter(({ reviewed }) => !reviewed);
    const job = this.#job;
    return [
      menu(
        t("Player"),
        players.map((it) => [it, shownName(it)]),
        chosen ?? name,
        choose,
      ),
      h(
        "p",
        {},
        t("{n} {n|game|games}: {wins} won, {draws} drawn, {losses} lost.", {
          n,
          wins,
          draws,
          losses,
        }),
      ),
      job
        ? [
            progress(job.words, job.share),
            actions([{ label: t("Cancel"), icon: "close", run: () => job.stop.abort() }]),
          ]
        : actions(
            [
              unreviewed.length > 0 && {
                label: t("Review {n} {n|game|games}", { n: unreviewed.length }),
                icon: "review",
                run: () => this.#review(unreviewed),
              },
              {
                label: t("Puzzles from missed moves"),
                icon: "train",
                run: () => this.#findPuzzles(career),
              },
            ],
            true,
          ),
    ];
  }

  #history(/** @type {Career} */ { history }) {
    const row = (/** @type {CareerGame} */ { game, date, result, accuracy, reviewed }) => {
      const quality = accuracy === null ? !reviewed && t("Not reviewed") : accuracyOf(accuracy);
      const details = [date && day(date), result && RESULTS[result], quality];
      return h(
        "li",
        {},
        entry(this.#title(game), details, () => this.#open(game)),
      );
    };
    return [trend(history), h("ol.games", {}, history.map(row).reverse())];
  }

  #worst(/** @type {Career} */ { worst }) {
    const row = (/** @type {WorstMove} */ move) => {
      const details = [
        t("{move} was better", { move: move.better }),
        THEMES[move.theme ?? ""],
        this.#title(move.game),
      ];
      return h(
        "li",
        {},
        entry(labelOf(move), details, () => this.#open(move.game, move.ply)),
      );
    };
    return worst.length > 0
      ? h("ol.games", {}, worst.map(row))
      : h("p.quiet", {}, t("None so far."));
  }
}

/** @returns {Game} */
function gameOf(/** @type {Tree} */ tree, plies = Infinity) {
  return { rules: tree.rules, start: tree.start, moves: movesOf(tree).slice(0, plies) };
}

function labelOf(/** @type {WorstMove} */ { label, mark }) {
  return label.replace("...", "…") + mark;
}

function themes(/** @type {Career} */ { themes }) {
  const most = Math.max(...themes.map(({ errors }) => errors));
  const row = (/** @type {Career["themes"][0]} */ { theme, errors, games }) => {
    const name = theme ? THEMES[theme] : t("Other");
    const count = t("{errors} {errors|error|errors} in {games} {games|game|games}", {
      errors,
      games,
    });
    return h(
      "li",
      {},
      h("b", {}, name),
      h("span", {}, count),
      h("small", {}, theme ? LESSONS[theme] : t("The cost showed only much later")),
      h("i.progress", { "--share": errors / most }),
    );
  };
  return themes.length > 0
    ? h("ol.themes", {}, themes.map(row))
    : h("p.quiet", {}, t("None so far."));
}

/** Accuracy from game to game, with each dot in the colour of its result. */
function trend(/** @type {CareerGame[]} */ history) {
  const known = history.flatMap(({ accuracy, result }) =>
    accuracy === null ? [] : [{ accuracy, result }],
  );
  if (known.length < 2) return null;
  const least = Math.floor(10 * Math.min(0.9, ...known.map(({ accuracy }) => accuracy))) / 10;
  const dots = known.map(({ accuracy, result }, index) => ({
    x: index / (known.length - 1),
    y: (1 - accuracy) / (1 - least),
    tone: TONES[result ?? "draw"],
  }));
  const words = t("Accuracy over time, from {n}% to 100%", { n: Math.round(100 * least) });
  const curve = h("polyline.curve", { points: dots.map(({ x, y }) => `${x},${y}`).join(" ") });
  const plot = h(
    "div.plot",
    {},
    h("svg", { viewBox: "0 0 1 1", preserveAspectRatio: "none" }, curve),
    dots.map(({ x, y, tone }) => h(`i.dot.${tone}`, { "--x": x, "--y": y })),
  );
  return [h("p.axis", {}, words), h("div.graph.trend", { "aria-hidden": true }, plot)];
}
