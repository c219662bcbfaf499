// One try at finding a move: in a puzzle, or where a mistake was made.

/** @import { Thinker } from "../core/thinker.js" */
/** @import { Node } from "../state/study.js" */
/** @import { Walk } from "./walk.js" */
import { moveList } from "../ui/move-list.js";
import { badges } from "../ui/values.js";

/**
 * @typedef {object} Task
 * @property {string} prompt
 * @property {string} line the solution, with the replies
 * @property {string[]} accepted the good moves, for each turn that is asked
 * @property {(move: string, turn: number) => {words: string, line?: string}} refute
 * @property {string} praise
 * @property {Valued[]} [values] of the first moves, to show once it is over
 */

const REPLY_MILLISECONDS = 350;

export class Attempt {
  /** @type {"asking" | "waiting" | "wrong" | "solved" | "shown"} */
  state = "asking";
  /** Whether it has gone without a wrong move or any help. */
  isClean = true;
  #isExploring = false;
  /** @type {number | undefined} */
  #hint;
  #words;
  #turn = 0;
  /** Where the move is asked for. */
  #asked;
  #start;
  #walk;
  #task;
  #thinker;
  #onVerdict;

  /**
   * @param {Walk} walk at the position to solve
   * @param {Task} task
   * @param {{thinker?: Thinker, onVerdict: (isClean: boolean) => void}} helpers
   */
  constructor(walk, task, { thinker, onVerdict }) {
    this.#walk = walk;
    this.#task = task;
    this.#thinker = thinker;
    this.#onVerdict = onVerdict;
    this.#words = task.prompt;
    this.#start = walk.node;
    this.#asked = walk.node;
    walk.study.flipped = walk.node.scene.mover === 1;
  }

  get isOver() {
    return this.state === "solved" || this.state === "shown";
  }

  /** `onward` leads to the next task. @returns {Omit<View, "cards"> & {moves: Card}} */
  view(/** @type {Control} */ onward) {
    const walk = this.#walk;
    const isFree = this.#isExploring || this.isOver;
    if (this.#isExploring) this.#thinker?.watch(walk.study);
    else this.#thinker?.rest();
    const known = walk.node === this.#start ? this.#task.values : undefined;
    const values = isFree
      ? badges(known ?? (this.#isExploring ? walk.node.analysis?.moves : []))
      : [];
    const board = {
      ...walk.board(),
      badges: values,
      hint: walk.node === this.#asked ? this.#hint : undefined,
    };
    if (!isFree && this.state !== "asking") board.moves = undefined;

    const { back, forward } = walk.controls;
    const explore = {
      label: "Explore",
      icon: "analyse",
      pressed: this.#isExploring,
      run: () => this.#explore(),
    };
    const help =
      this.state === "wrong"
        ? { label: "Try again", icon: "retry", run: () => this.#askAgain() }
        : { label: "Hint", icon: "hint", run: () => this.#giveHint() };
    const answer = { label: "Solution", icon: "eye", run: () => this.#finish("shown") };
    const isAside = this.#isExploring || walk.refusal || (this.isOver && walk.node !== this.#asked);
    const tone = { wrong: "bad", solved: "good" }[/** @type {string} */ (this.state)];
    return {
      board,
      ...(isAside ? walk.caption() : { caption: this.#words, tone }),
      controls: [
        ...(isFree ? [back, forward] : [help, answer]),
        explore,
        { ...onward, leads: this.isOver },
      ],
      pick: (place) => (isFree ? walk.play(place) : this.#try(place)),
      keys: isFree ? walk.keys : {},
      moves: { name: "Moves", fills: true, body: moveList(walk.study, this.#browse) },
    };
  }

  #browse = (/** @type {Node} */ node) => {
    this.#isExploring ||= !this.isOver;
    this.#walk.goTo(node);
  };

  async #try(/** @type {number} */ place) {
    if (this.state === "wrong") return this.#askAgain();
    if (this.state !== "asking") return;
    const walk = this.#walk;
    const { line, accepted, refute } = this.#task;
    const node = await walk.play(place);
    const move = node?.step?.move;
    if (!node || !move) return;
    this.#hint = undefined;
    if (!accepted[this.#turn].includes(move)) {
      const { words, line: punished } = refute(move, this.#turn);
      this.#spoil();
      [this.state, this.#words] = ["wrong", words];
      if (punished) await this.#reply(node, (await walk.addLine(punished, this.#asked)).at(1));
      return;
    }
    walk.study.promote(node);
    const next = line.slice(2 * this.#turn, 2 * this.#turn + 2);
    if (move !== next[0] || this.#turn + 1 === accepted.length) return this.#finish("solved");
    [this.state, this.#words] = ["waiting", "That is the move. Keep going."];
    const [, reply] = await walk.addLine(next, this.#asked);
    await this.#reply(node, reply);
    if (this.state !== "waiting") return;
    [this.state, this.#asked] = ["asking", reply];
    this.#turn++;
    walk.shell.redraw();
  }

  /** Goes on to the opponent's answer after a breath, unless the user has gone elsewhere. */
  async #reply(/** @type {Node} */ from, /** @type {Node | undefined} */ to) {
    const walk = this.#walk;
    await walk.shell.settled();
    await new Promise((resolve) => setTimeout(resolve, REPLY_MILLISECONDS));
    if (walk.node === from) walk.goTo(to);
  }

  #askAgain() {
    if (this.state === "wrong") [this.state, this.#words] = ["asking", this.#task.prompt];
    this.#walk.goTo(this.#asked);
  }

  async #giveHint() {
    this.#spoil();
    const { choices } = await this.#walk.look();
    const move = this.#task.line[2 * this.#turn];
    this.#hint = choices.findIndex((choice) => typeof choice !== "string" && choice.move === move);
    this.#words = `Try ${move}.`;
    this.#walk.shell.redraw();
  }

  #explore() {
    this.#isExploring = !this.#isExploring;
    if (this.isOver) return;
    this.#spoil();
    if (!this.#isExploring) this.#askAgain();
  }

  #spoil() {
    if (this.isClean) this.#onVerdict(false);
    this.isClean = false;
  }

  async #finish(/** @type {"solved" | "shown"} */ state) {
    const walk = this.#walk;
    if (state === "shown") this.#spoil();
    else if (this.isClean) this.#onVerdict(true);
    const found = state === "solved" ? walk.node : undefined;
    [this.state, this.#hint] = [state, undefined];
    const nodes = await walk.addLine(this.#task.line, this.#start);
    const solution = nodes[2 * this.#turn];
    walk.study.promote(nodes[nodes.length - 1]);
    this.#asked = found ?? solution;
    const verdict = found ? this.#task.praise : `The move is ${solution.step?.move}.`;
    this.#words = `${verdict}${this.#asked.children[0] ? " Step forward to see how it goes on." : ""}`;
    walk.goTo(this.#asked);
  }
}
