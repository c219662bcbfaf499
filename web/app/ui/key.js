// What the marks on the board mean, and the keys that work it.

import { h } from "./dom.js";
import { icon } from "./icons.js";

const RINGS = [
  ["origin", "The last move was sown from here"],
  ["hinted", "The suggested move, or the next one of a line"],
  ["landing", "Where the last seed would fall. Point at a pit, or hold it, to see"],
  ["taken", "What would be captured"],
];

const VALUES = [
  ["estimate", "An estimate by the engine's search"],
  ["book", "From the opening book: deeper, but still an estimate"],
  ["check", "Proven, by the endgame tables or to the end of the game"],
];

const TONES = [
  ["best", "Best"],
  ["good", "Good"],
  ["inaccuracy", "?! Inaccuracy"],
  ["mistake", "? Mistake"],
  ["blunder", "?? Blunder"],
];

const KEYS = [
  ["1 to 6", "Sow that pit of the side to move"],
  ["← →", "One move back or forward"],
  ["Home End", "To the start or the end"],
  ["↑ ↓", "Another variation of this move"],
  ["Escape", "From a variation back to the game"],
  ["m M", "The next or the last mistake"],
  ["b", "The better line"],
  ["Ctrl Z", "Undo. With Shift, redo"],
  ["f", "Turn the board round"],
  ["?", "This key"],
];

export function key() {
  const list = (/** @type {string[][]} */ rows, /** @type {(sign: string) => Content} */ draw) =>
    h(
      "dl.key",
      {},
      rows.map(([sign, words]) => [h("dt", {}, draw(sign)), h("dd", {}, words)]),
    );
  return [
    h("h3", {}, "Rings"),
    list(RINGS, (ring) =>
      h(`span.ring.${ring}`, { role: "img", "aria-label": `The ${ring} ring` }),
    ),
    h("h3", {}, "Values"),
    h(
      "p",
      {},
      "A pit's value is the seeds by which its owner can expect to finish ahead after sowing it. ",
      "That counts play past 25, so it can differ from the score at which the game stops. ",
      "A move that ends the game shows the score. Moves are ranked by their chances, in percent.",
    ),
    list(VALUES, (name) => h("span", { role: "img", "aria-label": name }, icon(name))),
    h(
      "p.tones",
      {},
      TONES.map(([tone, words]) => h(`span.chip.${tone}`, {}, words)),
    ),
    h("h3", {}, "Keys"),
    list(KEYS, (keys) => h("kbd", {}, keys)),
  ];
}
