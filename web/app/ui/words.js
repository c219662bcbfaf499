// The core's answers, in words.

import { isKnown } from "../state/tree.js";
import { decimal, fromCore, t } from "./language.js";

/** The tags that name the players. */
export const SIDE_TAGS = ["South", "North"];
export const SIDES = [t("South"), t("North")];
export const YOU = t("You");
/** What is carved beside each pit. */
export const PIT_LABELS = [..."ABCDEFabcdef"];

const SOURCES = {
  search: t("Estimated by a search"),
  book: t("From the opening book"),
  tables: t("From the endgame tables"),
  proof: t("From a proof"),
};

export const RESULTS = { win: t("Win"), draw: t("Draw"), loss: t("Loss") };
const PROVEN = { win: t("a proven win"), draw: t("a proven draw"), loss: t("a proven loss") };

export const JUDGEMENTS = {
  inaccuracy: t("an inaccuracy"),
  mistake: t("a mistake"),
  blunder: t("a blunder"),
};

/** @type {Record<string, string>} */
export const THEMES = {
  capture: t("Capture"),
  threat: t("Threat"),
  starving: t("Starving"),
  "large-pit": t("Large pit"),
  "grand-slam": t("Grand slam"),
  tempo: t("Tempo"),
};

export function seedCount(/** @type {number} */ n) {
  return t("{n} {n|seed|seeds}", { n });
}

export function moveCount(/** @type {number} */ n) {
  return t("{n} {n|move|moves}", { n });
}

export function accuracyOf(/** @type {number} */ share) {
  return t("{n}% accurate", { n: Math.round(100 * share) });
}

export function storeName(/** @type {number} */ side) {
  return t("{side}'s store", { side: SIDES[side] });
}

/** The names that the board gives are stored in English, so that a player is one in any language. */
export function shownName(/** @type {string} */ name) {
  const [, level] = /^Bonduc, level (\d+)$/.exec(name) ?? [];
  const [, number] = /^Player ([12])$/.exec(name) ?? [];
  if (level) return t("Bonduc, level {level}", { level });
  if (number) return t("Player {number}", { number });
  return name === "You" ? YOU : (SIDES[SIDE_TAGS.indexOf(name)] ?? name);
}

/** South's and North's. */
export function namesIn(/** @type {Map<string, string>} */ tags) {
  return SIDE_TAGS.map((side) => shownName((isKnown(tags.get(side)) && tags.get(side)) || side));
}

export function versus(/** @type {string[]} */ [south, north]) {
  return t("{south} v {north}", { south, north });
}

/** What a list calls a game: its players, or else its event, or else how it begins. */
export function gameTitle(/** @type {Tree["tags"]} */ pairs, /** @type {string} */ moves) {
  const tags = new Map(pairs.filter(([, value]) => isKnown(value)));
  if (SIDE_TAGS.some((side) => tags.has(side))) return versus(namesIn(tags));
  const opening = [...moves.slice(0, 10)].join(" ") + (moves.length > 10 ? " …" : "");
  return tags.get("Event") ?? (opening || t("A position"));
}

export function moveNumber(/** @type {Step} */ step) {
  return `${step.number}${step.side === 0 ? "." : "…"}`;
}

export function moveName(/** @type {Step} */ step) {
  return `${moveNumber(step)} ${step.move}`;
}

/** What a move did. */
export function played(/** @type {Step} */ { move, captured: n, slam, side }, who = SIDES[side]) {
  const values = { who, move, n };
  const words =
    who === YOU
      ? [t("You played {move}.", values), t("You played {move} and captured {n}.", values)]
      : [t("{who} played {move}.", values), t("{who} played {move} and captured {n}.", values)];
  return sentences(words[n > 0 ? 1 : 0], fromCore(slam));
}

export function sentences(/** @type {unknown[]} */ ...parts) {
  return parts.filter(Boolean).join(" ");
}

/** What a move would do. */
export function foreseen(/** @type {Step} */ { move, sown, captured, slam }) {
  const values = {
    move,
    seeds: seedCount(sown.length),
    pit: PIT_LABELS[sown[sown.length - 1]],
    n: captured,
  };
  if (slam) return sentences(t("{move} sows {seeds}, ends in {pit}.", values), fromCore(slam));
  return captured
    ? t("{move} sows {seeds}, ends in {pit} and captures {n}.", values)
    : t("{move} sows {seeds}, ends in {pit} and captures nothing.", values);
}

/** Why a move is good: what it does at once, or else the best that can be said for it. */
export function advice(/** @type {Hint} */ { move, purpose }) {
  const { is_forced, wins, captures, saves, threatens, avoids, gains } = purpose;
  const seeds = (/** @type {number} */ n) => ({ seeds: seedCount(n) });
  const deeds = [
    captures > 0 && t("It captures {seeds}.", seeds(captures)),
    saves > 0 && t("It saves {seeds} from capture.", seeds(saves)),
    threatens > 0 && t("It threatens to capture {seeds}.", seeds(threatens)),
  ].filter(Boolean);
  const reasons = [
    wins && t("It wins the game."),
    is_forced && t("It is the only move."),
    sentences(...deeds.slice(0, 2)),
    avoids > 0 && t("Any other move gives away {seeds} or more.", seeds(avoids)),
    gains > 0 && t("It should gain {seeds} in the next few moves.", seeds(gains)),
    t("It captures nothing yet, but leaves you the best chances."),
  ];
  return sentences(t("Try {move}.", { move }), reasons.find(Boolean));
}

export function scoreOf(/** @type {number[]} */ seeds) {
  return seeds.map((count) => decimal(count)).join("–");
}

export function outcome(/** @type {End} */ { winner, stores, is_forfeit }, names = SIDES) {
  if (winner === null) return t("A draw, {score}.", { score: scoreOf(stores) });
  const values = { who: names[winner], score: scoreOf([stores[winner], stores[1 - winner]]) };
  if (values.who === YOU) return is_forfeit ? t("You win.") : t("You win {score}.", values);
  return is_forfeit ? t("{who} wins.", values) : t("{who} wins {score}.", values);
}

export function signed(/** @type {number} */ lead, /** @type {0 | 1} */ digits = 0) {
  const size = Number(Math.abs(lead).toFixed(digits));
  return (size === 0 ? "" : lead > 0 ? "+" : "−") + decimal(size, digits);
}

/** A move's value at its shortest: the score if it ends the game, and else the lead. */
export function figure(/** @type {Valued} */ { score, lead, certainty, proven_result: result }) {
  if (score) return scoreOf(score);
  if (certainty === "exact") return signed(lead);
  const results = { win: t("Win#pit"), draw: t("Draw#pit"), loss: t("Loss#pit") };
  return result ? results[result] : signed(lead, 1);
}

/** How far a value can be trusted. */
export function trust(/** @type {Valued} */ { proven_result, source }) {
  if (proven_result) return { word: t("Proven"), icon: "check" };
  return source === "book"
    ? { word: t("Book"), icon: "book" }
    : { word: t("Estimate"), icon: "estimate" };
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
  const [win, draw, loss] = percents(valued);
  if (score) return t("ends the game {score}", { score: figure(valued) });
  const lead = (!result || certainty === "exact") && t("{lead} seeds", { lead: figure(valued) });
  const odds = t("win {win}%, draw {draw}%, loss {loss}%", { win, draw, loss });
  return `${[lead, result ? PROVEN[result] : odds].filter(Boolean).join(", ")}. ${SOURCES[source]}`;
}

/** Minutes and seconds, as a clock shows them. */
export function clockFace(/** @type {number} */ milliseconds) {
  const seconds = Math.ceil(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Names a colour in the style sheet. */
export function tone(/** @type {Valued} */ { best, judgement }) {
  return best ? "best" : (judgement ?? "good");
}
