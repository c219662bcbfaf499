// The core's answers, in words.

export const SIDES = ["South", "North"];
/** What is carved beside each pit. */
export const PIT_LABELS = [..."ABCDEFabcdef"];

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

/** A date and a time, as the user's country writes them. */
export function moment(/** @type {number} */ time) {
  return new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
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

export function outcome(/** @type {End} */ { winner, stores, is_resigned }, names = SIDES) {
  if (winner === null) return `A draw, ${stores.join("–")}.`;
  const score = is_resigned ? "" : ` ${stores[winner]}–${stores[1 - winner]}`;
  return `${names[winner]} ${names[winner] === "You" ? "win" : "wins"}${score}.`;
}

/** A move's value at its shortest: the score if it ends the game, and else the lead. */
export function figure(/** @type {Valued} */ { score, lead, certainty, proven_result: result }) {
  const exact = certainty === "exact";
  if (score) return score.join("–");
  if (result && !exact) return capital(result);
  const seeds = Math.abs(lead).toFixed(exact ? 0 : 1);
  return Number(seeds) === 0 ? seeds : `${lead > 0 ? "+" : "−"}${seeds}`;
}

/** How far a value can be trusted. */
export function trust(/** @type {Valued} */ { proven_result, source }) {
  if (proven_result) return { word: "Proven", icon: "check" };
  return source === "book"
    ? { word: "Book", icon: "book" }
    : { word: "Estimate", icon: "estimate" };
}

/** Win, draw and loss in whole percents that add up to 100. Only a certainty shows as 100. */
export function percents(/** @type {Valued} */ { win, draw, loss }) {
  const thousandths = [win, draw, loss].map((chance) => Math.round(1000 * chance));
  const whole = thousandths.map((chance) => Math.floor(chance / 10));
  const rest = thousandths.map((chance) => (chance >= 990 ? -1 : chance % 10));
  const missing = 100 - whole[0] - whole[1] - whole[2];
  const roundedUp = [0, 1, 2].sort((a, b) => rest[b] - rest[a]).slice(0, missing);
  return whole.map((percent, index) => percent + Number(roundedUp.includes(index)));
}

/** All that is known of a move's value. */
export function worth(/** @type {Valued} */ valued) {
  const { score, proven_result: result, certainty, source } = valued;
  const chances = percents(valued);
  if (score) return `ends the game ${figure(valued)}`;
  const lead = result && certainty !== "exact" ? "" : `${figure(valued)} seeds, `;
  const odds = `win ${chances[0]}%, draw ${chances[1]}%, loss ${chances[2]}%`;
  return `${lead}${result ? `a proven ${result}` : odds}. ${SOURCES[source]}`;
}

/** Names a colour in the style sheet. */
export function tone(/** @type {Valued} */ { best, judgement }) {
  return best ? "best" : (judgement ?? "good");
}
