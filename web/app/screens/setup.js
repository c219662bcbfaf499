// Setting up a position by hand.

/** @import { App } from "./app.js" */
import { PITS, ROW } from "../board/shapes.js";
import { treeOf } from "../state/tree.js";
import { field, h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { actions, RULES, segments, textField } from "../ui/parts.js";
import { PIT_LABELS, seedCount, sentences, SIDES, storeName } from "../ui/words.js";

/** As many as there are in the bag. */
const SEEDS = 48;

/** `counts` has the pits, then the stores. @typedef {{counts: number[], mover: Side, rules: Rules, flipped: boolean}} Draft */

export class Setup {
  /** The open game's position, which shows until something is changed. @type {Draft} */
  #original;
  /** What a click on a pit does to it. */
  #change = 1;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter() {
    const { node, rules, flipped } = await this.#app.shelf.current();
    const { pits, stores, mover } = node.scene;
    this.#original = { counts: [...pits, ...stores], mover, rules, flipped };
  }

  /** It is kept until it is used or cancelled, whatever the user looks at meanwhile. @returns {Draft} */
  get #draft() {
    return this.#app.store.read("setup") ?? this.#original;
  }

  get #inHand() {
    return this.#draft.counts.reduce((left, count) => left - count, SEEDS);
  }

  #edit(/** @type {Partial<Draft>} */ changes) {
    this.#app.store.update("setup", (draft) => ({ ...(draft ?? this.#original), ...changes }));
  }

  #set(/** @type {number} */ place, /** @type {number} */ count) {
    const within = Math.min(Math.max(count, 0), SEEDS);
    this.#edit({ counts: this.#draft.counts.map((old, at) => (at === place ? within : old)) });
  }

  /** Replaces all that was set up, with a way back. */
  #replace(/** @type {Draft | undefined} */ draft) {
    const { store, shell, go } = this.#app;
    const old = store.read("setup");
    store.update("setup", () => draft);
    const isWorthKeeping = old && new Set(old.counts.slice(0, PITS)).size > 1;
    const undo = () => {
      store.update("setup", () => old);
      go("setup");
    };
    if (isWorthKeeping) shell.notify(t("What you had set up is cleared."), undo);
  }

  async #finish(/** @type {string} */ route, params = {}) {
    const { core, shelf, store, go } = this.#app;
    const { counts, mover, rules } = this.#draft;
    const start = await core.ask("arrange", {
      pits: counts.slice(0, PITS),
      stores: counts.slice(PITS),
      mover,
      rules,
    });
    await shelf.open(treeOf({ rules, start, moves: "" }));
    store.update("setup", () => undefined);
    go(route, params);
  }

  /** @returns {View} */
  view() {
    const { counts, mover, rules, flipped } = this.#draft;
    const left = this.#inHand;
    /** @type {(label: string, icon: string, change: number) => Control} */
    const tool = (label, icon, change) => ({
      label,
      icon,
      pressed: this.#change === change,
      run: () => {
        this.#change = change;
      },
    });
    const state =
      left > 0
        ? t("{seeds} left to place.", { seeds: seedCount(left) })
        : left < 0
          ? t("{seeds} too many.", { seeds: seedCount(-left) })
          : t("All 48 seeds are placed.");
    const share = () => {
      this.#set(PITS, counts[PITS] + Math.ceil(left / 2));
      this.#set(PITS + 1, counts[PITS + 1] + Math.floor(left / 2));
    };
    const fill = (/** @type {number} */ each) => () =>
      this.#replace({ ...this.#draft, counts: counts.map((_, at) => (at < PITS ? each : 0)) });
    const finish = (/** @type {string} */ route, params = {}) =>
      this.#app.shell.hold(this.#finish(route, params));
    const cancel = () => {
      this.#replace(undefined);
      this.#app.go("analyse");
    };
    return {
      board: {
        scene: { pits: counts.slice(0, PITS), stores: counts.slice(PITS), mover },
        names: SIDES,
        flipped,
        isEditing: true,
      },
      caption: sentences(
        this.#change > 0
          ? t("Pick a pit or a store to add a seed.")
          : t("Pick a pit or a store to take a seed."),
        state,
      ),
      tone: left < 0 ? "bad" : undefined,
      controls: [
        tool(t("Add"), "plus", 1),
        tool(t("Take"), "minus", -1),
        { label: t("Empty"), icon: "remove", run: fill(0) },
        { label: t("Start#position"), icon: "first", run: fill(SEEDS / PITS) },
        { label: t("Cancel"), icon: "close", run: cancel },
        { label: t("Done"), icon: "check", run: () => finish("analyse") },
      ],
      cards: [
        {
          name: t("Position"),
          body: [
            segments(
              t("To move"),
              [
                [0, SIDES[0]],
                [1, SIDES[1]],
              ],
              mover,
              (side) => this.#edit({ mover: /** @type {Side} */ (side) }),
            ),
            segments(t("Rules"), RULES, rules, (chosen) => this.#edit({ rules: chosen })),
            actions([
              {
                label: t("Put the rest in the stores"),
                icon: "save",
                disabled: left <= 0,
                run: share,
              },
              {
                label: t("Copy the open game"),
                icon: "undo",
                disabled: this.#draft === this.#original,
                run: () => this.#replace(undefined),
              },
              {
                label: t("Play from here"),
                icon: "play",
                run: () => finish("play", { from: "board" }),
              },
            ]),
          ],
        },
        { name: t("Counts"), fills: true, body: this.#fields() },
      ],
      pick: (place) => this.#set(place, counts[place] + this.#change),
    };
  }

  /** They lie as the board does, so a photo of one can be copied as it is read. */
  #fields() {
    const { counts, flipped } = this.#draft;
    const [near, far] = flipped ? [1, 0] : [0, 1];
    // With its text selected, what is typed replaces the count.
    const select = (/** @type {Event} */ event) => field(event).select();
    /** @type {(label: string, place: number) => Markup} */
    const number = (label, place) => {
      const set = (/** @type {string} */ text) =>
        /^\s*\d+\s*$/.test(text) && this.#set(place, Number(text));
      const onblur = (/** @type {Event} */ event) => {
        if (!field(event).value) this.#set(place, 0);
        field(event).value = String(this.#draft.counts[place]);
        this.#app.shell.redraw();
      };
      const props = { inputmode: "numeric", onfocus: select, onclick: select, onblur };
      return textField(label, String(counts[place]), set, "input", props);
    };
    const row = (/** @type {number} */ side) =>
      PIT_LABELS.map(number).slice(side * ROW, (side + 1) * ROW);
    const store = (/** @type {number} */ side) => number(storeName(side), PITS + side);
    return [
      h("div.numbers", {}, row(far).reverse(), row(near)),
      h("div.players", {}, store(far), store(near)),
    ];
  }
}
