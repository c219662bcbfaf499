// The Analyse screen.

/** @import { Node } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { unpack } from "../state/link.js";
import { movesTo } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { moveList } from "../ui/move-list.js";
import { actions, button, progress } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { badges, valueList } from "../ui/values.js";
import { capital, outcome, SIDES } from "../ui/words.js";
import { editTools, gameTools, openFile, openGame } from "./study-tools.js";
import { Walk } from "./walk.js";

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
      label: "Engine",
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
    const mover = SIDES[node.scene.mover];
    return {
      board: { ...walk.board(), badges: badges(moves) },
      ...walk.caption(settings.now.showsValues ? `Values are ${mover}'s lead in seeds.` : ""),
      controls: [first, back, forward, last, engine, flip],
      cards: [
        { name: "Lines", body: this.#lines(engine) },
        {
          name: "Moves",
          fills: true,
          body: moveList(study, walk.goTo, study.review),
          foot,
        },
        { name: "Book", below: true, body: this.#book() },
        {
          name: "Game",
          below: true,
          body: [
            actions([playOn, setUp, open, save, share, details, clear]),
            h("p.quiet", {}, `${capital(study.rules)} rules.`),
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
    if (scene.end) return [h("h3.result", {}, outcome(scene.end)), h("p", {}, scene.end.reason)];
    if (!engine.pressed) {
      return [
        h("p.quiet", {}, "The engine is off."),
        actions([{ ...engine, label: "Switch it on", bare: false, pressed: undefined }]),
      ];
    }
    if (!analysis) return h("p.quiet", {}, "Thinking…");
    const isProven = analysis.settled && analysis.moves.every(({ source }) => source !== "book");
    const open = analysis.solving ? "Not all proven yet" : `Depth ${analysis.depth}`;
    const state = isProven ? "All proven" : analysis.settled ? "From the book" : open;
    const deepen = {
      label: analysis.settled ? "Search" : "Deeper",
      icon: "plus",
      run: () => thinker.goDeeper(),
    };
    return [
      this.#list(analysis.moves),
      h(
        "div.effort",
        {},
        h(
          "p.quiet",
          { class: thinker.isThinking && "thinking" },
          `${state}. Leads count play past 25.`,
        ),
        !isProven && !thinker.isThinking && !thinker.proving && !attempt?.result && button(deepen),
        button({
          label: "What the values mean",
          icon: "hint",
          bare: true,
          run: () => shell.showKey(),
        }),
      ),
      !isProven && !analysis.solving && this.#proof(),
    ];
  }

  #proof() {
    const { thinker } = this.#app;
    const { proving } = thinker;
    const { attempt } = this.#walk.node;
    const row = (/** @type {string} */ words, /** @type {Control | false} */ control) =>
      h("div.effort", {}, h("p.quiet", { role: "status" }, words), control && button(control));
    if (proving) {
      const stop = { label: "Stop", icon: "stop", run: () => proving.stop.abort() };
      return [row("Proving the result…", stop), progress("Time for the proof", proving.share)];
    }
    if (attempt?.result) return row(`Proven: ${attempt.result}.`, false);
    const prove = { label: "Prove it", icon: "check", run: () => thinker.prove() };
    return row(attempt ? `No proof in ${attempt.nodes.toLocaleString()} positions.` : "", prove);
  }

  #book() {
    this.#turnPage();
    const { node, moves } = this.#page;
    if (node !== this.#walk.node || !moves) return h("p.quiet", {}, "Looking it up…");
    if (moves.length === 0) return h("p.quiet", {}, "This position is not in the opening book.");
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
