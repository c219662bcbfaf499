// One try at finding a line of moves, in a puzzle or where a mistake was made, and what is kept of it.

/** @import { Thinker } from "../state/thinker.js" */
/** @import { Store } from "../state/storage.js" */
/** @import { Node } from "../state/study.js" */
/** @import { Walk } from "./walk.js" */
import { t } from "../ui/language.js";
import { moveList } from "../ui/move-list.js";
import { badges } from "../ui/values.js";
import { PIT_LABELS, sentences } from "../ui/words.js";

/**
 * @typedef {object} Task
 * @property {string} line the solution, with the replies
 * @property {{prompt: string, accepted: string}[]} turns what is asked, and the good moves
 * @property {(move: string, turn: number) => {words: string, line?: string}} refute
 * @property {(isUnaided: boolean) => string} praise
 * @property {(moves: string, legal: Step[], found: Valued[]) => Badge[] | undefined} knownValues
 *   after some moves from the start, where the task knows better than what the engine has `found`
 */

/**
 * How far an attempt has got, so that a reload neither loses it nor forgets the help that it had.
 * @typedef {object} Progress
 * @property {number} turn
 * @property {boolean} isUnaided whether it has gone without a wrong move or any help
 * @property {"solved" | "shown"} [end]
 */

/** Whether each task that was tried has ever been solved unaided. @typedef {Record<string, boolean>} Verdicts */

/** @typedef {Pick<Store, "read" | "update" | "place" | "setPlace">} ResultStore */

const REPLY_MILLISECONDS = 350;
/** Long enough to read why a good move is taken back. */
const TAKE_BACK_MILLISECONDS = 1200;

/** What has been solved stays solved. @type {(old: Verdicts | undefined, news: Verdicts | undefined) => Verdicts} */
export function joinVerdicts(old, news) {
  const solved = Object.entries(old ?? {}).filter(([, isSolved]) => isSolved);
  return { ...old, ...news, ...Object.fromEntries(solved) };
}

export class Attempt {
  /** @type {Progress} */
  progress = { turn: 0, isUnaided: true };
  #isWrong = false;
  #isExploring = false;
  /** Whether moves are being played for the user. */
  #isBusy = false;
  /** @type {number | undefined} */
  #hint;
  #words = "";
  /** Where the move is asked for, or where the attempt ended. */
  #asked;
  #start;
  #walk;
  #task;
  #thinker;
  #onProgress;

  /**
   * @param {Walk} walk at the position to solve
   * @param {Task} task
   * @param {object} helpers
   * @param {Thinker} [helpers.thinker]
   * @param {(progress: Progress, verdict?: boolean) => void} helpers.onProgress
   */
  constructor(walk, task, { thinker, onProgress }) {
    this.#walk = walk;
    this.#task = task;
    this.#thinker = thinker;
    this.#onProgress = onProgress;
    this.#start = walk.node;
    this.#asked = walk.node;
    this.#words = task.turns[0].prompt;
    walk.study.flipped = walk.node.scene.mover === 1;
  }

  /** Goes on from where an earlier page had got. */
  async resume(/** @type {Progress} */ progress) {
    this.progress = { ...progress, turn: Math.min(progress.turn, this.#task.turns.length - 1) };
    if (progress.end) return this.#showEnd();
    const played = this.#task.line.slice(0, 2 * this.progress.turn);
    this.#asked = (await this.#walk.addLine(played, this.#start)).at(-1) ?? this.#start;
    this.#ask();
  }

  get isOver() {
    return this.progress.end !== undefined;
  }

  /** `onward` leads to the next task. @returns {Omit<View, "cards"> & {moves: Card}} */
  view(/** @type {Control} */ onward) {
    const walk = this.#walk;
    if (this.#isExploring) this.#thinker?.watch(walk.study);
    else this.#thinker?.rest();
    const isFree = this.#isExploring || this.isOver;
    const isAsking = walk.node === this.#asked && !this.#isBusy;
    const board = walk.board();
    const isAside = this.#isExploring || walk.refusal || (this.isOver && !isAsking);
    const isSolved = this.progress.end === "solved";
    const tone = this.#isWrong ? "bad" : isSolved ? "good" : undefined;
    return {
      board: {
        ...board,
        moves: isFree || isAsking ? board.moves : undefined,
        badges: isFree ? this.#values(board) : [],
        hint: isAsking ? this.#hint : undefined,
      },
      ...(isAside ? walk.caption() : { caption: this.#words, tone }),
      controls: [...this.#controls(isFree), { ...onward, leads: this.isOver }],
      isBusy: this.#isBusy,
      pick: (place) => (isFree ? walk.play(place) : isAsking && this.#try(place)),
      keys: isFree ? walk.keys : {},
      moves: { name: t("Moves"), fills: true, body: moveList(walk.study, this.#browse) },
    };
  }

  /** @returns {Control[]} */
  #controls(/** @type {boolean} */ isFree) {
    const { back, forward } = this.#walk.controls;
    const ask = () => this.#ask();
    const help = this.#isWrong
      ? { label: t("Try again"), icon: "retry", leads: true, run: ask }
      : this.#walk.node === this.#asked || this.#isBusy
        ? { label: t("Hint"), icon: "hint", run: () => this.#giveHint() }
        : { label: t("Go on"), icon: "forward", leads: true, run: ask };
    const answer = { label: t("Solution"), icon: "eye", run: () => this.#finish("shown") };
    const explore = {
      label: t("Explore"),
      icon: "analyse",
      pressed: this.#isExploring,
      run: () => this.#explore(),
    };
    const controls = [...(isFree ? [back, forward] : [help, answer]), explore];
    return this.#isBusy ? controls.map((control) => ({ ...control, disabled: true })) : controls;
  }

  #values(/** @type {BoardView} */ board) {
    const { node, study } = this.#walk;
    if (!this.#isExploring && node !== this.#start) return [];
    const found = (this.#isExploring && node.analysis?.moves) || [];
    const [moves, before] = [node, this.#start].map((end) => study.gameAt(end).moves);
    const legal = board.moves?.flatMap((step) => step ?? []) ?? [];
    const known =
      moves.startsWith(before) && this.#task.knownValues(moves.slice(before.length), legal, found);
    return known || badges(found);
  }

  /** Looking back at the moves so far shows no values, so it is no help. */
  #browse = (/** @type {Node} */ node) => {
    if (this.#isBusy) return;
    if (node === this.#asked && !this.isOver) this.#ask();
    else this.#walk.goTo(node);
  };

  #try(/** @type {number} */ place) {
    return this.#whileBusy(async () => {
      const node = await this.#walk.play(place);
      if (!node?.step) return;
      this.#hint = undefined;
      const { turn } = this.progress;
      const isGood = this.#task.turns[turn].accepted.includes(node.step.move);
      if (!isGood) await this.#refute(node.step.move);
      else if (turn + 1 < this.#task.turns.length) await this.#goOn(node.step.move);
      else await this.#finish("solved", node);
    });
  }

  async #refute(/** @type {string} */ move) {
    const { words, line } = this.#task.refute(move, this.progress.turn);
    this.#noteHelp();
    [this.#isWrong, this.#words] = [true, words];
    const [, reply] = line ? await this.#walk.addLine(line, this.#asked) : [];
    if (reply) await this.#playAfterPause(reply);
  }

  /** The later turns are known only along the solution, so another good move leads back to it. */
  async #goOn(/** @type {string} */ move) {
    const { turn } = this.progress;
    this.#advance({ turn: turn + 1 });
    const next = this.#task.line.slice(2 * turn, 2 * turn + 2);
    const [own, reply] = await this.#walk.addLine(next, this.#asked);
    this.#walk.study.promote(reply);
    this.#words = t("That is right. Keep going.");
    if (move !== next[0]) {
      this.#words = t("{move} is good too. This line goes on with {next}.", {
        move,
        next: next[0],
      });
      await this.#playAfterPause(this.#asked, TAKE_BACK_MILLISECONDS);
      await this.#playAfterPause(own);
    }
    await this.#playAfterPause(reply);
    this.#asked = reply;
    this.#ask();
  }

  async #playAfterPause(/** @type {Node} */ node, milliseconds = REPLY_MILLISECONDS) {
    await this.#walk.shell.settled();
    await new Promise((resolve) => setTimeout(resolve, milliseconds));
    this.#walk.goTo(node);
  }

  async #whileBusy(/** @type {() => Promise<void>} */ work) {
    if (this.#isBusy) return;
    this.#isBusy = true;
    try {
      await work();
    } finally {
      this.#isBusy = false;
      this.#walk.shell.redraw();
    }
  }

  #ask() {
    [this.#isWrong, this.#words] = [false, this.#task.turns[this.progress.turn].prompt];
    this.#walk.goTo(this.#asked);
  }

  #giveHint() {
    this.#noteHelp();
    const move = this.#task.line[2 * this.progress.turn];
    [this.#hint, this.#words] = [PIT_LABELS.indexOf(move), t("Try {move}.", { move })];
  }

  #explore() {
    this.#isExploring = !this.#isExploring;
    if (this.isOver) return;
    this.#noteHelp();
    if (!this.#isExploring) this.#ask();
  }

  #noteHelp() {
    this.#advance({ isUnaided: false }, false);
  }

  /** `found` is the user's last move, if that solved it. @type {(end: "solved" | "shown", found?: Node) => Promise<void>} */
  #finish = (end, found) => {
    const isUnaided = this.progress.isUnaided && end === "solved";
    this.#advance({ end, isUnaided }, isUnaided);
    return this.#walk.shell.hold(this.#showEnd(found));
  };

  async #showEnd(/** @type {Node | undefined} */ found = undefined) {
    const { turn, end, isUnaided } = this.progress;
    const { line, praise } = this.#task;
    const nodes = await this.#walk.addLine(line, this.#start);
    this.#walk.study.promote(nodes[nodes.length - 1]);
    this.#asked = found ?? nodes[2 * turn];
    const verdict =
      end === "solved" ? praise(isUnaided) : t("The move is {move}.", { move: line[2 * turn] });
    const more = this.#asked.children[0] && t("Step forward to see how it goes on.");
    [this.#isWrong, this.#hint, this.#words] = [false, undefined, sentences(verdict, more)];
    this.#walk.goTo(this.#asked);
  }

  /** @type {(changes: Partial<Progress>, verdict?: boolean) => void} */
  #advance = (changes, verdict) => {
    this.progress = { ...this.progress, ...changes };
    this.#onProgress(this.progress, verdict);
  };
}
