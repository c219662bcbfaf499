// Keeps the engine thinking about the position on the board.
//
// A search in a worker can't be interrupted, so it goes in slices, each of which builds on the
// engine's memory of the last. A new position gets its first values on the quick lane, and so
// doesn't wait for a slice to end. A proof inside the tables begins afresh each time, so its slices
// keep doubling, on the lane where they can be stopped.

/** @import { Node, Study } from "../state/study.js" */

const FIRST_MILLISECONDS = 12;
/** A deep search can take every core, so it waits while the browser draws the first values. */
const PAUSE_MILLISECONDS = 80;
const LONGEST_SLICE = 600;
const LONGEST_PROOF = 60_000;
/** It then rests, to spare a phone's battery, unless it is asked to go deeper. */
const USUAL_MILLISECONDS = 30_000;

/**
 * @typedef {object} Subject
 * @property {Node} node
 * @property {Game} game
 * @property {boolean} book
 * @property {number} spent
 * @property {number} budget
 * @property {AbortController} stop
 * @property {{share: number, stop: AbortController}} [proving]
 */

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
    if (!subject || subject.proving || subject.node.attempt?.proof) return false;
    return subject.spent < subject.budget && !subject.node.analysis?.settled;
  }

  /** The prover's work on the current node, with the share of its time that is gone. */
  get proving() {
    return this.#subject?.proving;
  }

  /** Turns to the study's current node, and keeps its `analysis` up to date. */
  watch(/** @type {Study} */ study) {
    const { node } = study;
    if (node === this.#subject?.node) return;
    this.rest();
    const [game, book, stop] = [study.gameAt(node), !node.isPastBook, new AbortController()];
    this.#subject = { node, game, book, stop, spent: 0, budget: USUAL_MILLISECONDS };
    this.#wake();
  }

  /** Thinks without a limit, and searches even the moves that the book knows. */
  goDeeper() {
    if (!this.#subject) return;
    const { node } = this.#subject;
    node.isPastBook = true;
    if (node.analysis) node.analysis.settled = false;
    Object.assign(this.#subject, { budget: Infinity, book: false });
    this.#wake();
  }

  /** Hands the position to the prover. The search waits meanwhile, and ends if there is a proof. */
  async prove() {
    const subject = this.#subject;
    if (!subject || subject.proving) return;
    const job = { share: 0, stop: new AbortController() };
    const onProgress = (/** @type {number} */ share) => {
      const isNews = Math.floor(100 * share) > Math.floor(100 * job.share);
      job.share = share;
      if (isNews) this.#onNews();
    };
    const { node, game } = subject;
    subject.proving = job;
    this.#onNews();
    try {
      const options = { lane: /** @type {Lane} */ ("long"), signal: job.stop.signal, onProgress };
      node.attempt = await this.#core.ask("prove", { game, milliseconds: LONGEST_PROOF }, options);
      node.analysis = node.attempt.proof?.analysis ?? node.analysis;
    } catch (error) {
      if (!job.stop.signal.aborted) throw error;
    } finally {
      subject.proving = undefined;
      this.#onNews();
      this.#wake();
    }
  }

  rest() {
    this.proving?.stop.abort();
    this.#subject?.stop.abort();
    this.#subject = undefined;
  }

  async #wake() {
    await this.#run("quick", ({ node }) => (node.analysis ? 0 : FIRST_MILLISECONDS));
    await new Promise((resume) => setTimeout(resume, PAUSE_MILLISECONDS));
    await this.#run("deep", ({ node, spent }) => {
      if (!node.analysis || !this.isThinking || document.hidden) return 0;
      return Math.min(100 + spent, node.analysis?.solving ? LONGEST_PROOF : LONGEST_SLICE);
    });
  }

  /** `slice` says how long to think next, or 0 to stop. */
  async #run(/** @type {Lane} */ lane, /** @type {(subject: Subject) => number} */ slice) {
    if (this.#busy.has(lane)) return;
    this.#busy.add(lane);
    try {
      while (this.#subject && slice(this.#subject) > 0) {
        await this.#think(this.#subject, slice(this.#subject), lane);
        this.#onNews();
      }
    } finally {
      this.#busy.delete(lane);
    }
  }

  /** @type {(subject: Subject, milliseconds: number, lane: Lane) => Promise<void>} */
  #think = async (subject, milliseconds, lane) => {
    const { node, game, book } = subject;
    const { signal } = subject.stop;
    /** @type {AskOptions} */
    const options = { lane: milliseconds > LONGEST_SLICE ? "long" : lane };
    // Hanging up costs a connection, which a few milliseconds of search are not worth.
    if (lane === "deep") options.signal = signal;
    try {
      const analysis = await this.#core.ask("analyse", { game, milliseconds, book }, options);
      const isOverruled = (book && node.isPastBook) || node.attempt?.proof;
      if (!isOverruled && knowsMore(analysis, node.analysis)) node.analysis = analysis;
      subject.spent += milliseconds;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };
}

function knowsMore(/** @type {Analysis} */ news, /** @type {Analysis | undefined} */ old) {
  if (!old || news.settled || news.solving !== old.solving) return true;
  if (old.settled) return false;
  return news.solving ? news.nodes >= old.nodes : news.depth >= old.depth;
}
