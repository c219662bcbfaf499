// Keeps the engine thinking about the position on the board, and keeps what it proves.
//
// A search in a worker can't be interrupted, so it goes in slices, each of which builds on the
// engine's memory of the last. A new position gets its first values on the quick lane, and so
// doesn't wait for a slice to end. A proof inside the tables begins afresh each time, so its slices
// keep doubling, on the lane where they can be stopped. It can also take 100 MB, and WebAssembly
// gives memory back only when its worker ends, as that lane's does.

/** @import { Node, Study } from "./study.js" */
/** @import { Store } from "./storage.js" */
import { forkOf } from "./study.js";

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
 * @property {string} key of its proofs in the store
 * @property {Valued[]} reviewed its values in the game's review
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
  #store;
  #onNews;

  constructor(
    /** @type {Core} */ core,
    /** @type {Store} */ store,
    /** @type {() => void} */ onNews,
  ) {
    this.#store = store;
    this.#core = core;
    this.#onNews = onNews;
    document.addEventListener("visibilitychange", () => this.#wake());
  }

  get isThinking() {
    const subject = this.#subject;
    if (!subject || subject.proving || subject.node.attempt?.result) return false;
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
    // The moves are part of the key, since a proof may rest on which positions can come back.
    const key = `proof:${game.rules} ${game.start ?? ""} ${game.moves}`;
    const reviewed = (!forkOf(node) && study.review?.plies[node.ply]?.moves) || [];
    node.attempt = this.#store.read(key)?.attempt ?? node.attempt;
    this.#subject = { node, game, key, reviewed, book, stop, spent: 0, budget: USUAL_MILLISECONDS };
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
      const request = { game, milliseconds: LONGEST_PROOF, proven: this.#proven(subject) };
      const { nodes, proof } = await this.#core.ask("prove", request, options);
      if (proof) node.analysis = await this.#withProofs(subject, proof.analysis);
      node.attempt = { nodes, result: proof?.result };
      this.#keep(subject);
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
    const options = { lane: lane === "deep" && node.analysis?.solving ? "long" : lane };
    // Hanging up costs a connection, which a few milliseconds of search are not worth.
    if (lane === "deep") options.signal = signal;
    try {
      const request = { game, milliseconds, book, proven: this.#proven(subject) };
      const answer = await this.#core.ask("analyse", request, options);
      const news = await this.#withProofs(subject, answer);
      const isOverruled = book && node.isPastBook;
      // What the first few milliseconds settle, they will settle again.
      const isWorthKeeping = Boolean(node.analysis) || !news.settled;
      if (!isOverruled && knowsMore(news, node.analysis)) node.analysis = news;
      if (isWorthKeeping) this.#keep(subject);
      subject.spent += milliseconds;
    } catch (error) {
      if (!signal.aborted) throw error;
    }
  };

  /** Every value of the subject's moves with a proven result. The core holds new values to these. */
  #proven(/** @type {Subject} */ { node, key, reviewed }) {
    /** @type {Valued[]} */
    const stored = this.#store.read(key)?.moves ?? [];
    return [...stored, ...reviewed, ...(node.analysis?.moves ?? [])].filter(isProven);
  }

  /** An answer, with what was proven on another lane or in another tab while it was on its way. */
  async #withProofs(/** @type {Subject} */ subject, /** @type {Analysis} */ news) {
    const known = this.#proven(subject);
    if (!provesMore(known, news.moves)) return news;
    const proven = [...known, ...news.moves.filter(isProven)];
    const request = { game: subject.game, milliseconds: FIRST_MILLISECONDS, book: subject.book };
    return this.#core.ask("analyse", { ...request, proven }, { lane: "quick" });
  }

  #keep(/** @type {Subject} */ { node: { analysis, attempt }, key }) {
    const moves = analysis?.moves.filter(isProven) ?? [];
    this.#store.update(key, (now) => {
      const isNews = provesMore(moves, now?.moves ?? []) || (attempt?.result && !now?.attempt);
      return isNews ? { moves, attempt: attempt?.result ? attempt : now?.attempt } : now;
    });
  }
}

function isProven(/** @type {Valued} */ { proven_result }) {
  return proven_result !== null;
}

/** Whether some move has a proof that says more than its value among `others`. */
function provesMore(/** @type {Valued[]} */ moves, /** @type {Valued[]} */ others) {
  return moves.filter(isProven).some(({ move, bounds: [low, high] }) => {
    const other = others.find((it) => it.move === move);
    return !other || low > other.bounds[0] || high < other.bounds[1];
  });
}

function knowsMore(/** @type {Analysis} */ news, /** @type {Analysis | undefined} */ old) {
  if (old && provesMore(old.moves, news.moves)) return false;
  if (!old || news.settled || provesMore(news.moves, old.moves) || news.solving !== old.solving)
    return true;
  if (old.settled) return false;
  return news.solving ? news.nodes >= old.nodes : news.depth >= old.depth;
}
