// The dialog that sets the terms of a game.

/** @import { Terms } from "../state/series.js" */
/** @import { App } from "./app.js" */
import { h } from "../ui/dom.js";
import { actions, menu, RULES, segments } from "../ui/parts.js";

const LEVEL_NAMES = { 0: "the easiest", 10: "full strength" };

const RULE_NOTES = {
  abapa: "The tournament rules. A move that would take all the opponent's seeds takes none.",
  awari:
    "The rules of the research papers. You may leave the opponent no seeds only if every move does.",
};

/**
 * @param {App} app
 * @param {Terms} usual
 * @param {(terms: Terms) => unknown} start
 * @param {boolean} isFromPosition then the rules are the position's, and there is one game
 */
export async function askTerms({ core, shell }, usual, start, isFromPosition = false) {
  const { levels } = await core.ask("about", {});
  const terms = { ...usual };
  const set = (/** @type {Partial<Terms>} */ changes) => Object.assign(terms, changes);
  /** @type {[number, string][]} */
  const strengths = levels.map(({ level, elo }) => {
    const notes = [Reflect.get(LEVEL_NAMES, level), elo !== null && `Elo ${elo}`].filter(Boolean);
    return [level, [`Level ${level}`, ...notes].join(" · ")];
  });
  const run = () => {
    shell.closeDialog();
    return start(terms);
  };
  shell.openDialog(isFromPosition ? "Play on from here" : "New game", () => [
    segments(
      "Opponent",
      [
        [true, "Bonduc"],
        [false, "A friend here"],
      ],
      terms.level !== null,
      (isEngine) => set({ level: isEngine ? (usual.level ?? 3) : null }),
    ),
    terms.level !== null && menu("Strength", strengths, terms.level, (level) => set({ level })),
    !isFromPosition &&
      segments(
        "Length",
        [
          [false, "One game"],
          [true, "Best of five"],
        ],
        terms.isBestOfFive,
        (isBestOfFive) => set({ isBestOfFive }),
      ),
    terms.isBestOfFive
      ? h(
          "p.quiet",
          {},
          "The first to three wins. Lots decide who starts, and then you take turns.",
        )
      : terms.level !== null &&
        segments(
          "Your side",
          [
            [0, "South"],
            [null, "By lot"],
            [1, "North"],
          ],
          terms.side,
          (side) => set({ side: /** @type {Side | null} */ (side) }),
        ),
    !isFromPosition && segments("Rules", RULES, terms.rules, (rules) => set({ rules })),
    !isFromPosition && h("p.quiet", {}, RULE_NOTES[terms.rules], " South starts."),
    actions([{ label: "Start", icon: "play", run }], true),
  ]);
}
