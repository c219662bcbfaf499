// "Retry my mistakes": each marked move of one side, as a puzzle.

/** @import { Thinker } from "../core/thinker.js" */
/** @import { Node } from "../state/study.js" */
/** @import { Shell } from "../ui/shell.js" */
import { SIDES } from "../board/board.js";
import { Study, treeOf } from "../state/study.js";
import { h } from "../ui/dom.js";
import { actions } from "../ui/parts.js";
import { figure, moveName } from "../ui/words.js";
import { Attempt } from "./attempt.js";
import { mistakesOf } from "./reviewed.js";
import { Walk } from "./walk.js";

/**
 * @typedef {object} RetryApp
 * @property {Core} core
 * @property {Shell} shell
 * @property {Thinker} [thinker]
 * @property {(route: string, params?: Record<string, string | number>) => void} go
 */

export class Retry {
  /** Whether each mistake's ply was solved without help. @type {Map<number, boolean>} */
  #verdicts = new Map();
  #mistakes;
  #app;
  #game;
  #review;
  #side;
  /** @type {{mistake: Node, attempt: Attempt}} */
  #now;

  /** That side must have made a mistake. */
  constructor(
    /** @type {RetryApp} */ app,
    /** @type {Study} */ game,
    /** @type {Review} */ review,
    /** @type {number} */ side,
  ) {
    this.#app = app;
    this.#game = game;
    this.#review = review;
    this.#side = side;
    this.#mistakes = mistakesOf(game.mainLine, review, side);
  }

  async enter(/** @type {URLSearchParams} */ params) {
    const asked = Number(params.get("ply"));
    await this.#open(this.#mistakes.find(({ ply }) => ply === asked) ?? this.#mistakes[0]);
  }

  leave() {
    this.#app.thinker?.rest();
  }

  async #open(/** @type {Node} */ mistake) {
    const reviewed = this.#review.plies[mistake.ply - 1];
    if (!reviewed || !mistake.step) return;
    const { played, best, moves } = reviewed;
    const study = await Study.grow(this.#app.core, {
      ...treeOf(this.#game.gameAt(mistake.parent)),
      tags: [...this.#game.tags],
    });
    study.node = study.last;
    const refute = (/** @type {string} */ move) => {
      const tried = moves.find((valued) => valued.move === move) ?? played;
      const again = move === played.move ? "That is the move of the game. " : "";
      const words = `${again}${move} gives ${SIDES[this.#side]} ${figure(tried)}, and there is better.`;
      return { words, line: tried.line };
    };
    const good = moves.filter(({ move, judgement }) => !judgement && move !== played.move);
    const task = {
      prompt: `${moveName(mistake.step)}${played.mark} was played here. Find a better move for ${SIDES[this.#side]}.`,
      line: best.line,
      accepted: [best.move + good.map(({ move }) => move).join("")],
      refute,
      praise: "Well found.",
      values: moves,
    };
    const onVerdict = (/** @type {boolean} */ isClean) =>
      void this.#verdicts.set(mistake.ply, isClean);
    const attempt = new Attempt(new Walk(this.#app, study), task, {
      thinker: this.#app.thinker,
      onVerdict,
    });
    this.#now = { mistake, attempt };
    history.replaceState(history.state, "", `#/retry?side=${this.#side}&ply=${mistake.ply}`);
    this.#app.shell.redraw();
  }

  /** @returns {View} */
  view() {
    const { mistake, attempt } = this.#now;
    const index = this.#mistakes.indexOf(mistake);
    const next = this.#mistakes[index + 1];
    const done = () => {
      this.#game.node = mistake;
      this.#app.go("review");
    };
    const onward = next
      ? { label: "Next", icon: "last", run: () => this.#open(next) }
      : { label: "Done", icon: "check", run: done };
    const { moves, ...view } = attempt.view(onward);
    const jump = (/** @type {Node} */ node) => ({
      label: node.step ? moveName(node.step) : "",
      icon: { true: "check", false: "retry", undefined: "error" }[
        `${this.#verdicts.get(node.ply)}`
      ],
      pressed: node === mistake,
      run: () => this.#open(node),
    });
    const found = [...this.#verdicts.values()].filter(Boolean).length;
    const body = [
      h("h3", {}, `Mistake ${index + 1} of ${this.#mistakes.length}`),
      h("p.quiet", {}, `${found} put right at the first try.`),
      h("div.jumps", {}, actions(this.#mistakes.map(jump))),
      actions([{ label: "Back to the review", icon: "review", run: done }]),
    ];
    const step = (/** @type {number} */ by) => () =>
      this.#open(this.#mistakes[index + by] ?? mistake);
    return {
      ...view,
      cards: [{ name: "Mistakes", body }, moves],
      keys: { ...view.keys, m: step(1), M: step(-1) },
    };
  }
}
