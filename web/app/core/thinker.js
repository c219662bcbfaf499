// Keeps the engine thinking about the position on the board.
//
// A search in a worker can't be interrupted, so it goes in slices, each of which builds on the
// engine's memory of the last. A new position gets its first values on the quick lane, and so
// doesn't wait for a slice to end.

/** @import { Node, Study } from "../state/study.js" */

const FIRST_MILLISECONDS = 12;
const LONGEST_SLICE = 600;
/** It then rests, to spare a phone's battery, unless it is asked to go deeper. */
const USUAL_MILLISECONDS = 30_000;

/** @typedef {{node: Node, game: Game, spent: number, budget: number, book: boolean}} Subject */

export class Thinker {
  /** @type {Subject | undefined} */
  #subject;
  /** @type {Set<Lane>} */
  #busy = new Set();
  #core;
  #onNews;

  constructor(/** @type {Core} */ core, /** @type {() => void} */ onNews) {
    this.#core = core;
    this.#onNews = onNews;
    document.addEventListener("visibilitychange", () => this.#wake());
  }

  get isThinking() {
    const subject = this.#subject;
    return Boolean(subject && subject.spent < subject.budget && !subject.node.analysis?.settled);
  }

  /** Turns to the study's current node, and keeps its `analysis` up to date. */
  watch(/** @type {Study} */ study) {
    const { node } = study;
    if (node === this.#subject?.node) return;
    const [game, book] = [study.gameAt(node), !node.isPastBook];
    this.#subject = { node, game, book, spent: 0, budget: USUAL_MILLISECONDS };
    this.#wake();
  }

  /** Thinks without a limit, and searches even the moves that the book knows. */
  goDeeper() {
    if (!this.#subject) return;
    const { node } = this.#subject;
    node.isPastBook = true;
    if (node.analysis) node.analysis.settled = false;
    this.#subject = { ...this.#subject, budget: Infinity, book: false };
    this.#wake();
  }

  rest() {
    this.#subject = undefined;
  }

  #wake() {
    this.#run("quick", ({ node }) => (node.analysis ? 0 : FIRST_MILLISECONDS));
    this.#run("deep", ({ spent }) =>
      this.isThinking && !document.hidden ? Math.min(100 + spent, LONGEST_SLICE) : 0,
    );
  }

  /** `slice` says how long to think next, or 0 to stop. */
  async #run(/** @type {Lane} */ lane, /** @type {(subject: Subject) => number} */ slice) {
    if (this.#busy.has(lane)) return;
    this.#busy.add(lane);
    try {
      while (this.#subject && slice(this.#subject) > 0) {
        const subject = this.#subject;
        const { node, game, book } = subject;
        const milliseconds = slice(subject);
        const analysis = await this.#core.ask("analyse", { game, milliseconds, book }, { lane });
        subject.spent += milliseconds;
        const isBetter = analysis.settled || analysis.depth >= (node.analysis?.depth ?? 0);
        const isOverruled = book && node.isPastBook;
        if (isBetter && !isOverruled) node.analysis = analysis;
        this.#onNews();
      }
    } finally {
      this.#busy.delete(lane);
    }
  }
}
