// A stand-in for the core, on a page that has no engine. It knows the moves that it was given.

import { PIT_LABELS } from "../board/board.js";

/**
 * @typedef {object} Known
 * @property {Record<string, Step>[]} steps for each ply of the game, by the moves from there
 * @property {(string | null)[][]} refusals for each ply of the game, by place
 */

const UNKNOWN =
  "This page knows only the engine's line from here. To try your own, open the game with bonduc gui.";

/** @returns {Core} */
export function frozenCore(
  /** @type {string} */ mainLine,
  /** @type {Grown} */ grown,
  /** @type {Known} */ known,
) {
  /** The first ply at which some moves leave the game. */
  const fork = (/** @type {string} */ moves) => {
    const ply = [...moves].findIndex((move, index) => move !== mainLine[index]);
    return ply < 0 ? moves.length : ply;
  };
  /** @type {Map<string, Step>} */
  const steps = new Map();
  known.steps.forEach((lines, ply) => {
    for (const [line, step] of Object.entries(lines))
      steps.set(mainLine.slice(0, ply) + line, step);
  });
  const stepsOf = (/** @type {string} */ before, /** @type {string} */ line) => {
    const all = [...line].map((_, index) => steps.get(before + line.slice(0, index + 1)));
    return all.slice(0, all.includes(undefined) ? all.indexOf(undefined) : undefined);
  };

  const answers = {
    look: (/** @type {{game: Game}} */ { game: { moves } }) => {
      const refusals = fork(moves) === moves.length ? known.refusals[moves.length] : [];
      const choices = PIT_LABELS.map(
        (move, place) => steps.get(moves + move) ?? refusals[place] ?? UNKNOWN,
      );
      return { choices };
    },
    line: (/** @type {Requests["line"][0]} */ { game, line }) => stepsOf(game.moves, line),
    grow: (/** @type {{tree: Tree}} */ { tree }) => ({
      scene: grown.scene,
      steps: stepsOf("", tree.entries.map(({ move }) => move ?? "").join("")),
    }),
  };
  return { ask: async (name, fields) => Reflect.get(answers, name)(fields) };
}
