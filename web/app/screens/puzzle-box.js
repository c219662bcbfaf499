// The puzzles from the user's own games.

/** @import { Store } from "../state/storage.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */

export function puzzleId(/** @type {Puzzle} */ { rules, position }) {
  return `${rules} ${position}`;
}

/** @returns {Puzzle[]} */
export function ownPuzzles(/** @type {Store} */ store) {
  return store.read("own-puzzles") ?? [];
}

/** Looks for puzzles in a game, and keeps those that are new. */
export async function collectPuzzles(
  /** @type {App} */ { core, store, shell },
  /** @type {Study} */ study,
) {
  const found = await core.ask("find", { game: study.gameAt(study.last) }, { lane: "long" });
  const game = study.names.join(" v ");
  const all = [...ownPuzzles(store), ...found.map((puzzle) => ({ ...puzzle, game }))];
  if (found.length > 0)
    store.write("own-puzzles", [...new Map(all.map((it) => [puzzleId(it), it])).values()]);
  shell.redraw();
}
