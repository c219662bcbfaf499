// The Review screen, and the way from it to "retry my mistakes".

/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { forkOf } from "../state/study.js";
import { forFile } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { moveList } from "../ui/move-list.js";
import { actions, progress } from "../ui/parts.js";
import { redirect } from "../ui/route.js";
import { SIDES } from "../ui/words.js";
import { collectPuzzles } from "./puzzle-box.js";
import { Retry } from "./retry.js";
import { mistakesOf, movesAt, Reviewed } from "./reviewed.js";
import { editTools, gameTools, opener } from "./study-tools.js";
import { Walk } from "./walk.js";

export class ReviewScreen {
  /** @type {Walk} */
  #walk;
  /** The review that is being made. It goes on while other screens show. @type {{study: Study, share: number, stop: AbortController} | undefined} */
  #job;
  /** What to retry as soon as there is a review. @type {URLSearchParams | undefined} */
  #wanted;
  /** @type {Retry | undefined} */
  #retry;
  /** @type {() => Content} */
  #opener = () => null;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter(/** @type {URLSearchParams} */ params) {
    const study = await this.#app.shelf.current();
    this.#walk = new Walk(this.#app, study);
    this.#opener = opener(this.#app, "review");
    this.#wanted = params.has("side") ? params : undefined;
    if (study.review) await this.#showReview(study);
    else if (study.last.step && this.#job?.study !== study) this.#review();
  }

  leave() {
    [this.#retry, this.#wanted] = [undefined, undefined];
    this.#app.thinker.rest();
  }

  async #review() {
    const { core, shell, settings, shelf } = this.#app;
    const { study } = this.#walk;
    study.fixGame();
    this.#job?.stop.abort();
    const job = { study, share: 0, stop: new AbortController() };
    const onProgress = (/** @type {number} */ share) => {
      job.share = share;
      shell.redraw();
    };
    this.#job = job;
    try {
      const request = { tree: forFile(study.tree), milliseconds: settings.now.effort };
      const review = await core.ask("review", request, {
        lane: "long",
        signal: job.stop.signal,
        onProgress,
      });
      shelf.addReview(study, review);
      await this.#showReview(study);
    } finally {
      if (this.#job === job) this.#job = undefined;
      shell.redraw();
    }
  }

  /** Looks for the game's puzzles, and goes on to retry its mistakes if the address asks for it. */
  async #showReview(/** @type {Study} */ study) {
    const [params, review] = [this.#wanted, study.review];
    if (review) collectPuzzles(this.#app, study);
    if (!params || !review || study !== this.#walk.study) return;
    const side = params.get("side") === "1" ? 1 : 0;
    if (mistakesOf(study.mainLine, review, side).length === 0) {
      this.#app.shell.notify(t("{side} made no mistake to retry.", { side: SIDES[side] }));
      return redirect("review");
    }
    const retry = new Retry(this.#app, study, review, side);
    await retry.enter(params);
    if (this.#wanted === params) this.#retry = retry;
  }

  /** @returns {View} */
  view() {
    if (this.#retry) return this.#retry.view();
    const { thinker, shell, go } = this.#app;
    const walk = this.#walk;
    const { review } = walk.study;
    if (!review || this.#job?.study === walk.study) return this.#unreviewed();
    if (forkOf(walk.node) || !movesAt(review, walk.node.ply)) thinker.watch(walk.study);
    else thinker.rest();
    const view = new Reviewed(walk, review, (side, ply = 0) => go("retry", { side, ply })).view();
    const [verdict, moves, ...others] = view.cards;
    const { open, save, share, details, correct, playOn, career } = gameTools(
      this.#app,
      walk,
      "review",
    );
    const again = { label: t("Review again"), icon: "retry", run: () => this.#review() };
    const tools = [open, save, share, details, correct, playOn, again, career];
    const { foot, keys } = editTools(walk);
    const menu = { label: t("This game"), icon: "more", bare: true };
    return {
      ...view,
      controls: [...view.controls, { ...menu, run: () => shell.openMenu(menu.label, tools) }],
      cards: [verdict, { ...moves, foot }, ...others],
      keys: { ...view.keys, ...keys },
    };
  }

  /** @returns {View} */
  #unreviewed() {
    const walk = this.#walk;
    const { study } = walk;
    const job = this.#job?.study === study ? this.#job : undefined;
    const { first, back, forward, last, flip } = walk.controls;
    const { open, correct } = gameTools(this.#app, walk, "review");
    const state = job
      ? [
          h("h3", {}, t("Going through the game…")),
          progress(t("Review"), job.share),
          actions([{ label: t("Cancel"), icon: "close", run: () => job.stop.abort() }]),
        ]
      : [
          h("h3", {}, t("This game has no review yet")),
          actions(
            [{ label: t("Review it"), icon: "review", run: () => this.#review() }, correct, open],
            true,
          ),
        ];
    const hasMoves = study.last !== study.root;
    const { foot, keys } = editTools(walk);
    return {
      board: walk.board(),
      ...walk.caption(hasMoves ? "" : t("Open a game to review, or enter its moves on the board.")),
      controls: [first, back, forward, last, flip],
      cards: hasMoves
        ? [
            { name: t("Review"), body: state },
            { name: t("Moves"), fills: true, body: moveList(study, walk.goTo), foot },
          ]
        : [{ name: t("Open a game"), fills: true, body: this.#opener() }],
      pick: (place) => walk.play(place),
      keys: { ...walk.keys, ...keys },
    };
  }
}
