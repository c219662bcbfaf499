// The user's preferences.

/** @import { Shell } from "../ui/shell.js" */
/** @import { Store } from "./storage.js" */
import { h } from "../ui/dom.js";
import { actions, segments } from "../ui/parts.js";
import { plural } from "../ui/words.js";

export class Settings {
  theme = "auto";
  /** Milliseconds for each seed that is sown. */
  pace = 170;
  /** Milliseconds for each position of a review. */
  effort = 150;
  showsValues = true;
  #store;
  #shell;

  constructor(/** @type {Store} */ store, /** @type {Shell} */ shell) {
    this.#store = store;
    this.#shell = shell;
    Object.assign(this, store.read("settings"));
    this.#apply();
  }

  change(/** @type {Partial<Settings>} */ changes) {
    Object.assign(this, changes);
    this.#store.update("settings", (now) => ({ ...now, ...changes }));
    this.#apply();
  }

  #apply() {
    document.documentElement.dataset.theme = this.theme;
    this.#shell.pace = this.pace;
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
        this.pace,
        (pace) => this.change({ pace }),
      ),
      segments(
        "Colours",
        [
          ["auto", "Device"],
          ["light", "Light"],
          ["dark", "Dark"],
        ],
        this.theme,
        (theme) => this.change({ theme }),
      ),
      segments(
        "Reviews",
        [
          [30, "Quick"],
          [150, "Normal"],
          [1000, "Deep"],
        ],
        this.effort,
        (effort) => this.change({ effort }),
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
