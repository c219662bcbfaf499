// Turns what version 1 of the storage held into the present format.

import { firstLine } from "./tree.js";

const ALL_SEEDS = 48;
/** The leads that each result allows. @type {Record<string, number[]>} */
const BOUNDS = { win: [1, ALL_SEEDS], draw: [0, 0], loss: [-ALL_SEEDS, -1] };

/** @returns {unknown} */
export function fromVersion1(/** @type {string} */ key, /** @type {any} */ value) {
  if (key === "play") return sitting(value);
  return key.startsWith("review:") ? [review(value)] : value;
}

/** @returns {Sitting} */
function sitting(/** @type {any} */ { series, tree, flipped, shelved }) {
  const id = shelved?.[0] ?? `0-${series.seed}-${series.winners.length}`;
  const game = { rules: tree.rules, start: tree.start, moves: firstLine(tree) };
  return { ...series, id, game, tags: tree.tags, flipped };
}

/** @returns {Review} */
function review(/** @type {any} */ old) {
  const ply = (/** @type {any} */ { played, best, moves, south }) => ({
    played: valued(played),
    best: valued(best),
    moves: moves.map(valued),
    south,
  });
  return { ...old, next: [], plies: old.plies.map((/** @type {unknown} */ it) => it && ply(it)) };
}

/** @returns {Valued} */
function valued(/** @type {any} */ { chances, result, exact, ...rest }) {
  const [win, draw, loss] = chances.map((/** @type {number} */ percent) => percent / 100);
  const certainty = exact ? "exact" : result ? "bounded" : "estimated";
  const bounds = exact ? [rest.lead, rest.lead] : (BOUNDS[result] ?? [-ALL_SEEDS, ALL_SEEDS]);
  return { ...rest, win, draw, loss, proven_result: result ?? null, certainty, bounds };
}
