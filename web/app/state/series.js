// Who plays whom, and the score of a best of five.

/**
 * @typedef {object} Terms
 * @property {number | null} level the engine's, or null for two people
 * @property {Side | null} side the first player's, or null to draw lots
 * @property {Rules} rules
 * @property {boolean} isBestOfFive
 */

/**
 * @typedef {object} Series
 * @property {Terms} terms
 * @property {number} seed for the lots and the engine's choices
 * @property {(0 | 1 | null)[]} winners of the earlier games: the first player, the second or neither
 */

const WINS_NEEDED = 3;

/** @type {Terms} */
export const USUAL_TERMS = { level: 3, side: 0, rules: "abapa", isBestOfFive: false };

/** @returns {Series} */
export function newSeries(/** @type {Terms} */ terms, seed = 0) {
  return { terms, seed: seed || crypto.getRandomValues(new Uint32Array(1))[0] >>> 2, winners: [] };
}

/** The first player's side in the present game. In a series the start goes by lot, then by turns. */
export function firstPlayersSide(/** @type {Series} */ { terms, seed, winners }) {
  const opening = terms.isBestOfFive || terms.side === null ? seed : terms.side;
  return /** @type {Side} */ ((opening + winners.length) % 2);
}

/** The series with the present game counted. @returns {Series} */
export function after(/** @type {Series} */ series, /** @type {End} */ { winner }) {
  const player = winner === null ? null : winner === firstPlayersSide(series) ? 0 : 1;
  return { ...series, winners: [...series.winners, player] };
}

/** Each player's wins. Draws don't count. */
export function wins(/** @type {Series} */ { winners }) {
  return [0, 1].map((player) => winners.filter((winner) => winner === player).length);
}

/** The player who has won the series, or -1. */
export function champion(/** @type {Series} */ series) {
  return wins(series).indexOf(WINS_NEEDED);
}

/** The first player's name and the second's. */
export function playerNames(/** @type {Terms} */ { level }) {
  return level === null ? ["Player 1", "Player 2"] : ["You", `Bonduc, level ${level}`];
}
