// The user's games, and the one that is open for analysis and review. Opening one loses no other.

/** @import { Store } from "./storage.js" */
import { Study, treeOf } from "./study.js";

/** @typedef {{id: string, time: number, tree: Tree, at: number, flipped: boolean}} Kept */

export class Shelf {
  /** @type {Study | undefined} */
  #study;
  #id = "";
  /** What was last written of the open study. @type {unknown[]} */
  #written = [];
  /** @type {Review | undefined} */
  #writtenReview;
  /** The text that this tab last saw under the open study's key, to notice another tab's changes. */
  #seen = "";
  #core;
  #store;

  constructor(/** @type {Core} */ core, /** @type {Store} */ store) {
    this.#core = core;
    this.#store = store;
  }

  /** The open study. After a reload it is the one that this tab had, or else the latest. */
  async current() {
    if (this.#study) return this.#study;
    const id = history.state?.study ?? this.#store.read("open");
    // A damaged game stays on the shelf, and says what is wrong with it when it is picked there.
    const kept = await this.reopen(id).catch(() => undefined);
    return kept ?? this.open(treeOf({ rules: "abapa", moves: "" }));
  }

  async open(/** @type {Tree} */ tree) {
    return this.#take(await Study.grow(this.#core, tree), newId());
  }

  async reopen(/** @type {string} */ id) {
    this.save();
    /** @type {Kept | undefined} */
    const kept = this.#store.read(`game:${id}`);
    if (!kept) return undefined;
    const study = await Study.grow(this.#core, kept.tree);
    study.node = study.nodes[kept.at] ?? study.root;
    study.flipped = kept.flipped;
    study.lastReview = this.#store.read(`review:${id}`);
    this.#take(study, id);
    this.#writtenReview = study.lastReview;
    this.#seen = JSON.stringify(kept.tree);
    return study;
  }

  /** Puts a game on the shelf without opening it, and returns its id. */
  put(/** @type {Study} */ study, id = newId()) {
    const { tree, flipped } = study;
    const kept = { id, time: Date.now(), tree, flipped, at: study.nodes.indexOf(study.node) };
    this.#store.write(`game:${id}`, kept);
    return id;
  }

  /** Latest first. @returns {Kept[]} */
  list() {
    this.save();
    const games = this.#store.keys("game:").flatMap((key) => this.#store.read(key) ?? []);
    return games.sort((a, b) => b.time - a.time);
  }

  has(/** @type {string} */ id) {
    return this.#store.keys(`game:${id}`).length > 0;
  }

  isOpen(/** @type {string} */ id) {
    return id === this.#id;
  }

  /** What it returns puts the game back. */
  remove(/** @type {Kept} */ kept) {
    for (const kind of ["game", "review"]) this.#store.remove(`${kind}:${kept.id}`);
    return () => this.#store.write(`game:${kept.id}`, kept);
  }

  /** Writes the open study, if it has changed. */
  save() {
    const study = this.#study;
    if (!study) return;
    const state = [study.revision, study.node, study.flipped];
    if (state.some((part, index) => part !== this.#written[index]) && !isBlank(study)) {
      const stored = this.#store.read(`game:${this.#id}`);
      // If another tab has changed this game, both versions are kept.
      if (stored && JSON.stringify(stored.tree) !== this.#seen) {
        [this.#id, this.#writtenReview] = [newId(), undefined];
      }
      this.put(study, this.#id);
      this.#store.write("open", this.#id);
      this.#seen = JSON.stringify(this.#store.read(`game:${this.#id}`)?.tree);
      this.#written = state;
    }
    if (study.lastReview !== this.#writtenReview) {
      this.#store.write(`review:${this.#id}`, study.lastReview);
      this.#writtenReview = study.lastReview;
    }
    if (history.state?.study !== this.#id) history.replaceState({ study: this.#id }, "");
  }

  #take(/** @type {Study} */ study, /** @type {string} */ id) {
    this.save();
    [this.#study, this.#id, this.#written, this.#writtenReview] = [study, id, [], undefined];
    return study;
  }
}

function isBlank(/** @type {Study} */ { root, revision, start, tags }) {
  return revision === 0 && root.children.length === 0 && !root.comment && !start && !tags.size;
}

/** Later ones sort later. */
function newId() {
  return `${Date.now().toString(36)}-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
}
