// Drops the presses that the player can't have meant, before any screen hears of them.

/** Not every browser counts a finger's taps, as it does a mouse's clicks. */
const DOUBLE_TAP = { milliseconds: 350, pixels: 24 };
const PRESSABLE = "button, a, label.button";

export class InputGuard {
  #holds = 0;
  /** The press that is under way, and what it would have done when it began. @type {{meaning: unknown[], isTouch: boolean} | undefined} */
  #press;
  /** @type {{event: MouseEvent, name: string} | undefined} */
  #lastClick;
  #parts;
  #position;

  /**
   * @param {HTMLElement[]} parts those that a hold shuts
   * @param {() => unknown} position what is on the board
   */
  constructor(parts, position) {
    this.#parts = parts;
    this.#position = position;
    addEventListener("pointerdown", (event) => this.#begin(event), { capture: true });
    addEventListener("click", (event) => this.#finish(event), { capture: true });
  }

  get isHeld() {
    return this.#holds > 0;
  }

  /**
   * Takes no input until some work has settled, since the screen is about to change.
   * @template T
   * @param {Promise<T>} work
   */
  async hold(work) {
    this.#count(1);
    try {
      return await work;
    } finally {
      this.#count(-1);
    }
  }

  #count(/** @type {number} */ change) {
    this.#holds += change;
    // `inert` would also take the keyboard's focus away.
    for (const { style } of this.#parts) style.pointerEvents = this.isHeld ? "none" : "";
  }

  #begin(/** @type {PointerEvent} */ event) {
    const target = pressed(event);
    const isTouch = event.pointerType === "touch";
    this.#press = target && { meaning: this.#meaning(target), isTouch };
  }

  #finish(/** @type {MouseEvent} */ event) {
    const [target, press, last] = [pressed(event), this.#press, this.#lastClick];
    const isByPointer = event.detail > 0;
    if (isByPointer) {
      this.#lastClick = { event, name: target ? nameOf(target) : "" };
      this.#press = undefined;
    }
    if (!target) return;
    const isShut = this.isHeld && this.#parts.some((part) => part.contains(target));
    const isSecond = event.detail > 1 || (press?.isTouch && last && isClose(last.event, event));
    const mayRepeat = target.hasAttribute("data-repeats") && nameOf(target) === last?.name;
    const hasChanged = press && this.#meaning(target).some((it, at) => it !== press.meaning[at]);
    if (isShut || (isByPointer && (hasChanged || (isSecond && !mayRepeat)))) {
      event.preventDefault();
      event.stopPropagation();
    }
  }

  /** A drawing may give an element another job, and a pit's depends on the position. */
  #meaning(/** @type {HTMLElement} */ target) {
    const isMove = target.matches(".hollow:not([data-repeats]), .value");
    return [nameOf(target), isMove && this.#position()];
  }
}

function pressed(/** @type {Event} */ { target }) {
  const element = target instanceof Element && target.closest(PRESSABLE);
  return element instanceof HTMLElement ? element : undefined;
}

/** `data-name` is for elements whose words change while their job stays the same. */
function nameOf(/** @type {HTMLElement} */ element) {
  return element.dataset.name ?? element.getAttribute("aria-label") ?? element.textContent ?? "";
}

function isClose(/** @type {MouseEvent} */ first, /** @type {MouseEvent} */ second) {
  const distance = Math.hypot(second.clientX - first.clientX, second.clientY - first.clientY);
  return (
    second.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds && distance < DOUBLE_TAP.pixels
  );
}
