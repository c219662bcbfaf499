// A game with its variations and comments, and the place in it that is on the board.

/**
 * @typedef {object} Node
 * @property {Node} [parent]
 * @property {Step} [step] the move from the parent
 * @property {Scene} scene
 * @property {number} ply
 * @property {Node[]} children the first goes on with the line
 * @property {string[]} marks
 * @property {string} comment
 * @property {Analysis} [analysis]
 * @property {ProofAttempt} [attempt] what came of "Prove it"
 * @property {boolean} [isPastBook] whether the user has asked for a search in place of the book
 */

/** @returns {Tree} */
export function treeOf(/** @type {Game} */ { rules, start, moves }) {
  const entries = [...moves].map((move, index) => ({ ply: index + 1, move }));
  return { rules, start, tags: [], entries: [{ ply: 0 }, ...entries] };
}

/** A node, and its first children from there on. */
export function lineFrom(/** @type {Node} */ node) {
  const line = [node];
  for (let next = node.children[0]; next; next = next.children[0]) line.push(next);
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
  return pathTo(node).find((on) => on.parent && on.parent.children[0] !== on);
}

export class Study {
  /** Counts the changes to the tree and the tags. */
  revision = 0;
  flipped = false;
  /** It holds only while the main line is the one that it is of. @type {Review | undefined} */
  lastReview;

  constructor(/** @type {Tree} */ tree, /** @type {Grown} */ { scene, steps }) {
    this.rules = tree.rules;
    this.start = tree.start;
    this.tags = new Map(tree.tags);
    /** @type {Node[]} */
    const path = [];
    tree.entries.forEach(({ ply, marks = [], comment = "" }, index) => {
      const [parent, step] = [path[ply - 1], steps[index - 1]];
      path[ply] = { parent, step, scene: step?.after ?? scene, ply, children: [], marks, comment };
      parent?.children.push(path[ply]);
    });
    this.root = path[0];
    this.node = this.root;
  }

  static async grow(/** @type {Core} */ core, /** @type {Tree} */ tree) {
    return new Study(tree, await core.ask("grow", { tree }));
  }

  get mainLine() {
    return lineFrom(this.root);
  }

  get last() {
    return this.mainLine.at(-1) ?? this.root;
  }

  get review() {
    return this.lastReview?.line === lettersOf(this.mainLine) ? this.lastReview : undefined;
  }

  get names() {
    return ["South", "North"].map((side) => this.tag(side) ?? side);
  }

  /** A tag's value, unless it is missing or only a placeholder. */
  tag(/** @type {string} */ name) {
    const value = this.tags.get(name);
    return value && !/^[?.*\s]*$/.test(value) ? value : undefined;
  }

  setTag(/** @type {string} */ name, /** @type {string | undefined} */ value) {
    if (value) this.tags.set(name, value);
    else this.tags.delete(name);
    this.revision++;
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

  /** @returns {Tree} */
  get tree() {
    const entries = this.nodes.map(({ ply, step, marks, comment }) => ({
      ply,
      move: step?.move,
      marks: marks.length > 0 ? marks : undefined,
      comment: comment || undefined,
    }));
    return { rules: this.rules, start: this.start, tags: [...this.tags], entries };
  }

  /** @returns {Game} */
  gameAt(node = this.node) {
    return { rules: this.rules, start: this.start, moves: lettersOf(pathTo(node)) };
  }

  /** The child that a move leads to. If there is none, it is added after the others. */
  add(/** @type {Node} */ parent, /** @type {Step} */ step) {
    const known = parent.children.find((child) => child.step?.move === step.move);
    if (known) return known;
    /** @type {Node} */
    const child = {
      parent,
      step,
      scene: step.after,
      ply: parent.ply + 1,
      children: [],
      marks: [],
      comment: "",
    };
    parent.children.push(child);
    this.revision++;
    return child;
  }

  /** Makes the line through a node the main line. */
  promote(/** @type {Node} */ node) {
    for (const on of pathTo(node)) {
      const siblings = on.parent?.children;
      siblings?.unshift(...siblings.splice(siblings.indexOf(on), 1));
    }
    this.revision++;
  }

  /** Removes a move and all that follows. What it returns puts them back. */
  remove(/** @type {Node} */ node) {
    const siblings = node.parent?.children ?? [];
    const index = siblings.indexOf(node);
    siblings.splice(index, 1);
    if (pathTo(this.node).includes(node)) this.node = node.parent ?? this.root;
    this.revision++;
    return () => {
      siblings.splice(index, 0, node);
      this.node = node;
      this.revision++;
    };
  }

  annotate(/** @type {Node} */ node, /** @type {{comment?: string, marks?: string[]}} */ remarks) {
    Object.assign(node, remarks);
    this.revision++;
  }
}
