// The form for the terms of a new game.

import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { menu, RULES, segments, textField } from "../ui/parts.js";
import { sentences, shownName, SIDES } from "../ui/words.js";

const LEVEL_NAMES = { 0: t("the easiest"), 10: t("full strength") };

const RULE_NOTES = {
  abapa: t("The tournament rules. A move that would take all the opponent's seeds takes none."),
  awari: t(
    "The rules of the research papers. You may leave the opponent no seeds only if every move does.",
  ),
};

/** Minutes, and seconds a move. Sites play 3+2, and tournaments 15+5. */
const CLOCKS = [
  [3, 2],
  [5, 3],
  [10, 5],
  [15, 5],
];

/** It changes `terms` as the user chooses. @type {(terms: Terms, usualLevel: number | null, levels: About["levels"], isFromPosition: boolean) => Content} */
export function termsForm(terms, usualLevel, levels, isFromPosition) {
  const set = (/** @type {Partial<Terms>} */ changes) => Object.assign(terms, changes);
  /** @type {[number, string][]} */
  const strengths = levels.map(({ level, elo }) => {
    const notes = [Reflect.get(LEVEL_NAMES, level), elo !== null && `Elo ${elo}`].filter(Boolean);
    return [level, [t("Level {level}", { level }), ...notes].join(" · ")];
  });
  return [
    segments(
      t("Opponent"),
      [
        [true, "Bonduc"],
        [false, t("A friend here")],
      ],
      terms.level !== null,
      (isEngine) => set({ level: isEngine ? usualLevel : null }),
    ),
    terms.level !== null && menu(t("Strength"), strengths, terms.level, (level) => set({ level })),
    nameFields(terms),
    clockChoice(terms),
    !isFromPosition &&
      segments(
        t("Length"),
        [
          [false, t("One game")],
          [true, t("Best of five")],
        ],
        terms.isBestOfFive,
        (isBestOfFive) => set({ isBestOfFive }),
      ),
    terms.isBestOfFive
      ? h(
          "p.quiet",
          {},
          t("The first to three wins. Lots decide who starts, and then you take turns."),
        )
      : terms.level !== null &&
        segments(
          t("Your side"),
          [
            [0, SIDES[0]],
            [null, t("By lot")],
            [1, SIDES[1]],
          ],
          terms.side,
          (side) => set({ side: /** @type {Side | null} */ (side) }),
        ),
    !isFromPosition && segments(t("Rules"), RULES, terms.rules, (rules) => set({ rules })),
    !isFromPosition && h("p.quiet", {}, sentences(RULE_NOTES[terms.rules], t("South starts."))),
  ];
}

function nameFields(/** @type {Terms} */ terms) {
  const labels = terms.level === null ? ["Player 1", "Player 2"].map(shownName) : [t("Your name")];
  const name = (/** @type {string} */ label, /** @type {number} */ player) => {
    const set = (/** @type {string} */ text) => {
      terms.names = [0, 1].map((at) => (at === player ? text : (terms.names?.[at] ?? "")));
    };
    return textField(label, terms.names?.[player] ?? "", set, "input", { maxlength: 40 });
  };
  return h("div.names", {}, labels.map(name));
}

function clockChoice(/** @type {Terms} */ terms) {
  /** @type {[number, string][]} */
  const options = CLOCKS.map(([minutes, increment], index) => [index, `${minutes}+${increment}`]);
  const chosen = CLOCKS.findIndex(([minutes]) => 60 * minutes === terms.clock?.time);
  return segments(
    t("Clock: minutes + seconds a move"),
    [[-1, t("None#clock")], ...options],
    chosen,
    (index) => {
      const [minutes, increment] = CLOCKS[index] ?? [];
      terms.clock = minutes ? { time: 60 * minutes, increment } : undefined;
    },
  );
}
