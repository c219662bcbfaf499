// The one store of all that the browser keeps. A change is applied to what is stored now, so no tab
// writes over another's work. Each item is JSON with the version of its format.
//
// localStorage has no lock, and a tab learns of another's write a moment late. So an item lists the
// stamps of its latest changes, and a tab that finds its own missing applies that change again.

import { Refusal } from "../core/core.js";
import { t } from "../ui/language.js";
import { fromVersion1 } from "./version1.js";

const PREFIX = "bonduc:";
const VERSION = 2;
const BACKUP = { format: "bonduc-backup", version: 1 };
/** What can be worked out again, and so goes first when the storage is full. */
const EXPENDABLE = ["review:", "proof:"];
/** How late a tab may hear of another's write. An item keeps its stamps for twice as long. */
const LAG_MILLISECONDS = 10_000;

/** @typedef {(now: any) => unknown} Change */
/** @typedef {(here: any, other: any) => unknown} Join */

export class Store {
  /** Called when the browser begins to refuse work. */
  onRefusal = () => {};
  /** What the browser has refused to keep. It lasts as long as the tab. @type {Map<string, unknown>} */
  #unsaved = new Map();
  /** So that an item is parsed once, and is the same object until it changes. @type {Map<string, {text: string, value: unknown, stamps: number[], isNewer: boolean}>} */
  #parsed = new Map();
  /** This tab's latest changes. A stamp is a time with a random fraction. @type {{key: string, change: Change, stamp: number}[]} */
  #latest = [];
  /** @type {Map<string, unknown>} */
  #places = new Map();
  /** @type {((key: string) => void)[]} */
  #listeners = [];
  /** @type {Map<string, Join>} */
  #joins = new Map();
  #hasAskedToPersist = false;
  #onTrouble;

  constructor(/** @type {(words: string) => void} */ onTrouble) {
    this.#onTrouble = onTrouble;
    addEventListener("storage", ({ key }) => {
      if (key?.startsWith(PREFIX)) this.#hear(key.slice(PREFIX.length));
    });
    addEventListener("beforeunload", (event) => this.#hasUnsaved && event.preventDefault());
  }

  /** Whether some work would go with this tab. */
  get #hasUnsaved() {
    return [...this.#unsaved.keys()].some((key) => !isExpendable(key));
  }

  /** @returns {any} what is stored now, which the caller must not change */
  read(/** @type {string} */ key) {
    return this.#unsaved.has(key) ? this.#unsaved.get(key) : this.#stored(key)?.value;
  }

  /** Stores what `change` makes of the item as it is now. `undefined` removes it. It may run again. */
  update(/** @type {string} */ key, /** @type {Change} */ change) {
    this.#applyAgain(key);
    this.#apply(key, change, Date.now() + Math.random());
  }

  /** @type {(key: string, change: Change, stamp: number) => void} */
  #apply = (key, change, stamp) => {
    const now = this.read(key);
    const before = JSON.stringify(now);
    const text = JSON.stringify(change(now));
    if (text === before) return;
    const others = this.#latest.filter((it) => isRecent(it.stamp));
    this.#latest = text
      ? [...others, { key, change, stamp }]
      : others.filter((it) => it.key !== key);
    const hadUnsaved = this.#hasUnsaved;
    this.#unsaved.set(key, text && JSON.parse(text));
    for (const [key, value] of this.#unsaved)
      if (this.#write(key, value)) this.#unsaved.delete(key);
    if (this.#hasUnsaved && !hadUnsaved) this.onRefusal();
    // Else a browser may clear the storage of a site that has not been visited for a while.
    if (!this.#hasAskedToPersist) navigator.storage?.persist?.().catch(() => {});
    this.#hasAskedToPersist = true;
  };

  isSaved(/** @type {string} */ key) {
    return !this.#unsaved.has(key);
  }

  /** The keys that begin so. */
  keys(/** @type {string} */ start) {
    const keys = [...new Set([...storedKeys(), ...this.#unsaved.keys()])];
    const isRemoved = (/** @type {string} */ key) =>
      this.#unsaved.has(key) && this.#unsaved.get(key) === undefined;
    return keys.filter((key) => key.startsWith(start) && !isRemoved(key));
  }

  /** Tells of each item that another tab or a restored file changes. */
  onChange(/** @type {(key: string) => void} */ listener) {
    this.#listeners.push(listener);
  }

  /** Where this tab is looking. It outlasts a reload, and no other tab sees it. @returns {any} */
  place(/** @type {string} */ name) {
    if (!this.#places.has(name)) {
      const stored = orNothing(() => JSON.parse(sessionStorage.getItem(PREFIX + name) ?? ""));
      this.#places.set(name, stored);
    }
    return this.#places.get(name);
  }

  setPlace(/** @type {string} */ name, /** @type {unknown} */ value) {
    this.#places.set(name, value);
    orNothing(() => sessionStorage.removeItem(PREFIX + name));
    orNothing(() => sessionStorage.setItem(PREFIX + name, JSON.stringify(value) ?? ""));
  }

  /** Everything, as the text of a file. */
  backup() {
    const item = (/** @type {string} */ key) =>
      this.#unsaved.has(key)
        ? { version: VERSION, value: this.#unsaved.get(key) }
        : orNothing(() => JSON.parse(localStorage.getItem(PREFIX + key) ?? ""));
    const items = Object.fromEntries(this.keys("").map((key) => [key, item(key)]));
    return JSON.stringify({ ...BACKUP, items });
  }

  /** Says how to join two versions of the items whose keys begin so. Else the one here stays. */
  onRestore(/** @type {string} */ start, /** @type {Join} */ join) {
    this.#joins.set(start, join);
  }

  /** Adds a backup to what is here. A bad file changes nothing. */
  restore(/** @type {string} */ text) {
    const items = itemsOf(text);
    for (const [key, value] of items) this.update(key, (here) => this.#join(key, here, value));
    for (const [key] of items) this.#listeners.forEach((listener) => listener(key));
  }

  /** @type {(key: string, here: unknown, other: unknown) => unknown} */
  #join = (key, here, other) => {
    if (here === undefined || other === undefined) return here ?? other;
    const join = [...this.#joins].find(([start]) => key.startsWith(start))?.[1];
    return join ? join(here, other) : here;
  };

  #hear(/** @type {string} */ key) {
    if (this.#unsaved.has(key)) {
      this.#unsaved.set(key, this.#join(key, this.read(key), this.#stored(key)?.value));
    }
    this.#applyAgain(key);
    this.#listeners.forEach((listener) => listener(key));
  }

  /** Applies the changes that another tab had not heard of when it wrote an item. */
  #applyAgain(/** @type {string} */ key) {
    if (this.#unsaved.has(key)) return;
    const own = this.#latest.filter((it) => it.key === key && isRecent(it.stamp));
    const missing = own.filter(({ stamp }) => !this.#stored(key)?.stamps.includes(stamp));
    this.#latest = this.#latest.filter((it) => !missing.includes(it));
    // What has been removed stays so.
    if (this.#stored(key)) for (const { change, stamp } of missing) this.#apply(key, change, stamp);
  }

  #stored(/** @type {string} */ key) {
    const text = orNothing(() => localStorage.getItem(PREFIX + key));
    if (!text) return undefined;
    if (this.#parsed.get(key)?.text !== text) {
      const item = orNothing(() => JSON.parse(text));
      const [value, isNewer] = [valueOf(key, item), item?.version > VERSION];
      const stamps = Array.isArray(item?.stamps) ? item.stamps : [];
      this.#parsed.set(key, { text, value, stamps, isNewer });
      if (isNewer)
        this.#onTrouble(t("A newer Bonduc saved some of your work. It is left as it is."));
      else if (value === undefined)
        this.#onTrouble(t("Some of what this browser kept is damaged."));
    }
    return this.#parsed.get(key);
  }

  /** Whether the browser took it. */
  #write(/** @type {string} */ key, /** @type {unknown} */ value) {
    if (this.#stored(key)?.isNewer) return false;
    const own = this.#latest.filter((it) => it.key === key).map(({ stamp }) => stamp);
    const stamps = [...new Set([...(this.#stored(key)?.stamps ?? []), ...own])].filter((stamp) =>
      isRecent(stamp, 2 * LAG_MILLISECONDS),
    );
    const text = JSON.stringify({ version: VERSION, value, stamps });
    const attempt = () => {
      if (value === undefined) localStorage.removeItem(PREFIX + key);
      else localStorage.setItem(PREFIX + key, text);
      return true;
    };
    return orNothing(attempt) ?? makeRoomFor(attempt);
  }
}

/** Removes expendable items until a write succeeds. If it never does, they are all put back. */
function makeRoomFor(/** @type {() => boolean} */ write) {
  // Ids sort by age.
  const keys = storedKeys().sort();
  const spares = EXPENDABLE.flatMap((start) => keys.filter((key) => key.startsWith(start)));
  const items = spares.map((key) => [PREFIX + key, localStorage.getItem(PREFIX + key) ?? ""]);
  for (const [key] of items) {
    localStorage.removeItem(key);
    if (orNothing(write)) return true;
  }
  for (const [key, text] of items) orNothing(() => localStorage.setItem(key, text));
  return false;
}

function isRecent(/** @type {number} */ stamp, milliseconds = LAG_MILLISECONDS) {
  return Math.abs(Date.now() - stamp) < milliseconds;
}

/** Whether a file that begins so is meant for `restore`. */
export function isBackup(/** @type {string} */ start) {
  return /^\s*\{/.test(start) && start.includes(`"${BACKUP.format}"`);
}

/** A backup's keys and values, all checked. @returns {[string, unknown][]} */
function itemsOf(/** @type {string} */ text) {
  const refusal = (/** @type {string} */ why) =>
    new Refusal(t("Nothing was restored: {why}.", { why }));
  if (!isBackup(text)) throw refusal(t("this file is not from “Save everything”"));
  const { version, items } = orNothing(() => JSON.parse(text)) ?? {};
  if (version > BACKUP.version) throw refusal(t("a newer Bonduc saved this file"));
  if (version !== BACKUP.version || !(items instanceof Object)) {
    throw refusal(t("this file is damaged, or was cut short"));
  }
  // Sorted, so that games come before what refers to them.
  return Object.keys(items)
    .sort()
    .map((key) => {
      const item = items[key];
      if (item?.version > VERSION)
        throw refusal(t("a newer Bonduc saved this file's “{key}”", { key }));
      const value = valueOf(key, item);
      if (value === undefined) throw refusal(t("this file's “{key}” is damaged", { key }));
      return [key, value];
    });
}

/** Enough of some items' shapes to list them. The core checks a game when it is opened. @type {Record<string, (value: any) => boolean>} */
const SHAPES = {
  game: ({ id, time, tree }) =>
    id &&
    time >= 0 &&
    tree.tags.every(Array.isArray) &&
    tree.entries.every(isEntry) &&
    tree.entries[0].ply === 0,
  open: (id) => typeof id === "string",
  play: ({ id, game, tags }) => id && typeof game.moves === "string" && tags.every(Array.isArray),
  review: (reviews) => reviews.every((/** @type {Review} */ { plies }) => Array.isArray(plies)),
  set: ({ name, exercises }) =>
    typeof name === "string" &&
    exercises.every((/** @type {Exercise} */ { line, position }) => line.length > 0 && position),
  proof: ({ moves }) => Array.isArray(moves),
};

/** An item's value in the present format, unless it is damaged or newer. */
function valueOf(/** @type {string} */ key, /** @type {any} */ item) {
  return orNothing(() => {
    if (item.version !== 1 && item.version !== VERSION) return undefined;
    const value = item.version === 1 ? fromVersion1(key, item.value) : item.value;
    const hasShape = SHAPES[key.split(":")[0]] ?? ((it) => it instanceof Object);
    return hasShape(value) ? value : undefined;
  });
}

function isEntry(/** @type {Entry} */ { ply, marks = [], comment = "" }) {
  return ply >= 0 && Array.isArray(marks) && typeof comment === "string";
}

function isExpendable(/** @type {string} */ key) {
  return EXPENDABLE.some((start) => key.startsWith(start));
}

function storedKeys() {
  const all = orNothing(() => Object.keys(localStorage)) ?? [];
  return all.filter((key) => key.startsWith(PREFIX)).map((key) => key.slice(PREFIX.length));
}

/**
 * The storage throws when it is full or switched off, and so does what reads a damaged item.
 * @template T
 * @param {() => T} action
 */
function orNothing(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
