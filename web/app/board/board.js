// The board as a component. It knows no rules: it shows what it is given, and says what is picked.

import { h, mount, patch } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { t } from "../ui/language.js";
import { unbroken } from "../ui/parts.js";
import { sound } from "../ui/sound.js";
import { clockFace, PIT_LABELS, seedCount, SIDES, storeName } from "../ui/words.js";
import { Seeds } from "./seeds.js";
import { LONG, PITS, ROW, SQUARE } from "./shapes.js";
import { paintWood } from "./wood.js";

/** A finger that stays this long is looking, and not playing. */
const HOLD_MILLISECONDS = 450;
/** A tap this soon after the seeds have landed was still meant to skip their sowing. */
const REACTION_MILLISECONDS = 200;
const LOW_MILLISECONDS = 20_000;
const UPRIGHT_PHONE = matchMedia("(max-width: 600px) and (orientation: portrait)");

/** Each thing that the hand does in a move, with the beats that it takes. @returns {["lift" | "drop" | "wait" | "pour", number, number][]} */
function gesturesOf(/** @type {Step} */ { from, sown, taken }) {
  const haste = Math.min(1, 12 / sown.length);
  /** @type {ReturnType<typeof gesturesOf>} */
  const gestures = [["lift", from, 0.8]];
  for (const place of sown) gestures.push(["drop", place, haste]);
  gestures.push(["wait", from, taken.length > 0 ? 1.6 : 0.4]);
  for (const place of taken) gestures.push(["pour", place, 1.3]);
  return gestures;
}

export class Board {
  /** Milliseconds for each seed that is sown. With 0 nothing moves. */
  pace = 0;
  /** Resolves when the seeds have come to rest. */
  settled = Promise.resolve();
  /** @type {BoardView | undefined} */
  #view;
  #shape = LONG;
  /** Ends the sowing that is under way. @type {(() => void) | undefined} */
  #skip;
  /** @type {number | undefined} */
  #pointed;
  #touchedAt = Infinity;
  /** From the start of a sowing until a moment after its end, a tap only skips it. */
  #isMoving = false;
  /** Whether the press that is under way began then. */
  #isPressToSkip = false;
  #isBusy = false;
  #isTall = false;
  #listener;
  #root;
  #wood;
  #seeds;
  #face;

  /**
   * @param {HTMLElement} parent
   * @param {{onPick: (place: number) => void, onPoint: () => void}} listener
   */
  constructor(parent, listener) {
    this.#listener = listener;
    this.#root = mount(parent, h("div.board", { role: "group", "aria-label": t("Board") }));
    this.#wood = /** @type {HTMLCanvasElement} */ (mount(this.#root, h("canvas.wood")));
    this.#seeds = new Seeds(mount(this.#root, h("div.seeds")));
    this.#face = mount(this.#root, h("div.face"));
    this.#root.addEventListener("pointerdown", () => {
      this.#isPressToSkip = this.#isMoving;
    });
    this.#root.addEventListener("click", (event) => this.#skipOnClick(event), { capture: true });
    UPRIGHT_PHONE.addEventListener("change", () => this.#carve());
    this.#carve();
  }

  /** The move from the pit that is pointed at, held or focused. */
  get preview() {
    return this.#pointed === undefined || this.#skip
      ? undefined
      : this.#view?.moves?.[this.#pointed];
  }

  /** The milliseconds that a move takes to show. */
  sowingTime(/** @type {Step} */ step) {
    return Math.round(gesturesOf(step).reduce((sum, [, , beats]) => sum + beats * this.pace, 0));
  }

  /** Asks for the shape that a phone has, where there is height to spare. */
  setTall(/** @type {boolean} */ isTall) {
    if (isTall === this.#isTall) return;
    this.#isTall = isTall;
    this.#carve();
  }

  stopPointing() {
    this.#pointed = undefined;
  }

  show(/** @type {BoardView} */ view, isBusy = false) {
    this.#isBusy = isBusy;
    const old = this.#view;
    if (view.scene !== old?.scene) this.#comeToRest();
    this.#view = view;
    this.#root.style.setProperty("--pace", `${this.pace}ms`);
    if (view.flipped !== old?.flipped) this.#seeds.setHollows(this.#hollows());
    if (view.step && view.before === old?.scene && !old?.end && this.pace > 0) {
      this.settled = this.#sow(view.step);
    } else this.#draw();
  }

  /** Ends a sowing, and says whether there was one. A pick that does this must do nothing more. */
  skipSowing() {
    if (!this.#isMoving) return false;
    this.#comeToRest();
    this.#draw();
    return true;
  }

  #comeToRest() {
    this.#isMoving = false;
    this.#skip?.();
  }

  #skipOnClick(/** @type {MouseEvent} */ event) {
    if (this.skipSowing() || (event.detail > 0 && this.#isPressToSkip)) event.stopPropagation();
  }

  #carve() {
    this.#shape = UPRIGHT_PHONE.matches || this.#isTall ? SQUARE : LONG;
    const { name, width, height, corner } = this.#shape;
    this.#root.dataset.shape = name;
    for (const [variable, value] of Object.entries({ width, height, corner })) {
      this.#root.style.setProperty(`--${variable}`, String(value));
    }
    paintWood(this.#wood, this.#shape);
    this.#seeds.setHollows(this.#hollows());
    this.#draw();
  }

  /** By place, which turning the board round changes. */
  #hollows() {
    const { hollows } = this.#shape;
    if (!this.#view?.flipped) return hollows;
    return hollows.map((_, place) => hollows[place < PITS ? (place + ROW) % PITS : place ^ 1]);
  }

  async #sow(/** @type {Step} */ step) {
    let wake = () => {};
    const skip = () => {
      this.#skip = undefined;
      this.#draw();
      wake();
    };
    [this.#skip, this.#isMoving] = [skip, true];
    for (const [gesture, place, beats] of gesturesOf(step)) {
      if (gesture === "pour") this.#seeds.pour(place, PITS + step.side);
      else if (gesture !== "wait") this.#seeds[gesture](place);
      if (gesture === "drop" || gesture === "pour") sound(gesture === "drop" ? "seed" : "capture");
      this.#draw();
      await new Promise((resolve) => {
        wake = () => resolve(undefined);
        setTimeout(wake, beats * this.pace);
      });
      if (this.#skip !== skip) return;
    }
    skip();
    setTimeout(() => {
      if (this.#view?.step !== step || this.#skip) return;
      this.#isMoving = false;
      this.#draw();
    }, REACTION_MILLISECONDS);
  }

  #draw() {
    const view = this.#view;
    if (!view) return;
    const { pits, stores } = view.end ?? view.scene;
    const counts = this.#skip ? this.#seeds.heaps.map((heap) => heap.length) : [...pits, ...stores];
    if (!this.#skip) this.#seeds.arrange(counts);
    this.#root.setAttribute("aria-busy", String(this.#isMoving || this.#isBusy));
    const hollows = this.#hollows();
    patch(this.#face, [
      hollows.map((hollow, place) => this.#hollow(view, hollow, place, counts[place])),
      SIDES.map((_, side) => seat(view, side, this.#skip ? undefined : view.end)),
      view.isGuided && guides(hollows, this.#shape.height / 2),
      view.ending && ending(view.ending),
      view.badges?.map(({ place, text, tone, icon: sign }) => {
        const props = { class: tone, "aria-hidden": true, "--x": hollows[place].x };
        const isNear = hollows[place].y > this.#shape.height / 2;
        return h(`span.badge.${isNear ? "near" : "far"}`, props, sign, text);
      }),
    ]);
  }

  /**
   * @param {BoardView} view
   * @param {import("./shapes.js").Hollow} hollow
   * @param {number} place
   * @param {number} count
   */
  #hollow(view, { x, y, width, height, label }, place, count) {
    const { preview } = this;
    const isStore = place >= PITS;
    const isOrigin = view.step?.from === place;
    const isTaken = (this.#skip ? view.step : preview)?.taken.includes(place);
    const gain = isStore
      ? preview?.side === place - PITS && preview.captured
      : preview?.sown.filter((sown) => sown === place).length;
    const states = Object.entries({
      playable: view.moves?.[place] || view.isEditing,
      origin: isOrigin,
      hinted: view.hint === place && !this.#skip,
      landing: preview?.sown.at(-1) === place,
      taken: isTaken,
    });
    const props = {
      class: states.flatMap(([state, holds]) => (holds ? [state] : [])).join(" "),
      "aria-label": describeHollow(view, place, count),
      "data-place": place,
      "data-name": place,
      "data-repeats": view.isEditing,
      ...{ "--x": x, "--y": y, "--w": width, "--h": height },
    };
    const inside = [
      gain ? h("span.gain", {}, `+${gain}`) : null,
      isOrigin && view.mark && h("span.mark", { class: view.mark.tone }, view.mark.text),
    ];
    const kind = isStore ? "store" : "pit";
    return [
      isStore && !view.isEditing
        ? h("div.hollow.store", { ...props, role: "img" }, inside)
        : h(`button.hollow.${kind}`, { ...props, ...this.#handlers(place) }, inside),
      h(
        `span.count.${kind}`,
        { "aria-hidden": true, "--x": label.x, "--y": label.y },
        !isStore && h("small", {}, PIT_LABELS[place]),
        count,
      ),
    ];
  }

  #handlers(/** @type {number} */ place) {
    const point = (/** @type {number | undefined} */ at) => {
      this.#pointed = at;
      this.#listener.onPoint();
    };
    return {
      onpointermove: () => this.#pointed === place || point(place),
      onpointerleave: () => point(undefined),
      onfocus: (/** @type {FocusEvent} */ { target }) => {
        if (target instanceof Element && target.matches(":focus-visible")) point(place);
      },
      onblur: () => this.#pointed === place && point(undefined),
      onpointerdown: (/** @type {PointerEvent} */ event) => {
        this.#touchedAt = event.pointerType === "touch" ? event.timeStamp : Infinity;
        point(place);
      },
      oncontextmenu: (/** @type {Event} */ event) => event.preventDefault(),
      onclick: (/** @type {MouseEvent} */ event) => {
        const wasHeld = event.detail > 0 && event.timeStamp - this.#touchedAt > HOLD_MILLISECONDS;
        if (wasHeld) return;
        point(undefined);
        this.#listener.onPick(place);
      },
    };
  }
}

/** @type {(view: BoardView, place: number, count: number) => string} */
function describeHollow(view, place, count) {
  const name = place < PITS ? t("Pit {pit}", { pit: PIT_LABELS[place] }) : storeName(place - PITS);
  const value = view.badges?.find((badge) => badge.place === place)?.words;
  const words = [name, seedCount(count), value];
  return [...words, view.hint === place && t("suggested")].filter(Boolean).join(", ");
}

/** Who sits at a side, and whether it is their turn. */
function seat(
  /** @type {BoardView} */ view,
  /** @type {number} */ side,
  /** @type {End | undefined} */ end,
) {
  const isToMove = view.scene.mover === side && !view.end;
  const name = view.names[side];
  const state = isToMove ? t("to move") : end?.winner === side && t("winner");
  // A clock shows whose turn it is, and needs the room.
  const notes = [name !== SIDES[side] && SIDES[side], !view.clocks && state];
  return h(
    `p.seat.${(side === 1) === view.flipped ? "near" : "far"}`,
    { class: [state && "active", view.clocks && "timed"].filter(Boolean).join(" ") },
    h("b", {}, name),
    h("span", {}, notes.filter(Boolean).join(" · ")),
    view.clocks && clock(view.clocks[side]),
  );
}

function clock(/** @type {ClockView} */ { left, isRunning }) {
  const states = [isRunning && "running", left < LOW_MILLISECONDS && "low"].filter(Boolean);
  return h("time.clock", { role: "timer", class: states.join(" ") }, clockFace(left));
}

/** The caption says the same, so a screen reader is spared it. */
function ending(/** @type {NonNullable<BoardView["ending"]>} */ { words, result }) {
  return h(`p.ending.${result}`, { "aria-hidden": true }, unbroken(words));
}

/** For a learner: the way that the seeds go, and whose each store is. */
function guides(
  /** @type {import("./shapes.js").Hollow[]} */ hollows,
  /** @type {number} */ middle,
) {
  return hollows.map(({ x, y }, place) => {
    const props = { "aria-hidden": true, "--x": x };
    if (place < PITS) return h(`span.arrow.${y > middle ? "near" : "far"}`, props, icon("arrow"));
    const name = place === PITS ? t("Your store") : storeName(1);
    return h("span.store-name", { ...props, "--y": y, "--w": hollows[place].width }, name);
  });
}
