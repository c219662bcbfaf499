// Trees of moves as plain data: how two sets of changes are merged, and how a tree goes into a file.

/** The tags that say how a game ended. */
export const RESULT_TAGS = ["Result", "Winner", "Termination"];

/** @returns {Tree} */
export function treeOf(/** @type {Game} */ { rules, start, moves }) {
  const entries = [...moves].map((move, index) => ({ ply: index + 1, move }));
  return { rules, start, tags: [], entries: [{ ply: 0 }, ...entries] };
}

/** A comment may hold what was left on the mover's clock, as PGN's do. */
const CLOCK = /\[%clk (\d+):(\d\d):(\d\d(?:\.\d+)?)\]/;

export function clockComment(/** @type {number} */ milliseconds) {
  const time = new Date(Math.ceil(milliseconds / 1000) * 1000).toISOString();
  return `[%clk ${time.slice("1970-01-01T0".length, -".000Z".length)}]`;
}

/** A comment's words, and the milliseconds of any clock in it. */
export function withoutClock(/** @type {string} */ comment) {
  const parts = CLOCK.exec(comment)?.slice(1);
  const left = parts?.reduce((sum, part) => 60 * sum + 1000 * Number(part), 0);
  return { words: comment.replace(CLOCK, "").trim(), left };
}

export function isSame(/** @type {unknown} */ one, /** @type {unknown} */ other) {
  return JSON.stringify(one) === JSON.stringify(other);
}

/** The moves of the first line, to its very end. */
export function firstLine(/** @type {Tree} */ { entries }) {
  const end = entries.findIndex(({ ply }, index) => ply !== index);
  return lettersIn(end < 0 ? entries : entries.slice(0, end));
}

/** The moves of the game itself. */
export function movesOf(/** @type {Tree} */ tree) {
  return tree.played ?? firstLine(tree);
}

/** The moves that lead to an entry. */
export function movesTo(/** @type {Tree} */ { entries }, /** @type {number} */ index) {
  if (!entries[index]) return "";
  /** @type {Entry[]} */
  const path = [];
  for (const entry of entries.slice(0, index + 1)) path[entry.ply] = entry;
  return lettersIn(path.slice(0, entries[index].ply + 1));
}

/** The first entry that some moves lead to. */
export function indexAfter(/** @type {Tree} */ { entries }, /** @type {string} */ moves) {
  let matched = 0;
  return entries.findIndex(({ ply, move }) => {
    if (ply > 0 && ply <= matched + 1) matched = move === moves[ply - 1] ? ply : ply - 1;
    return matched === moves.length;
  });
}

function lettersIn(/** @type {Entry[]} */ entries) {
  return entries.map(({ move }) => move ?? "").join("");
}

/**
 * A move as it stands in each of the three trees of a merge.
 * @typedef {object} Versions
 * @property {number} ply
 * @property {string} [move]
 * @property {Versions} [parent]
 * @property {({marks: string[], comment: string} | undefined)[]} remarks missing where the move is
 * @property {Versions[][]} children
 * @property {boolean} [isKept]
 */

/**
 * Applies the changes that lead from `base` to `ours` to the tree `theirs`. Where the two disagree,
 * ours wins, except that no new move or comment of either is dropped. Saving, undoing and hearing
 * from another tab are all this.
 * @type {(base: Tree, ours: Tree, theirs: Tree) => Tree}
 */
export function merge(base, ours, theirs) {
  const played = base.played === ours.played ? theirs.played : ours.played;
  const all = versionsOf([base, ours, theirs]);
  const [root] = all;

  /** The moves of the game as played, each of which goes before its siblings. */
  const game = new Set([root]);
  let last = root;
  for (const letter of played ?? "") {
    last = last.children.flat().find(({ move }) => move === letter) ?? last;
    game.add(last);
  }
  for (const versions of all.reverse()) {
    const [old, mine, other] = versions.remarks;
    const isDeleted = old && !(mine && other) && isSame(mine ?? other ?? old, old);
    versions.isKept ||= !isDeleted || game.has(versions);
    if (versions.isKept && versions.parent) versions.parent.isKept = true;
  }

  /** @type {Entry[]} */
  const entries = [];
  const open = [root];
  for (let versions = open.pop(); versions; versions = open.pop()) {
    entries.push(mergedEntry(versions));
    const [old, mine, other] = versions.children;
    const isReordered = old.some((child, index) => child !== mine[index]);
    const order = isReordered ? [...mine, ...other] : [...other, ...mine];
    const children = new Set([...order.filter((it) => game.has(it)), ...order, ...old]);
    open.push(...[...children].filter(({ isKept }) => isKept).reverse());
  }
  const { rules, start } = ours;
  return { rules, start, tags: mergedTags(base, ours, theirs), played, entries };
}

/** Every move of some trees, each after its parent. A move that a tree has twice becomes one. */
function versionsOf(/** @type {Tree[]} */ trees) {
  /** @type {Versions[]} */
  const all = [];
  const add = (/** @type {Entry} */ { ply, move }, /** @type {Versions | undefined} */ parent) =>
    all[all.push({ ply, move, parent, remarks: [], children: trees.map(() => []) }) - 1];
  const root = add({ ply: 0 }, undefined);
  trees.forEach(({ entries }, tree) => {
    /** @type {Versions[]} */
    const path = [];
    for (const entry of entries) {
      const parent = path[entry.ply - 1];
      const known = parent ? parent.children.flat().find(({ move }) => move === entry.move) : root;
      const versions = known ?? add(entry, parent);
      const twin = versions.remarks[tree];
      if (!twin) parent?.children[tree].push(versions);
      versions.remarks[tree] = {
        marks: [...new Set([...(twin?.marks ?? []), ...(entry.marks ?? [])])],
        comment: joined(twin?.comment ?? "", entry.comment ?? ""),
      };
      path[entry.ply] = versions;
    }
  });
  return all;
}

/** @returns {Entry} */
function mergedEntry(/** @type {Versions} */ { ply, move, remarks }) {
  const [old = { marks: [], comment: "" }, mine = old, other = old] = remarks;
  const marks = isSame(mine.marks, old.marks) ? other.marks : mine.marks;
  const changed = [other.comment, mine.comment].filter((comment) => comment !== old.comment);
  const comment = changed.length > 0 ? changed.reduce(joined) : old.comment;
  return { ply, move, marks: marks.length > 0 ? marks : undefined, comment: comment || undefined };
}

/** Two comments as one. */
export function joined(/** @type {string} */ first, /** @type {string} */ second) {
  if (first.includes(second)) return first;
  return second.includes(first) ? second : `${first}\n${second}`;
}

/** @type {(...trees: Tree[]) => [string, string][]} */
function mergedTags(...trees) {
  const [old, mine, tags] = trees.map((tree) => new Map(tree.tags));
  for (const name of old.keys()) if (!mine.has(name)) tags.delete(name);
  for (const [name, value] of mine) if (value !== old.get(name)) tags.set(name, value);
  return [...tags];
}

/** A tree from a file or a link, with each move once. If it has an end, that fixes the game. */
export function fromFile(/** @type {Tree} */ tree) {
  const line = firstLine(tree);
  const hasEnd =
    tree.tags.some(([name, value]) => RESULT_TAGS.includes(name) && isKnown(value)) ||
    firstLine(merge(tree, tree, tree)) !== line;
  const fixed = { ...tree, played: tree.played ?? (hasEnd && line ? line : undefined) };
  return merge(fixed, fixed, fixed);
}

/**
 * A file's main line is its game. So moves that were tried at the end go into a variation that
 * repeats the last move.
 * @returns {Tree}
 */
export function forFile(/** @type {Tree} */ { played, ...tree }) {
  if (played === undefined || firstLine(tree) === played) return tree;
  if (played === "") {
    return { ...tree, tags: tree.tags.filter(([name]) => !RESULT_TAGS.includes(name)) };
  }
  const { ply, move } = tree.entries[played.length];
  const entries = [...tree.entries];
  entries.splice(ply + 1, 0, { ply, move });
  return { ...tree, entries };
}

/** Whether a tag's value is more than a placeholder. */
export function isKnown(/** @type {string | undefined} */ value) {
  return !/^[?.*\s]*$/.test(value ?? "");
}
