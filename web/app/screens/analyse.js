// The Analyse screen.

/** @import { Node } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { unpack } from "../state/link.js";
import { movesTo } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { capital, fromCore, t } from "../ui/language.js";
import { moveList } from "../ui/move-list.js";
import { actions, button, progress, unbroken } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { badges, valueList } from "../ui/values.js";
import { outcome, SIDES } from "../ui/words.js";
import { editTools, gameTools, openFile, openGame } from "./study-tools.js";
import { Walk } from "./walk.js";

function isProven(/** @type {Analysis} */ { settled, moves }) {
  return settled && moves.every(({ source }) => source !== "book");
}

/** The book's proofs rest on large tables, so the prover here would only fail to repeat them. */
function isProvenByBook(/** @type {Analysis} */ { moves }) {
  return moves.every(({ source, proven_result }) => source === "book" && proven_result);
}

export class Analyse {
  /** @type {Walk} */
  #walk;
  /** The book's page for a node. @type {{node?: Node, moves?: Valued[]}} */
  #page = {};
  #isTurningPage = false;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter(/** @type {URLSearchParams} */ params) {
    // The link goes from the address, or a reload would open it again over the user's work.
    setAddress("#/analyse", { atOnce: true });
    await this.#followLink(params).catch((error) => this.#app.shell.notify(error.message));
    this.#walk = new Walk(this.#app, await this.#app.shelf.current());
  }

  leave() {
    this.#app.thinker.rest();
  }

  async #followLink(/** @type {URLSearchParams} */ params) {
    const [game, position] = [params.get("game"), params.get("position")];
    const rules = params.get("rules") === "awari" ? "awari" : "abapa";
    if (params.has("given")) {
      const given = await fetch("api/given");
      if (given.ok) await openFile(this.#app, await given.blob(), "analyse");
    } else if (game ?? position) {
      const file = game ? await unpack(game) : new Blob([position ?? ""]);
      const { study, tree } = await openGame(this.#app, file, { rules });
      study.node = study.find(movesTo(tree, Number(params.get("at"))));
    }
  }

  /** @returns {View} */
  view() {
    const { thinker, settings } = this.#app;
    const walk = this.#walk;
    const { study, node } = walk;
    if (settings.now.showsValues) thinker.watch(study);
    else thinker.rest();
    const moves = settings.now.showsValues ? node.analysis?.moves : undefined;
    const { first, back, forward, last, flip } = walk.controls;
    const toggle = () => settings.change({ showsValues: !settings.now.showsValues });
    const engine = {
      label: t("Engine"),
      icon: "engine",
      bare: true,
      pressed: settings.now.showsValues,
      run: toggle,
    };
    const { open, save, share, playOn, setUp, details, clear } = gameTools(
      this.#app,
      walk,
      "analyse",
    );
    const { foot, keys } = editTools(walk);
    const { analysis, attempt, scene } = node;
    const isOpen =
      moves && analysis && !isProven(analysis) && !isProvenByBook(analysis) && !analysis.solving;
    const prove = {
      label: t("Prove it"),
      icon: "check",
      disabled: !isOpen || Boolean(scene.end ?? thinker.proving ?? attempt?.result),
      run: () => thinker.prove(),
    };
    const mover = SIDES[node.scene.mover];
    return {
      board: { ...walk.board(), badges: badges(moves) },
      ...walk.caption(
        settings.now.showsValues ? t("Values are {side}'s lead in seeds.", { side: mover }) : "",
      ),
      controls: [first, back, forward, last, engine, prove, flip],
      cards: [
        { name: t("Lines"), id: "Lines", reveal: thinker.proving, body: this.#lines(engine) },
        {
          name: t("Moves"),
          fills: true,
          body: moveList(study, walk.goTo, study.review),
          foot,
        },
        { name: t("Book"), below: true, body: this.#book() },
        {
          name: t("Game"),
          below: true,
          body: [
            actions([playOn, setUp, open, save, share, details, clear]),
            h("p.quiet", {}, t("{rules} rules.", { rules: capital(study.rules) })),
          ],
        },
      ],
      pick: (place) => walk.play(place),
      keys: { ...walk.keys, ...keys },
    };
  }

  #list(/** @type {Valued[]} */ moves) {
    const walk = this.#walk;
    return valueList(moves, walk.node.scene.mover, {
      play: ({ from }) => walk.play(from),
      follow: ({ line }) => walk.follow(line),
    });
  }

  #lines(/** @type {Control} */ engine) {
    const { thinker, shell } = this.#app;
    const { analysis, attempt, scene } = this.#walk.node;
    if (scene.end)
      return [
        h("h3.result", {}, unbroken(outcome(scene.end))),
        h("p", {}, fromCore(scene.end.reason)),
      ];
    if (!engine.pressed) {
      return [
        h("p.quiet", {}, t("The engine is off.")),
        actions([{ ...engine, label: t("Switch it on"), bare: false, pressed: undefined }]),
      ];
    }
    if (!analysis) return h("p.quiet", {}, t("Thinking…"));
    const open = analysis.solving ? t("Not all proven yet") : t("Depth {n}", { n: analysis.depth });
    const state = isProven(analysis)
      ? t("All proven")
      : analysis.settled
        ? t("From the book")
        : open;
    const deepen = {
      label: analysis.settled ? t("Search") : t("Deeper"),
      icon: "plus",
      run: () => thinker.goDeeper(),
    };
    return [
      this.#proof(),
      this.#list(analysis.moves),
      h(
        "div.effort",
        {},
        h(
          "p.quiet",
          { class: thinker.isThinking && "thinking" },
          `${state}. ${t("Leads count play past 25.")}`,
        ),
        !isProven(analysis) &&
          !thinker.isThinking &&
          !thinker.proving &&
          !attempt?.result &&
          button(deepen),
        button({
          label: t("What the values mean"),
          icon: "hint",
          bare: true,
          run: () => shell.showKey(),
        }),
      ),
    ];
  }

  #proof() {
    const { thinker } = this.#app;
    const { proving } = thinker;
    const { attempt } = this.#walk.node;
    const row = (/** @type {string} */ words, /** @type {Control | false} */ control) =>
      h(
        "div.effort.proof",
        {},
        h("p.quiet", { role: "status" }, words),
        control && button(control),
      );
    if (proving) {
      const stop = { label: t("Stop#work"), icon: "stop", run: () => proving.stop.abort() };
      return [
        row(t("Proving the result…"), stop),
        progress(t("Time for the proof"), proving.share),
      ];
    }
    if (attempt?.result)
      return row(t("Proven: {result}.", { result: fromCore(attempt.result) }), false);
    return attempt && row(t("No proof in {n} positions.", { n: attempt.nodes }), false);
  }

  #book() {
    this.#turnPage();
    const { node, moves } = this.#page;
    if (node !== this.#walk.node || !moves) return h("p.quiet", {}, t("Looking it up…"));
    if (moves.length === 0) return h("p.quiet", {}, t("This position is not in the opening book."));
    return this.#list(moves);
  }

  /** One request at a time, so that stepping quickly through a game leaves no queue. */
  async #turnPage() {
    const { node, study } = this.#walk;
    if (this.#isTurningPage || this.#page.node === node) return;
    this.#isTurningPage = true;
    try {
      await this.#app.extrasLoaded;
      this.#page = { node, moves: await this.#app.core.ask("book", { game: study.gameAt(node) }) };
      this.#app.shell.redraw();
    } finally {
      this.#isTurningPage = false;
    }
  }
}
