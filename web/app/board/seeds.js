// The seeds on a board. Each is an element that glides to wherever it is put.

/** @import { Hollow, Point } from "./shapes.js" */
import { h, mount } from "../ui/dom.js";
import { restingPlaces, scatter } from "./shapes.js";

const MOST_SEEDS = 48;

export class Seeds {
  /** The seeds in each pit, then in each store. @type {HTMLElement[][]} */
  heaps = Array.from({ length: 14 }, () => []);
  /** @type {HTMLElement[]} */
  #hand = [];
  /** @type {Point[][]} */
  #places = [];
  #made = 0;
  #layer;

  constructor(/** @type {HTMLElement} */ layer) {
    this.#layer = layer;
  }

  /** Says where each heap lies. */
  setHollows(/** @type {Hollow[]} */ hollows) {
    this.#places = hollows.map((hollow) => restingPlaces(hollow, MOST_SEEDS));
    this.heaps.forEach((heap, place) => {
      for (const seed of heap.splice(0)) this.#put(seed, place);
    });
  }

  /** Gives each heap its count, and moves as few seeds as that takes. */
  arrange(/** @type {number[]} */ counts) {
    const spare = this.heaps.flatMap((heap, place) => heap.splice(Math.floor(counts[place])));
    spare.push(...this.#hand.splice(0));
    this.heaps.forEach((heap, place) => {
      while (heap.length < Math.floor(counts[place]))
        this.#put(spare.shift() ?? this.#make(), place);
    });
    for (const seed of spare) seed.remove();
  }

  lift(/** @type {number} */ place) {
    this.#hand = this.heaps[place].splice(0);
    this.#hover(place);
  }

  /** Carries the lifted seeds to a pit, and lets one fall. */
  drop(/** @type {number} */ place) {
    const seed = this.#hand.pop();
    if (seed) this.#put(seed, place);
    this.#hover(place);
  }

  pour(/** @type {number} */ from, /** @type {number} */ to) {
    for (const seed of this.heaps[from].splice(0)) this.#put(seed, to);
  }

  #hover(/** @type {number} */ place) {
    this.#hand.forEach((seed, index) => {
      const { x, y } = this.#places[place][index];
      this.#move(seed, { x: x - 6, y: y - 24 }, MOST_SEEDS + index);
      seed.classList.add("lifted");
    });
  }

  #put(/** @type {HTMLElement} */ seed, /** @type {number} */ place) {
    const index = this.heaps[place].push(seed) - 1;
    this.#move(seed, this.#places[place][index], index);
    seed.classList.remove("lifted");
  }

  /** @type {(seed: HTMLElement, to: Point, height: number) => void} */
  #move = (seed, { x, y }, height) => {
    seed.style.setProperty("--x", x.toFixed(1));
    seed.style.setProperty("--y", y.toFixed(1));
    seed.style.zIndex = String(height);
  };

  /** No two are quite alike. */
  #make() {
    const key = 8 * this.#made++;
    const between = (/** @type {number[]} */ ...[trait, low, high]) =>
      (low + (high - low) * scatter(key + trait)).toFixed(2);
    const look = {
      "--hue": between(1, 48, 125),
      "--tint": `${between(2, 9, 22)}%`,
      "--shade": `${between(3, 58, 74)}%`,
      "--long": between(4, 22.5, 25),
      "--short": between(5, 19.5, 21.5),
      "--lie": `${between(6, -50, 50)}deg`,
    };
    return mount(this.#layer, h("i.seed", look));
  }
}
