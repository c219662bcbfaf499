// Setting up a position by hand.

/** @import { App } from "./app.js" */
import { PIT_LABELS, SIDES } from "../board/board.js";
import { PITS } from "../board/shapes.js";
import { treeOf } from "../state/study.js";
import { h } from "../ui/dom.js";
import { actions, RULES, segments, textField } from "../ui/parts.js";
import { plural } from "../ui/words.js";

/** As many as there are in the bag. */
const SEEDS = 48;

/** @typedef {{counts: number[], mover: Side, rules: Rules, flipped: boolean}} Draft */

export class Setup {
  /** The pits, then the stores. @type {Draft} */
  #draft;
  /** What a click on a pit does to it. */
  #change = 1;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter() {
    const { node, rules, flipped } = await this.#app.shelf.current();
    const { pits, stores, mover } = node.scene;
    this.#draft = this.#app.store.read("setup") ?? {
      counts: [...pits, ...stores],
      mover,
      rules,
      flipped,
    };
  }

  leave() {
    this.#app.store.remove("setup");
  }

  get #inHand() {
    return this.#draft.counts.reduce((left, count) => left - count, SEEDS);
  }

  #edit(/** @type {Partial<Draft>} */ changes) {
    this.#app.store.write("setup", Object.assign(this.#draft, changes));
  }

  #set(/** @type {number} */ place, /** @type {number} */ count) {
    this.#edit({ counts: this.#draft.counts.with(place, Math.min(Math.max(count, 0), SEEDS)) });
  }

  async #finish(/** @type {string} */ route, params = {}) {
    const { core, shelf, go } = this.#app;
    const { counts, mover, rules } = this.#draft;
    const start = await core.ask("arrange", {
      pits: counts.slice(0, PITS),
      stores: counts.slice(PITS),
      mover,
      rules,
    });
    await shelf.open(treeOf({ rules, start, moves: "" }));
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
        ? `${plural(left, "seed")} left to place.`
        : left < 0
          ? `${plural(-left, "seed")} too many.`
          : "All 48 seeds are placed.";
    const share = () => {
      this.#set(PITS, counts[PITS] + Math.ceil(left / 2));
      this.#set(PITS + 1, counts[PITS + 1] + Math.floor(left / 2));
    };
    const number = (/** @type {string} */ label, /** @type {number} */ place) =>
      textField(
        label,
        String(counts[place]),
        (text) => this.#set(place, Number.parseInt(text, 10) || 0),
        "input",
        { inputmode: "numeric" },
      );
    const fill = (/** @type {number} */ each) => () =>
      this.#edit({ counts: counts.map((_, place) => (place < PITS ? each : 0)) });
    return {
      board: {
        scene: { pits: counts.slice(0, PITS), stores: counts.slice(PITS), mover },
        names: SIDES,
        flipped,
        isEditing: true,
      },
      caption: `Pick a pit or a store to ${this.#change > 0 ? "add" : "take"} a seed. ${state}`,
      tone: left < 0 ? "bad" : undefined,
      controls: [
        tool("Add", "plus", 1),
        tool("Take", "minus", -1),
        { label: "Empty", icon: "remove", run: fill(0) },
        { label: "Start", icon: "first", run: fill(SEEDS / PITS) },
        { label: "Cancel", icon: "close", run: () => this.#app.go("analyse") },
        { label: "Done", icon: "check", run: () => this.#finish("analyse") },
      ],
      cards: [
        {
          name: "Position",
          body: [
            segments(
              "To move",
              [
                [0, "South"],
                [1, "North"],
              ],
              mover,
              (side) => this.#edit({ mover: /** @type {Side} */ (side) }),
            ),
            segments("Rules", RULES, rules, (chosen) => this.#edit({ rules: chosen })),
            actions([
              {
                label: "Put the rest in the stores",
                icon: "save",
                disabled: left <= 0,
                run: share,
              },
              {
                label: "Play from here",
                icon: "play",
                run: () => this.#finish("play", { from: "board" }),
              },
            ]),
          ],
        },
        {
          name: "Counts",
          fills: true,
          body: [
            h("div.numbers", {}, PIT_LABELS.map(number)),
            h(
              "div.players",
              {},
              SIDES.map((side, index) => number(`${side}'s store`, PITS + index)),
            ),
          ],
        },
      ],
      pick: (place) => this.#set(place, counts[place] + this.#change),
    };
  }
}
