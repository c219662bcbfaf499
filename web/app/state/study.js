// A game on the board: its moves as played, what was tried on it, and the way back from each change.

import { t } from "../ui/language.js";
import { namesIn } from "../ui/words.js";
import { firstLine, fromFile, isKnown, isSame, joined, merge, RESULT_TAGS } from "./tree.js";

/**
 * @typedef {object} Node
 * @property {Node} [parent]
 * @property {Step} [step] the move from the parent
 * @property {Scene} scene
 * @property {number} ply
 * @property {Node[]} children the first goes on with the line, unless the game ends here
 * @property {string[]} marks
 * @property {string} comment
 * @property {boolean} [endsGame] whether it is the last of the game as played
 * @property {Analysis} [analysis]
 * @property {{nodes: number, result?: string}} [attempt] what came of "Prove it"
 * @property {boolean} [isPastBook] whether the user has asked for a search in place of the book
 */

/** @typedef {{before: Tree, after: Tree, moves: string}} Change `moves` lead to where it was made */
/** @typedef {{done: Change[], undone: Change[]}} Changes */

const UNDO_STEPS = 500;

/** The move that goes on with a node's line. @returns {Node | undefined} */
export function nextOf(/** @type {Node} */ node) {
  return node.endsGame ? undefined : node.children[0];
}

/** A node, and its line from there on. */
export function lineFrom(/** @type {Node} */ node) {
  const line = [node];
  for (let next = nextOf(node); next; next = nextOf(next)) line.push(next);
  return line;
}

/** From the root to a node. */
export function pathTo(/** @type {Node} */ node) {
  const path = [node];
  for (let back = node.parent; back; back = back.parent) path.push(back);
  return path.reverse();
}

export function lettersOf(/** @type {Node[]} */ nodes) {
  return nodes.map((node) => node.step?.move ?? "").join("");
}

/** The first move of the variation that a node is in, if it is off the main line. */
export function forkOf(/** @type {Node} */ node) {
  return pathTo(node).find((on) => on.parent && nextOf(on.parent) !== on);
}

/** Puts each move on the way to a node before its siblings. */
function putFirst(/** @type {Node} */ node) {
  for (const on of pathTo(node)) {
    const siblings = on.parent?.children;
    siblings?.unshift(...siblings.splice(siblings.indexOf(on), 1));
  }
}

function childOf(/** @type {Node[]} */ children, /** @type {string | undefined} */ move) {
  return children.find(({ step }) => step?.move === move);
}

export class Study {
  /** Its name among the user's games. @type {string | undefined} */
  id;
  /** Counts the changes to the tree and the tags. */
  revision = 0;
  flipped = false;
  /** Each is of one main line, and shows again when that line is back. @type {Review[]} */
  reviews = [];
  /** @type {Changes} */
  changes = { done: [], undone: [] };
  /** Called after each change that is made here. */
  onChange = () => {};
  /** @type {Map<string, string>} */
  tags;
  /** All of it as plain data. @type {Tree} */
  tree;
  /** The moves of the game as played. Until that is fixed, the main line grows. @type {string | undefined} */
  #played;
  /** Changes with the same one, such as the letters of a comment, are undone together. @type {unknown} */
  #group;

  constructor(/** @type {Tree} */ tree, /** @type {Grown} */ grown) {
    this.rules = tree.rules;
    this.start = tree.start;
    /** @type {Node} */
    this.root = { scene: grown.scene, ply: 0, children: [], marks: [], comment: "" };
    this.node = this.root;
    this.take(tree, grown);
  }

  static async grow(/** @type {Core} */ core, /** @type {Tree} */ tree) {
    return new Study(tree, await core.ask("grow", { tree }));
  }

  /** Becomes another version of the same game. The nodes that stay keep their values. */
  take(/** @type {Tree} */ tree, /** @type {Grown} */ { steps }) {
    const { tags, played, entries } = fromFile(tree);
    [this.tags, this.#played] = [new Map(tags), played];
    const path = [this.root];
    tree.entries.slice(1).forEach(({ ply }, index) => {
      path[ply] = this.#child(path[ply - 1], steps[index]);
    });
    const children = new Map(this.nodes.map((node) => [node, node.children.splice(0)]));
    for (const { ply, move, marks = [], comment = "" } of entries) {
      const parent = path[ply - 1];
      path[ply] = childOf(children.get(parent) ?? [], move) ?? this.root;
      Object.assign(path[ply], { marks, comment });
      parent?.children.push(path[ply]);
    }
    this.#settle();
  }

  get mainLine() {
    return lineFrom(this.root);
  }

  get last() {
    return this.mainLine.at(-1) ?? this.root;
  }

  get review() {
    const line = lettersOf(this.mainLine);
    return this.reviews.findLast((review) => review.line === line);
  }

  get names() {
    return namesIn(this.tags);
  }

  /** A tag's value, unless it is missing or only a placeholder. */
  tag(/** @type {string} */ name) {
    return isKnown(this.tags.get(name)) ? this.tags.get(name) : undefined;
  }

  /** Every node, depth first. */
  get nodes() {
    const [nodes, open] = [/** @type {Node[]} */ ([]), [this.root]];
    for (let node = open.pop(); node; node = open.pop()) {
      nodes.push(node);
      open.push(...[...node.children].reverse());
    }
    return nodes;
  }

  /** The node that some moves lead to, or the last on the way that the tree has. */
  find(/** @type {string} */ moves) {
    let node = this.root;
    for (const move of moves) {
      const child = childOf(node.children, move);
      if (!child) break;
      node = child;
    }
    return node;
  }

  /** @returns {Game} */
  gameAt(node = this.node) {
    return { rules: this.rules, start: this.start, moves: lettersOf(pathTo(node)) };
  }

  /** Whether a node is a move of the game as played. */
  isPlayed(/** @type {Node} */ node) {
    return this.#played !== undefined && !forkOf(node);
  }

  /** Takes the main line for the game as played. From now on, other moves are only tried. */
  fixGame() {
    if (this.#played !== undefined) return;
    this.#played = lettersOf(this.mainLine);
    for (const { before, after } of [...this.changes.done, ...this.changes.undone]) {
      for (const tree of [before, after]) tree.played ??= firstLine(tree);
    }
    this.#settle();
    this.onChange();
  }

  addReview(/** @type {Review} */ review) {
    this.reviews = [...this.reviews.filter(({ line }) => line !== review.line), review];
    this.#settle();
  }

  /** The child that a move leads to. If there is none, it is added after the others. */
  add(/** @type {Node} */ parent, /** @type {Step} */ step) {
    return this.addLine(parent, [step])[0];
  }

  /** The same for several moves in a row, as one change. */
  addLine(/** @type {Node} */ from, /** @type {Step[]} */ steps) {
    const nodes = [from];
    steps.forEach((step, index) => nodes.push(this.#child(nodes[index], step)));
    this.#commit(nodes[1] ?? from);
    return nodes.slice(1);
  }

  /** Makes the line through a node the main line. The old result stays with the old line. */
  promote(/** @type {Node} */ node) {
    const { last } = this;
    putFirst(node);
    if (this.#played !== undefined && lineFrom(node).at(-1) !== last) {
      this.#played = lettersOf([...pathTo(node), ...lineFrom(node).slice(1)]);
      const result = this.#dropResult();
      if (result) last.comment = joined(last.comment, `${t("The game ended here.")} ${result}`);
    }
    this.#commit(node);
  }

  /** Says that these were the game's moves. Its result stays, and the old ones are a variation. */
  correct(/** @type {Step[]} */ steps) {
    this.node = steps.reduce((node, step) => this.#child(node, step), this.root);
    putFirst(this.node);
    this.#played = lettersOf(pathTo(this.node));
    this.#commit(this.node);
  }

  /** Removes a move and all that follows. If it was played, the game is open to correction. */
  remove(/** @type {Node} */ node) {
    if (this.isPlayed(node)) {
      this.#played = undefined;
      this.#dropResult();
    }
    node.parent?.children.splice(node.parent.children.indexOf(node), 1);
    this.#commit(node);
  }

  /** @type {(node: Node, remarks: {comment?: string, marks?: string[]}, group?: unknown) => void} */
  annotate = (node, remarks, group) => {
    // Another tab may have deleted the move while its comment was being written.
    let present = this.root;
    for (const { step } of pathTo(node)) if (step) present = this.#child(present, step);
    for (const it of [node, present]) Object.assign(it, remarks);
    this.#commit(present, group);
  };

  /** @type {(name: string, value: string, group?: unknown) => void} */
  setTag = (name, value, group) => {
    if (value) this.tags.set(name, value);
    else this.tags.delete(name);
    this.#commit(this.node, group);
  };

  /** Takes a change back, and leaves all that was done since, here or in another tab. */
  async undo(/** @type {Core} */ core, change = this.changes.done.at(-1)) {
    if (!change || !this.changes.done.includes(change)) return;
    const [isLatest, before] = [change === this.changes.done.at(-1), this.tree];
    await this.#apply(core, change.after, change.before);
    if (isLatest) return this.#move(change, "done", "undone");
    this.node = this.find(change.moves);
    this.#record(before, this.node);
  }

  async redo(/** @type {Core} */ core) {
    const change = this.changes.undone.at(-1);
    if (!change) return;
    await this.#apply(core, change.before, change.after);
    this.#move(change, "undone", "done");
  }

  /** @type {(core: Core, from: Tree, to: Tree) => Promise<void>} */
  #apply = async (core, from, to) => {
    const { revision } = this;
    const tree = merge(from, to, this.tree);
    const grown = await core.ask("grow", { tree });
    return revision === this.revision ? this.take(tree, grown) : this.#apply(core, from, to);
  };

  /** @type {(change: Change, from: keyof Changes, to: keyof Changes) => void} */
  #move = (change, from, to) => {
    this.changes[from] = this.changes[from].filter((other) => other !== change);
    this.changes[to].push(change);
    [this.node, this.#group] = [this.find(change.moves), undefined];
    this.onChange();
  };

  #child(/** @type {Node} */ parent, /** @type {Step} */ step) {
    const known = childOf(parent.children, step.move);
    if (known) return known;
    // A record may begin in the middle of a game.
    const number = step.number + (Number(this.tags.get("MoveNumber")) || 1) - 1;
    const place = { parent, step: { ...step, number }, scene: step.after, ply: parent.ply + 1 };
    /** @type {Node} */
    const child = { ...place, children: [], marks: [], comment: "" };
    parent.children.push(child);
    return child;
  }

  /** Returns what the tags said. */
  #dropResult() {
    const known = RESULT_TAGS.filter((name) => this.tag(name));
    const words = known.map((name) => `${name}: ${this.tag(name)}.`).join(" ");
    for (const name of RESULT_TAGS) this.tags.delete(name);
    return words;
  }

  /** Records what has just been done at a node, if it changed anything. */
  #commit(/** @type {Node} */ node, /** @type {unknown} */ group = undefined) {
    const previous = this.tree;
    this.#settle();
    if (isSame(previous, this.tree)) return;
    const begun = group && group === this.#group ? this.changes.done.pop() : undefined;
    this.#record(begun?.before ?? previous, node);
    this.#group = group;
  }

  #record(/** @type {Tree} */ before, /** @type {Node} */ node) {
    const { done } = this.changes;
    const change = { before, after: this.tree, moves: lettersOf(pathTo(node)) };
    this.changes = { done: [...done.slice(1 - UNDO_STEPS), change], undone: [] };
    this.#group = undefined;
    this.onChange();
  }

  /** Brings all that follows from the nodes up to date. */
  #settle() {
    const { rules, start, nodes } = this;
    for (const node of nodes) node.endsGame = false;
    this.#played ??= this.review?.line;
    if (this.#played !== undefined) this.find(this.#played).endsGame = true;
    const entries = nodes.map(({ ply, step, marks, comment }) => ({
      ply,
      move: step?.move,
      marks: marks.length > 0 ? marks : undefined,
      comment: comment || undefined,
    }));
    this.tree = { rules, start, tags: [...this.tags], played: this.#played, entries };
    this.node = this.find(lettersOf(pathTo(this.node)));
    this.revision++;
  }
}
