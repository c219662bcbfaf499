// Runs one screen at a time on the stage, with the keyboard, dialogs and notices.

import { ROW } from "../board/shapes.js";
import { Refusal } from "../core/core.js";
import { h, mount, patch } from "./dom.js";
import { icon } from "./icons.js";
import { InputGuard } from "./input.js";
import { capital, t } from "./language.js";
import { actions, button, unbroken } from "./parts.js";
import { Stage } from "./stage.js";

const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");
const NOTICE_MILLISECONDS = 9000;

/** @typedef {{words: string, control?: Control}} Notice */

export class Shell {
  /** Milliseconds for each seed that is sown. */
  pace = 170;
  /** Called after each drawing. */
  onDrawn = () => {};
  /** @type {Activity | undefined} */
  #activity;
  /** @type {View | undefined} */
  #view;
  /** @type {{title: string, body: () => Content} | undefined} */
  #dialog;
  /** @type {Notice | undefined} */
  #notice;
  /** Shown while there is no other notice. @type {Notice | undefined} */
  #warning;
  #isDue = false;
  #entries = 0;
  #dialogElement = /** @type {HTMLDialogElement} */ (
    mount(document.body, h("dialog", { "aria-labelledby": "dialog-title" }))
  );
  #noticeElement;
  #stage;
  #guard;

  constructor(/** @type {HTMLElement} */ main) {
    const pick = (/** @type {number} */ place) => this.#pick(place);
    this.#stage = new Stage(main, { redraw: () => this.redraw(), pick });
    this.#noticeElement = mount(main, h("div.notices", { role: "alert" }));
    this.#guard = new InputGuard(this.#stage.parts, () => this.#view?.board.scene);
    // "close" comes a moment after Escape, and a drawing in between would open the dialog again.
    this.#dialogElement.addEventListener("cancel", ({ target }) => {
      if (target === this.#dialogElement) this.closeDialog();
    });
    this.#dialogElement.addEventListener(
      "close",
      () => this.#dialogElement.open || this.closeDialog(),
    );
    addEventListener("keydown", (event) => this.#press(event));
    // These come after the handlers of the elements, which therefore need not ask to be drawn.
    for (const type of ["click", "input", "change"]) addEventListener(type, () => this.redraw());
    addEventListener("unhandledrejection", (event) => {
      const { reason } = event;
      if (reason instanceof Refusal || reason?.name === "AbortError") event.preventDefault();
      if (reason?.name !== "AbortError") this.notify(reason?.message ?? String(reason));
    });
  }

  /** Shows a screen, and says whether it did: another may be entered before this one is ready. */
  async enter(/** @type {Activity} */ activity, params = new URLSearchParams()) {
    const entry = ++this.#entries;
    this.#activity?.leave?.();
    this.#activity = undefined;
    this.closeDialog();
    await this.hold(activity.enter(params));
    if (entry !== this.#entries) return false;
    this.#activity = activity;
    this.redraw();
    return true;
  }

  /**
   * Takes no input until some short work has settled, and then draws what came of it.
   * @template T
   * @param {Promise<T>} work
   */
  hold(work) {
    return this.#guard.hold(work).finally(() => this.redraw());
  }

  redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      this.#draw();
    });
  }

  sowingTime(/** @type {Step} */ step) {
    return this.#stage.board.sowingTime(step);
  }

  /** Resolves when the board shows the latest move, and its seeds have come to rest. */
  async settled() {
    this.redraw();
    await Promise.resolve();
    await this.#stage.board.settled;
  }

  /** @type {(words: string, undo?: () => void) => void} */
  notify = (words, undo) =>
    this.offer(words, undo && { label: t("Undo"), icon: "undo", run: undo });

  /** A notice with something to do about it. @type {(words: string, control?: Control) => void} */
  offer = (words, control) => {
    const notice = { words: capital(words), control };
    this.#notice = notice;
    setTimeout(
      () => {
        if (this.#notice === notice && !this.#dialog) this.#dismiss();
      },
      NOTICE_MILLISECONDS + 40 * words.length,
    );
    this.redraw();
  };

  /** A notice that stays until it is dismissed. */
  warn(/** @type {string} */ words, /** @type {Control} */ control) {
    this.#warning = { words, control };
    this.redraw();
  }

  /** @type {(title: string, body: () => Content) => void} */
  openDialog = (title, body) => {
    this.#dialog = { title, body };
    this.#dismiss();
  };

  closeDialog() {
    if (this.#dialog) this.#dismiss();
    this.#dialog = undefined;
  }

  /** @type {(question: string, words: string, ...choices: Control[]) => void} */
  confirm = (question, words, ...choices) => {
    const no = { label: t("Play on"), icon: "play", run: () => this.closeDialog() };
    this.openDialog(question, () => [
      h("p", {}, unbroken(words)),
      h(
        "div.actions",
        {},
        choices.map((yes) => button(this.#closing(yes), "primary")),
        button(no),
      ),
    ]);
  };

  openMenu(/** @type {string} */ title, /** @type {Control[]} */ items) {
    this.openDialog(title, () => h("div.menu", {}, actions(items.map(this.#closing))));
  }

  /** The same control, which first closes the dialog. @type {(control: Control) => Control} */
  #closing = (control) => ({
    ...control,
    run: () => {
      this.closeDialog();
      return control.run();
    },
  });

  showKey() {
    this.openDialog(t("Key to the board"), key);
  }

  #pick(/** @type {number} */ place) {
    return this.#view?.isBusy ? undefined : this.#view?.pick(place);
  }

  #dismiss() {
    this.#notice = undefined;
    this.redraw();
  }

  #draw() {
    if (this.#activity) {
      this.#view = this.#activity.view();
      this.#stage.board.pace = REDUCED_MOTION.matches ? 0 : this.pace;
      this.#stage.show(this.#view);
    }
    const dialog = this.#dialog;
    const notice = this.#drawNotice();
    patch(this.#noticeElement, !dialog && notice);
    const close = button({
      label: t("Close"),
      icon: "close",
      bare: true,
      run: () => this.closeDialog(),
    });
    patch(
      this.#dialogElement,
      dialog && [
        h("div.title", {}, h("h2", { id: "dialog-title" }, dialog.title), close),
        h("div", { role: "alert" }, notice),
        h("div.body", { key: dialog.title, tabindex: 0 }, dialog.body()),
      ],
    );
    if (dialog && !this.#dialogElement.open) this.#dialogElement.showModal();
    if (!dialog) this.#dialogElement.close();
    if (this.#activity) this.onDrawn();
  }

  #drawNotice() {
    const notice = this.#notice ?? this.#warning;
    if (!notice) return null;
    const { words, control } = notice;
    const dismiss = () => {
      if (notice === this.#warning) this.#warning = undefined;
      this.#dismiss();
    };
    const run = () => {
      dismiss();
      return control?.run();
    };
    return h(
      "div.notice",
      {},
      h("p", {}, words),
      control && button({ ...control, run }),
      button({ label: t("Dismiss"), icon: "close", bare: true, run: dismiss }),
    );
  }

  #press(/** @type {KeyboardEvent} */ event) {
    const view = this.#view;
    const isTyping =
      event.target instanceof Element && event.target.matches("input, textarea, select");
    if (!view || this.#dialog || this.#guard.isHeld || isTyping || event.altKey) return;
    /** @type {Record<string, () => unknown>} */
    const keys = { "?": () => this.showKey(), ...view.keys };
    for (let pit = 0; pit < ROW; pit++) {
      const place = view.board.scene.mover * ROW + pit;
      keys[pit + 1] = () => event.repeat || this.#stage.board.skipSowing() || this.#pick(place);
    }
    const chord = `Control+${event.shiftKey ? "Shift+" : ""}${event.key.toLowerCase()}`;
    const name = event.ctrlKey || event.metaKey ? chord : event.key;
    if (!Object.hasOwn(keys, name)) return;
    event.preventDefault();
    keys[name]();
    this.redraw();
  }
}

const RINGS = [
  ["origin", t("The last move was sown from here")],
  ["hinted", t("The suggested move, or the next one of a line")],
  ["landing", t("Where the last seed would fall. Point at a pit, or hold it, to see")],
  ["taken", t("What would be captured")],
];

/** @type {Record<string, string>} */
const RING_NAMES = {
  origin: t("A dotted ring"),
  hinted: t("A green ring"),
  landing: t("A gold ring"),
  taken: t("A red ring"),
};
/** @type {Record<string, string>} */
const VALUE_NAMES = { estimate: t("Estimate"), book: t("Book"), check: t("Proven") };

const VALUES = [
  ["estimate", t("An estimate by the engine's search")],
  ["book", t("From the opening book: deeper, but still an estimate")],
  ["check", t("Proven, by the endgame tables or to the end of the game")],
];

const TONES = [
  ["best", t("Best")],
  ["good", t("Good")],
  ["inaccuracy", `?! ${t("Inaccuracy")}`],
  ["mistake", `? ${t("Mistake")}`],
  ["blunder", `?? ${t("Blunder")}`],
];

const KEYS = [
  [t("1 to 6"), t("Sow that pit of the side to move")],
  ["← →", t("One move back or forward")],
  [t("Home End"), t("To the start or the end")],
  ["↑ ↓", t("Another variation of this move")],
  [t("Escape"), t("From a variation back to the game")],
  ["m M", t("The next or the last mistake")],
  ["b", t("The better line")],
  [t("Ctrl Z"), t("Undo. With Shift, redo")],
  ["f", t("Turn the board round")],
  ["?", t("This key")],
];

/** What the marks on the board mean, and the keys that work it. */
function key() {
  const list = (/** @type {string[][]} */ rows, /** @type {(sign: string) => Content} */ draw) =>
    h(
      "dl.key",
      {},
      rows.map(([sign, words]) => [h("dt", {}, draw(sign)), h("dd", {}, words)]),
    );
  return [
    h("h3", {}, t("Rings")),
    list(RINGS, (ring) => h(`span.ring.${ring}`, { role: "img", "aria-label": RING_NAMES[ring] })),
    h("h3", {}, t("Values")),
    h(
      "p",
      {},
      t(
        "A pit's value is the seeds by which its owner can expect to finish ahead after sowing it. That counts play past 25, so it can differ from the score at which the game stops. A move that ends the game shows the score. Moves are ranked by their chances, in percent.",
      ),
    ),
    list(VALUES, (name) => h("span", { role: "img", "aria-label": VALUE_NAMES[name] }, icon(name))),
    h(
      "p.tones",
      {},
      TONES.map(([tone, words]) => h(`span.chip.${tone}`, {}, words)),
    ),
    h("h3", {}, t("Keys")),
    list(KEYS, (keys) => h("kbd", {}, keys)),
  ];
}
