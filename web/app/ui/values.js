// The values of moves: beside their pits, and in a list with their lines.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./language.js";
import { figure, percents, SIDES, tone, trust, worth } from "./words.js";

/** @returns {Badge[]} */
export function badges(/** @type {Valued[]} */ moves = []) {
  return moves.map((valued) => ({
    place: valued.from,
    text: figure(valued),
    words: valued.best ? `${t("best move")}, ${worth(valued)}` : worth(valued),
    tone: tone(valued),
    icon: icon(trust(valued).icon),
  }));
}

function chancesBar(/** @type {Valued} */ valued) {
  const chances = percents(valued);
  const part = (/** @type {string} */ result, /** @type {number} */ index) =>
    h(`i.${result}`, { "--share": chances[index] });
  return h(
    "span.chances",
    {},
    h("span", {}, chances.join(" · ")),
    h("span.bar", {}, ["win", "draw", "loss"].map(part)),
  );
}

/**
 * @param {Valued[]} moves
 * @param {Side} side whose moves they are
 * @param {{play: (valued: Valued) => unknown, follow: (valued: Valued) => unknown, note?: (valued: Valued) => string}} on
 */
export function valueList(moves, side, { play, follow, note }) {
  const row = (/** @type {Valued} */ valued) => {
    const { move, line, positions } = valued;
    const remark =
      note?.(valued) ?? (positions ? t("{n} {n|position|positions}", { n: positions }) : "");
    const rest = [...line].slice(1, 24).join(" ");
    return h(
      "li",
      {},
      h(
        "button.value",
        { title: worth(valued), "data-name": move, onclick: () => play(valued) },
        h("b.letter", { class: tone(valued) }, move),
        h("span.figure", {}, h("b", {}, figure(valued)), h("small", {}, trust(valued).word)),
        chancesBar(valued),
      ),
      h(
        "button.line",
        {
          title: t("Play through the line of {move}", { move }),
          "data-name": move,
          onclick: () => follow(valued),
        },
        remark && h("small", {}, remark),
        h("span", {}, rest || (valued.score ? t("Ends the game") : "…")),
      ),
    );
  };
  const heads = [t("For {side}", { side: SIDES[side] }), t("Win · draw · loss"), t("Then")].map(
    (head) => h("span", {}, head),
  );
  return h("div.values", {}, h("p.heads", {}, heads), h("ol", {}, moves.map(row)));
}
