// What every screen is made of: the board, a caption, the controls, and cards of detail.

import { Board } from "../board/board.js";
import { h, mount, patch } from "./dom.js";
import { t } from "./language.js";
import { button, unbroken } from "./parts.js";
import { foreseen } from "./words.js";

/** These match the style sheet. An upright tablet has room under the board for all the cards. */
const COMPACT = matchMedia("(max-width: 899px), (max-height: 519px), (orientation: portrait)");
const TABLET = matchMedia("(min-width: 700px) and (min-height: 880px) and (orientation: portrait)");

export class Stage {
  /** The tab that was last chosen, for each set of tabs. @type {Map<string, string>} */
  #tabs = new Map();
  /** @type {Element | null} */
  #currentMove = null;
  /** Each card's last `reveal`. @type {Map<string, unknown>} */
  #revealed = new Map();
  #said = "";
  #main;
  #redraw;
  #caption;
  #controls;
  #below;
  #side;

  /**
   * @param {HTMLElement} main
   * @param {{redraw: () => void, pick: (place: number) => void}} listener
   */
  constructor(main, { redraw, pick }) {
    this.#main = main;
    this.#redraw = redraw;
    const table = mount(main, h("div.table"));
    this.board = new Board(mount(table, h("div.board-frame")), { onPick: pick, onPoint: redraw });
    this.#caption = mount(table, h("p.caption", { role: "status" }));
    this.#controls = mount(
      table,
      h("div.controls", { role: "group", "aria-label": t("Controls") }),
    );
    this.#side = mount(main, h("div.side"));
    this.#below = mount(main, h("div.below"));
    this.parts = [table, this.#side, this.#below];
    for (const size of [COMPACT, TABLET]) size.addEventListener("change", redraw);
  }

  show(/** @type {View} */ { board, caption, tone, controls, cards, isBusy }) {
    // A pit's preview must not cover news. It comes back when the pointer moves.
    if (caption !== this.#said) this.board.stopPointing();
    this.#said = caption;
    this.board.setTall(TABLET.matches && cards.length <= 2);
    this.board.show(board, isBusy);
    const { preview } = this.board;
    patch(this.#caption, h("span", {}, unbroken(preview ? foreseen(preview) : caption)));
    this.#caption.dataset.tone = (!preview && tone) || "";
    patch(
      this.#controls,
      controls.map((control) => button(control, control.leads ? "primary" : "")),
    );
    const isBelow = (/** @type {Card} */ { below }) => below && !COMPACT.matches;
    const beside = cards.filter((it) => !isBelow(it));
    patch(this.#side, COMPACT.matches && !TABLET.matches ? this.#tabbed(beside) : beside.map(card));
    this.#main.classList.toggle("has-below", cards.some(isBelow));
    patch(this.#below, cards.filter(isBelow).map(card));
    this.#revealCurrentMove();
  }

  #tabbed(/** @type {Card[]} */ cards) {
    const names = cards.map(({ name }) => name);
    for (const { name, reveal } of cards) {
      if (reveal !== this.#revealed.get(name)) this.#tabs.set(names.join(), name);
      this.#revealed.set(name, reveal);
    }
    const shown = cards.find(({ name }) => name === this.#tabs.get(names.join())) ?? cards[0];
    const tab = (/** @type {string} */ name) => {
      const onclick = () => {
        this.#tabs.set(names.join(), name);
        this.#redraw();
      };
      return h("button", { "aria-pressed": name === shown.name, onclick }, name);
    };
    const tabs = h("div.tabs", { role: "group", "aria-label": t("Panels") }, names.map(tab));
    return [cards.length > 1 && tabs, card(shown)];
  }

  /** It scrolls only if it must, so a list never moves from under the pointer. */
  #revealCurrentMove() {
    const move = this.#side.querySelector(".move[aria-current]");
    if (move === this.#currentMove) return;
    const hadFocus = document.activeElement?.matches(".move");
    this.#currentMove = move;
    const scroller = move?.closest(".body");
    if (!(move instanceof HTMLElement) || !scroller) return;
    if (hadFocus) move.focus({ preventScroll: true });
    const [inner, outer] = [move, scroller].map((element) => element.getBoundingClientRect());
    if (inner.bottom <= outer.top + 4 || inner.top >= outer.bottom - 4) {
      scroller.scrollTop += inner.top - outer.top - (outer.height - inner.height) / 2;
    }
  }
}

function card(/** @type {Card} */ { name, id, body, fills, foot }) {
  const kinds = [fills && "fills", foot && "has-foot"].filter(Boolean).join(" ");
  const props = { key: name, class: kinds, "aria-label": name, "data-card": id ?? name };
  return h(
    "section.card",
    props,
    h("h2", {}, name),
    h("div.body", { tabindex: 0 }, body),
    foot && h("div.foot", {}, foot),
  );
}
