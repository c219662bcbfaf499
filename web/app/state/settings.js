// The user's preferences, and the file that holds all their work.

/** @import { Shell } from "../ui/shell.js" */
/** @import { Store } from "./storage.js" */
import { Refusal } from "../core/core.js";
import { h } from "../ui/dom.js";
import { actions, button, download, fileButton, segments } from "../ui/parts.js";
import { plural } from "../ui/words.js";

const USUAL = {
  theme: "auto",
  /** Milliseconds for each seed that is sown. */
  pace: 170,
  /** Milliseconds for each position of a review. */
  effort: 150,
  showsValues: true,
};
const MOST_MIB = 32;
const UNSAVED = "Your work is not being kept: the storage is full or switched off.";

export class Settings {
  #store;
  #shell;

  constructor(/** @type {Store} */ store, /** @type {Shell} */ shell) {
    this.#store = store;
    this.#shell = shell;
    store.onRefusal = () => shell.warn(UNSAVED, this.#saveEverything);
    store.onChange(() => this.#apply());
    this.#apply();
  }

  /** @returns {typeof USUAL} */
  get now() {
    return { ...USUAL, ...this.#store.read("settings") };
  }

  change(/** @type {Partial<typeof USUAL>} */ changes) {
    this.#store.update("settings", (now) => ({ ...now, ...changes }));
    this.#apply();
  }

  #apply() {
    document.documentElement.dataset.theme = this.now.theme;
    this.#shell.pace = this.now.pace;
  }

  /** @type {Control} */
  #saveEverything = {
    label: "Save everything",
    icon: "save",
    run: () => {
      const file = new Blob([this.#store.backup()], { type: "application/json" });
      download(`bonduc-${new Date().toLocaleDateString("sv")}.json`, file);
    },
  };

  async restore(/** @type {Blob} */ file) {
    if (file.size > MOST_MIB << 20) {
      throw new Refusal(`Nothing was restored: this file has more than ${MOST_MIB} MiB.`);
    }
    const games = () => this.#store.keys("game:").length;
    const before = games();
    this.#store.restore(await file.text());
    this.#shell.notify(`Restored, with ${plural(games() - before, "new game")}.`);
  }

  /** @param {{core: Core, extrasLoaded: Promise<unknown>}} app */
  async openDialog({ core, extrasLoaded }) {
    let engine = "Bonduc";
    this.#shell.openDialog("Settings", () => [
      segments(
        "Sowing",
        [
          [340, "Slow"],
          [170, "Normal"],
          [70, "Fast"],
          [0, "Skip"],
        ],
        this.now.pace,
        (pace) => this.change({ pace }),
      ),
      segments(
        "Colours",
        [
          ["auto", "Device"],
          ["light", "Light"],
          ["dark", "Dark"],
        ],
        this.now.theme,
        (theme) => this.change({ theme }),
      ),
      segments(
        "Reviews",
        [
          [30, "Quick"],
          [150, "Normal"],
          [1000, "Deep"],
        ],
        this.now.effort,
        (effort) => this.change({ effort }),
      ),
      h(
        "div.actions",
        {},
        button(this.#saveEverything),
        fileButton("Restore", (file) => this.restore(file)),
      ),
      h(
        "p.quiet",
        {},
        "One file holds your games, matches, puzzles and settings. Restoring it adds to what is here.",
      ),
      actions([
        {
          label: "Key to the board, and shortcuts",
          icon: "hint",
          run: () => this.#shell.showKey(),
        },
      ]),
      h("p.quiet", {}, engine),
    ]);
    await extrasLoaded;
    // The quick lane has only one of the threads.
    const { version, threads, table_seeds } = await core.ask("about", {}, { lane: "deep" });
    engine += ` ${version}, on ${plural(threads, "thread")}, with exact endgames up to ${table_seeds} seeds.`;
    this.#shell.redraw();
  }
}
