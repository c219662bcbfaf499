// The core's answers, in words.

import { PIT_LABELS, SIDES } from "../board/board.js";

const SOURCES = {
  search: "Estimated by a search",
  book: "From the opening book",
  tables: "From the endgame tables",
  proof: "From a proof",
};

export function plural(/** @type {number} */ count, /** @type {string} */ one, many = `${one}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function capital(/** @type {string} */ text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function moveNumber(/** @type {Step} */ step) {
  return `${step.number}${step.side === 0 ? "." : "…"}`;
}

export function moveName(/** @type {Step} */ step) {
  return `${moveNumber(step)} ${step.move}`;
}

/** What a move did. */
export function played(/** @type {Step} */ step, who = SIDES[step.side]) {
  const capture = step.captured > 0 ? ` and captured ${step.captured}` : "";
  return `${who} played ${step.move}${capture}. ${step.slam ?? ""}`.trim();
}

/** What a move would do. */
export function foreseen(/** @type {Step} */ { move, sown, captured, slam }) {
  const landing = `${move} sows ${plural(sown.length, "seed")}, ends in ${PIT_LABELS[sown[sown.length - 1]]}`;
  return slam ? `${landing}. ${slam}` : `${landing} and captures ${captured || "nothing"}.`;
}

export function outcome(/** @type {End} */ { winner, stores, isResigned }, names = SIDES) {
  if (winner === null) return `A draw, ${stores.join("–")}.`;
  const score = isResigned ? "" : ` ${stores[winner]}–${stores[1 - winner]}`;
  return `${names[winner]} ${names[winner] === "You" ? "win" : "wins"}${score}.`;
}

/** A move's value at its shortest: the score if it ends the game, and else the lead. */
export function figure(/** @type {Valued} */ { score, lead, exact, result }) {
  if (score) return score.join("–");
  if (result && !exact) return capital(result);
  const seeds = Math.abs(lead).toFixed(exact ? 0 : 1);
  return Number(seeds) === 0 ? seeds : `${lead > 0 ? "+" : "−"}${seeds}`;
}

/** How far a value can be trusted. */
export function trust(/** @type {Valued} */ { result, source }) {
  if (result) return { word: "Proven", icon: "check" };
  return source === "book"
    ? { word: "Book", icon: "book" }
    : { word: "Estimate", icon: "estimate" };
}

/** All that is known of a move's value. */
export function worth(/** @type {Valued} */ valued) {
  const { score, result, exact, chances, source } = valued;
  if (score) return `ends the game ${figure(valued)}`;
  const lead = result && !exact ? "" : `${figure(valued)} seeds, `;
  const odds = `win ${chances[0]}%, draw ${chances[1]}%, loss ${chances[2]}%`;
  return `${lead}${result ? `a proven ${result}` : odds}. ${SOURCES[source]}`;
}

/** Names a colour in the style sheet. */
export function tone(/** @type {Valued} */ { best, judgement }) {
  return best ? "best" : (judgement ?? "good");
}
