// What the browser keeps. Each item is JSON with the version of its format.

const PREFIX = "bonduc:";
const VERSION = 1;

export class Store {
  /** Items that this version can't read, and so must not write over. @type {Set<string>} */
  #foreign = new Set();
  #onTrouble;
  #hasFailed = false;

  constructor(/** @type {(words: string) => void} */ onTrouble) {
    this.#onTrouble = onTrouble;
  }

  /** @returns {any} */
  read(/** @type {string} */ key) {
    try {
      const text = localStorage.getItem(PREFIX + key);
      if (text === null) return undefined;
      const { version, value } = JSON.parse(text);
      if (version === VERSION) return value;
      this.#foreign.add(key);
      this.#onTrouble("A newer Bonduc saved some of your work here. It is left as it is.");
    } catch {
      this.#onTrouble("Some of what this browser kept can't be read.");
    }
    return undefined;
  }

  /** If the browser is full, `makeRoom` is called for as long as it frees something. */
  write(/** @type {string} */ key, /** @type {unknown} */ value, makeRoom = () => false) {
    if (this.#foreign.has(key)) return;
    const text = JSON.stringify({ version: VERSION, value });
    do {
      try {
        return localStorage.setItem(PREFIX + key, text);
      } catch {
        // It is full, or switched off.
      }
    } while (makeRoom());
    if (!this.#hasFailed) {
      this.#onTrouble("This browser can't keep your work. Save it as a file, or delete old games.");
    }
    this.#hasFailed = true;
  }

  remove(/** @type {string} */ key) {
    localStorage.removeItem(PREFIX + key);
  }

  /** The keys that begin so. */
  keys(/** @type {string} */ start) {
    try {
      const all = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX + start));
      return all.map((key) => key.slice(PREFIX.length));
    } catch {
      return [];
    }
  }
}
