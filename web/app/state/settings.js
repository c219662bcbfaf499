// The user's preferences, and the file that holds all their work.

/** @import { Shell } from "../ui/shell.js" */
/** @import { Store } from "./storage.js" */
import { Refusal } from "../core/core.js";
import { h } from "../ui/dom.js";
import { LANGUAGE, LANGUAGE_NAMES, t } from "../ui/language.js";
import { actions, button, download, fileButton, menu, segments } from "../ui/parts.js";
import { switchSound } from "../ui/sound.js";

const USUAL = {
  theme: "auto",
  /** Milliseconds for each seed that is sown. */
  pace: 170,
  /** Milliseconds for each position of a review. */
  effort: 150,
  showsValues: true,
  hasSound: true,
};
const MOST_MIB = 32;
const UNSAVED = t("Your work is not being kept: the storage is full or switched off.");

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
    switchSound(this.now.hasSound);
  }

  /** Texts are looked up as the page starts, so it starts again. That loses nothing. */
  #speak(/** @type {string} */ language) {
    this.#store.update("settings", (now) => ({ ...now, language }));
    // The address goes before the setting, and works where nothing can be stored.
    const isInAddress = location.search || !this.#store.isSaved("settings");
    if (isInAddress) location.search = `?lang=${language}`;
    else location.reload();
  }

  /** @type {Control} */
  #saveEverything = {
    label: t("Save everything"),
    icon: "save",
    run: () => {
      const file = new Blob([this.#store.backup()], { type: "application/json" });
      download(`bonduc-${new Date().toLocaleDateString("sv")}.json`, file);
    },
  };

  async restore(/** @type {Blob} */ file) {
    if (file.size > MOST_MIB << 20) {
      throw new Refusal(
        t("Nothing was restored: this file has more than {n} MiB.", { n: MOST_MIB }),
      );
    }
    const games = () => this.#store.keys("game:").length;
    const before = games();
    this.#store.restore(await file.text());
    this.#shell.notify(t("Restored, with {n} new {n|game|games}.", { n: games() - before }));
  }

  /** @param {{core: Core, extrasLoaded: Promise<unknown>}} app */
  async openDialog({ core, extrasLoaded }) {
    let engine = "Bonduc";
    this.#shell.openDialog(t("Settings"), () => [
      menu(t("Language"), LANGUAGE_NAMES, LANGUAGE, (language) => this.#speak(language)),
      segments(
        t("Sound"),
        [
          [true, t("On")],
          [false, t("Off")],
        ],
        this.now.hasSound,
        (hasSound) => this.change({ hasSound }),
      ),
      segments(
        t("Sowing"),
        [
          [340, t("Slow")],
          [170, t("Normal")],
          [70, t("Fast")],
          [0, t("Skip#sowing")],
        ],
        this.now.pace,
        (pace) => this.change({ pace }),
      ),
      segments(
        t("Colours"),
        [
          ["auto", t("Device")],
          ["light", t("Light")],
          ["dark", t("Dark")],
        ],
        this.now.theme,
        (theme) => this.change({ theme }),
      ),
      segments(
        t("Reviews"),
        [
          [30, t("Quick")],
          [150, t("Normal#review")],
          [1000, t("Deep")],
        ],
        this.now.effort,
        (effort) => this.change({ effort }),
      ),
      h(
        "div.actions",
        {},
        button(this.#saveEverything),
        fileButton(t("Restore"), (file) => this.restore(file)),
      ),
      h(
        "p.quiet",
        {},
        t(
          "One file holds your games, matches, puzzles and settings. Restoring it adds to what is here.",
        ),
      ),
      actions([
        {
          label: t("Key to the board, and shortcuts"),
          icon: "hint",
          run: () => this.#shell.showKey(),
        },
      ]),
      h("p.quiet", {}, engine),
    ]);
    await extrasLoaded;
    // The quick lane has only one of the threads.
    const { version, threads, table_seeds } = await core.ask("about", {}, { lane: "deep" });
    engine = t(
      "Bonduc {version}, on {threads} {threads|thread|threads}, with exact endgames up to {seeds} seeds.",
      { version, threads, seeds: table_seeds },
    );
    this.#shell.redraw();
  }
}
