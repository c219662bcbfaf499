// The user's games, and the one that this tab has open for analysis and review. Opening one loses
// no other, and two tabs that change one game end up with the changes of both.

/** @import { Store } from "./storage.js" */
/** @import { Changes } from "./study.js" */
import { Study } from "./study.js";
import {
  clockComment,
  fromFile,
  indexAfter,
  isSame,
  merge,
  movesOf,
  movesTo,
  treeOf,
} from "./tree.js";

/**
 * @typedef {object} Kept
 * @property {string} id
 * @property {number} time of its last change
 * @property {Tree} tree
 * @property {number} [at] the entry where that was made
 * @property {boolean} [flipped]
 * @property {Sitting} [sitting] if it comes from the Play screen
 * @property {boolean} [isUnfinished] whether that sitting can be taken up again
 */

/** Enough for a review to come back when a change of the main line is undone. */
const REVIEWS_OF_A_GAME = 3;
/** The changes that can still be undone after a reload have this many moves in all, at most. */
const MOVES_TO_UNDO = 10_000;

export class Shelf {
  /** @type {Study | undefined} */
  #study;
  /** The stored tree that each study last agreed with. @type {WeakMap<Study, Tree>} */
  #seen = new WeakMap();
  /** By the id of their game. @type {Map<string, Changes>} */
  #changes = new Map();
  #core;
  #store;
  #onNews;

  /** @param {() => void} onNews called when the open study has taken in another tab's changes */
  constructor(/** @type {Core} */ core, /** @type {Store} */ store, onNews) {
    this.#core = core;
    this.#store = store;
    this.#onNews = onNews;
    store.onChange((key) => key.endsWith(`:${this.#study?.id}`) && this.#catchUp(this.#study));
    store.onRestore("game:", (here, other) => this.#keepBoth(here, other));
    store.onRestore("play", (here, other) => {
      const hasBegun = other.game.moves || other.winners?.length;
      // A game on the shelf waits with its clock stopped.
      const clock = other.clock && { ...other.clock, since: null };
      if (hasBegun && !this.#read(other.id)?.sitting) this.keepSitting({ ...other, clock }, true);
      return here;
    });
  }

  /** The open study. After a reload it is the one that this tab had, or else the latest. */
  async current() {
    const id = this.#store.place("study")?.id ?? this.#store.read("open");
    if (this.#study && this.#study.id === id) {
      await this.#catchUp(this.#study);
      return this.#study;
    }
    // A damaged game stays on the shelf, and says what is wrong with it when it is picked there.
    const kept = await this.reopen(id).catch(() => undefined);
    return kept ?? this.open(treeOf({ rules: "abapa", moves: "" }));
  }

  /** Opens a new game. A blank board is stored only once something is done on it. */
  async open(/** @type {Tree} */ tree) {
    const study = await Study.grow(this.#core, tree);
    this.#take(study, newId());
    const { start, tags, entries } = tree;
    if (start || tags.length > 0 || entries.length > 1 || entries[0].comment) this.#save(study);
    return study;
  }

  /** Keeps those of some games that are not here yet, and returns their number. */
  addAll(/** @type {Tree[]} */ trees) {
    const essence = (/** @type {Tree} */ tree) =>
      JSON.stringify([tree.rules, tree.start, tree.tags, movesOf(tree)]);
    const known = new Set(this.list().map(({ tree }) => essence(fromFile(tree))));
    const fresh = trees.map(fromFile).filter((tree) => !known.has(essence(tree)));
    fresh.forEach((tree, index) => {
      // They keep the order of their file.
      const time = Date.now() - fresh.length + index;
      const id = newId(time);
      this.#store.update(`game:${id}`, () => ({ id, time, tree }));
    });
    return fresh.length;
  }

  async reopen(/** @type {string} */ id) {
    const kept = this.#read(id);
    if (!kept) return undefined;
    const study = await Study.grow(this.#core, kept.tree);
    const [place, stored] = ["study", "changes"]
      .map((name) => this.#store.place(name))
      .map((it) => (it?.id === id ? it : undefined));
    study.node = study.find(place?.moves ?? movesTo(kept.tree, kept.at ?? 0));
    study.flipped = place?.flipped ?? kept.flipped ?? false;
    study.changes = this.#changes.get(id) ?? stored?.changes ?? study.changes;
    this.#take(study, id);
    await this.#catchUp(study);
    return study;
  }

  /** Makes a game the one that Analyse and Review show next. */
  turnTo(/** @type {string} */ id, /** @type {{moves: string, flipped: boolean}} */ place) {
    if (!this.isOpen(id)) this.#store.setPlace("study", { id, ...place });
  }

  /** The same, and at that place even if the game is open already. */
  openAt(/** @type {string} */ id, /** @type {{moves: string, flipped: boolean}} */ place) {
    this.#study = undefined;
    this.#store.setPlace("study", { id, ...place });
  }

  isOpen(/** @type {string | undefined} */ id) {
    return id === this.#store.place("study")?.id;
  }

  /** Notes where in the open study this tab is, for a reload. */
  notePlace() {
    const study = this.#study;
    if (!study || !this.isOpen(study.id)) return;
    const place = { id: study.id, moves: study.gameAt().moves, flipped: study.flipped };
    if (!isSame(place, this.#store.place("study"))) this.#store.setPlace("study", place);
  }

  /** Latest first. */
  list() {
    /** @type {Kept[]} */
    const games = this.#store.keys("game:").flatMap((key) => this.#store.read(key) ?? []);
    return games.sort((a, b) => b.time - a.time);
  }

  /** What it returns puts the game back. */
  remove(/** @type {string} */ id) {
    const items = [`game:${id}`, `review:${id}`, `digest:${id}`].map((key) => [
      key,
      this.#store.read(key),
    ]);
    for (const [key] of items) this.#store.update(key, () => undefined);
    return () => items.forEach(([key, value]) => this.#store.update(key, (now) => now ?? value));
  }

  async addReview(/** @type {Study} */ study, /** @type {Review} */ review) {
    study.addReview(review);
    await this.keepReview(study.id, review);
  }

  /** A review may have to make room for other work. Its digest is small, and stays. */
  async keepReview(/** @type {string | undefined} */ id, /** @type {Review} */ review) {
    this.#store.update(`digest:${id}`, () => review.digest);
    this.#store.update(`review:${id}`, (/** @type {Review[]} */ reviews = []) =>
      [...reviews.filter(({ line }) => line !== review.line), review].slice(-REVIEWS_OF_A_GAME),
    );
    await this.#catchUp(this.#study);
  }

  /** Brings a game of the Play screen up to date here, with all that was tried on it or said of it. */
  keepSitting(/** @type {Sitting} */ sitting, /** @type {boolean} */ isUnfinished) {
    const { id } = sitting;
    const [ours, seen] = [playedTree(sitting), this.#read(id)?.sitting];
    this.#store.update(`game:${id}`, (/** @type {Kept | undefined} */ kept) => {
      if (kept && isSame(kept.sitting, sitting)) return { ...kept, isUnfinished };
      // Another tab has played on meanwhile.
      if (kept && !isSame(kept.sitting, seen)) return kept;
      const base = kept?.sitting ? playedTree(kept.sitting) : treeOf({ ...ours, moves: "" });
      const tree = kept ? merge(base, ours, fromFile(kept.tree)) : ours;
      const at = sitting.game.moves.length;
      return { ...kept, id, time: Date.now(), tree, at, sitting, isUnfinished };
    });
  }

  has(/** @type {string} */ id) {
    return this.#read(id) !== undefined;
  }

  /** @returns {Kept | undefined} */
  #read(/** @type {string | undefined} */ id) {
    return this.#store.read(`game:${id}`);
  }

  #take(/** @type {Study} */ study, /** @type {string} */ id) {
    [this.#study, study.id] = [study, id];
    study.onChange = () => this.#save(study);
    this.#seen.set(study, study.tree);
    this.#store.setPlace("study", { id });
    this.notePlace();
  }

  /** Applies what has been done to a study to the game as it is stored now. */
  #save(/** @type {Study} */ study) {
    const { id = "", tree: ours, flipped, changes } = study;
    const base = this.#seen.get(study) ?? ours;
    this.#store.update(`game:${id}`, (/** @type {Kept | undefined} */ kept) => {
      const tree = kept ? merge(base, ours, fromFile(kept.tree)) : ours;
      const at = Math.max(indexAfter(tree, (changes.done.at(-1) ?? study.gameAt()).moves), 0);
      return { ...kept, id, time: Date.now(), tree, at, flipped };
    });
    this.#store.update("open", () => id);
    // A copy, since fixing the game changes the trees that undoing goes back to.
    this.#seen.set(study, { ...ours });
    this.#changes.set(id, changes);
    const steps = Math.max(1, Math.floor(MOVES_TO_UNDO / 2 / ours.entries.length));
    const latest = { done: changes.done.slice(-steps), undone: changes.undone.slice(-steps) };
    this.#store.setPlace("changes", { id, changes: latest });
    this.#catchUp(study);
  }

  /** Takes in what has been stored of a study by another tab, or by the Play screen. */
  async #catchUp(/** @type {Study | undefined} */ study) {
    if (!study) return;
    for (let kept = this.#read(study.id); kept; kept = this.#read(study.id)) {
      const tree = fromFile(kept.tree);
      if (isSame(tree, this.#seen.get(study))) break;
      const grown = await this.#core.ask("grow", { tree });
      if (kept !== this.#read(study.id)) continue;
      study.take(tree, grown);
      this.#seen.set(study, tree);
    }
    for (const review of this.#store.read(`review:${study.id}`) ?? []) {
      if (!study.reviews.includes(review)) study.addReview(review);
    }
    this.#onNews();
  }

  /** A restored game that has anything which the one here lacks becomes a game of its own. */
  #keepBoth(/** @type {Kept} */ here, /** @type {Kept} */ other) {
    const tree = fromFile(here.tree);
    const both = merge(treeOf({ ...tree, moves: "" }), fromFile(other.tree), tree);
    const content = (/** @type {Tree} */ { tags, entries }) => [tags, entries];
    if (!isSame(content(both), content(tree))) {
      const id = `${other.id}-${other.time.toString(36)}`;
      const sitting = other.sitting && { ...other.sitting, id };
      this.#store.update(`game:${id}`, (now) => now ?? { ...other, id, sitting });
    }
    return here;
  }
}

/** @returns {Tree} */
export function playedTree(/** @type {Sitting} */ { game, tags, clock }) {
  const { entries, ...tree } = treeOf(game);
  const times = clock?.times ?? [];
  const timed = entries.map((entry, index) => {
    const left = times[index - entries.length + times.length];
    return left === undefined ? entry : { ...entry, comment: clockComment(left) };
  });
  return { ...tree, entries: timed, tags, played: game.moves };
}

/** Later ones sort later. */
export function newId(time = Date.now()) {
  return `${time.toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}
