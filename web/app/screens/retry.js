// "Retry my mistakes": each marked move of one side, as a puzzle.

/** @import { Thinker } from "../state/thinker.js" */
/** @import { Node } from "../state/study.js" */
/** @import { Shell } from "../ui/shell.js" */
/** @import { Progress, ResultStore, Task, Verdicts } from "./attempt.js" */
import { Study } from "../state/study.js";
import { treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { actions } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { badges } from "../ui/values.js";
import { figure, moveName, sentences, SIDES } from "../ui/words.js";
import { Attempt, joinVerdicts } from "./attempt.js";
import { mistakesOf } from "./reviewed.js";
import { Walk } from "./walk.js";

/**
 * @typedef {object} RetryApp
 * @property {Core} core
 * @property {Shell} shell
 * @property {ResultStore} store
 * @property {Thinker} [thinker]
 * @property {(route: string, params?: Record<string, string | number>) => void} go
 */

export class Retry {
  #mistakes;
  #app;
  #game;
  #review;
  #side;
  #hasLeft = false;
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
    const mistake = this.#mistakes.find(({ ply }) => ply === asked) ?? this.#mistakes[0];
    const place = this.#app.store.place("retry");
    await this.#open(mistake, place?.id === this.#idOf(mistake) ? place.progress : undefined);
  }

  leave() {
    this.#hasLeft = true;
    this.#app.thinker?.rest();
  }

  /** A result is kept under the game up to the mistake, so no later change to the game loses it. */
  #idOf(/** @type {Node} */ mistake) {
    return Object.values(this.#game.gameAt(mistake)).join(" ");
  }

  /** @type {(mistake: Node, progress?: Progress) => Promise<void>} */
  #open = async (mistake, progress) => {
    const { core, shell, store, thinker } = this.#app;
    const reviewed = this.#review.plies[mistake.ply - 1];
    if (!reviewed || !mistake.step) return;
    const tree = { ...treeOf(this.#game.gameAt(mistake.parent)), tags: [...this.#game.tags] };
    const study = await Study.grow(core, tree);
    study.node = study.last;
    const id = this.#idOf(mistake);
    /** @type {(progress?: Progress, verdict?: boolean) => void} */
    const onProgress = (progress, verdict) => {
      store.setPlace("retry", { id, progress });
      if (verdict === undefined) return;
      store.update("retries", (verdicts) => joinVerdicts(verdicts, { [id]: verdict }));
    };
    const task = taskOf(mistake.step, reviewed);
    const attempt = new Attempt(new Walk(this.#app, study), task, { thinker, onProgress });
    if (progress) await attempt.resume(progress);
    onProgress(progress);
    this.#now = { mistake, attempt };
    if (!this.#hasLeft) setAddress(`#/retry?side=${this.#side}&ply=${mistake.ply}`);
    shell.redraw();
  };

  /** @returns {View} */
  view() {
    const { mistake, attempt } = this.#now;
    const open = (/** @type {Node} */ node) => this.#app.shell.hold(this.#open(node));
    /** @type {Verdicts} */
    const verdicts = this.#app.store.read("retries") ?? {};
    const verdictOf = (/** @type {Node} */ node) => verdicts[this.#idOf(node)];
    const index = this.#mistakes.indexOf(mistake);
    const next = this.#mistakes[index + 1];
    const done = () => {
      this.#game.node = mistake;
      this.#app.go("review");
    };
    const onward = next
      ? { label: t("Next"), icon: "last", run: () => open(next) }
      : { label: t("Done"), icon: "check", run: done };
    const { moves, ...view } = attempt.view(onward);
    const jump = (/** @type {Node} */ node) => ({
      label: node.step ? moveName(node.step) : "",
      icon: verdictOf(node) === undefined ? "error" : verdictOf(node) ? "check" : "retry",
      pressed: node === mistake,
      run: () => open(node),
    });
    const found = this.#mistakes.filter(verdictOf).length;
    const body = [
      h("h3", {}, t("Mistake {n} of {all}", { n: index + 1, all: this.#mistakes.length })),
      h("p.quiet", {}, t("{n} put right without help.", { n: found })),
      h("div.jumps", {}, actions(this.#mistakes.map(jump))),
      actions([{ label: t("Back to the review"), icon: "review", run: done }]),
    ];
    const step = (/** @type {number} */ by) => () => open(this.#mistakes[index + by] ?? mistake);
    return {
      ...view,
      cards: [{ name: t("Mistakes"), body }, moves],
      keys: { ...view.keys, m: step(1), M: step(-1) },
    };
  }
}

/** Any move that the review would not have marked puts it right. @type {(step: Step, reviewed: ReviewedPly) => Task} */
function taskOf(step, { played, best, moves }) {
  const side = SIDES[step.side];
  const good = moves.filter(({ move, judgement }) => !judgement && move !== played.move);
  const prompt = t("{move} was played here. Find a better move for {side}.", {
    move: moveName(step) + played.mark,
    side,
  });
  return {
    line: best.line,
    turns: [{ prompt, accepted: [best, ...good].map(({ move }) => move).join("") }],
    refute(move) {
      const tried = moves.find((valued) => valued.move === move) ?? played;
      const again = move === played.move && t("That is the move of the game.");
      const words = sentences(
        again,
        t("{move} gives {side} {value}, and there is better.", {
          move,
          side,
          value: figure(tried),
        }),
      );
      return { words, line: tried.line };
    },
    praise: (isUnaided) => (isUnaided ? t("Well found.") : t("Well found, with some help.")),
    knownValues: (line) => (line ? undefined : badges(moves)),
  };
}
