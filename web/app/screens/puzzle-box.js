// Puzzles: what each asks and proves, and the search for them in the user's own games.

/** @import { Store } from "../state/storage.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
/** @import { Task } from "./attempt.js" */
import { icon } from "../ui/icons.js";
import { t } from "../ui/language.js";
import { badges } from "../ui/values.js";
import { sentences, SIDES, signed, versus } from "../ui/words.js";

/** For each goal: what is proven of each kind of move. */
const PROVEN = {
  win: { good: t("Win#pit"), bad: t("No win#pit"), reply: t("Loss#pit") },
  draw: { good: t("Safe#pit"), bad: t("Loss#pit"), reply: t("No win#pit") },
};

/** @returns {exercise is Puzzle} */
export function isPuzzle(/** @type {Exercise} */ exercise) {
  return "goal" in exercise;
}

export function puzzleId(/** @type {Exercise} */ exercise) {
  const id = `${exercise.rules} ${exercise.position}`;
  return isPuzzle(exercise) ? id : `${id} ${exercise.before}${exercise.line}`;
}

/** A puzzle asks for each move up to the last that is the only good one. @type {(exercise: Exercise, side: Side) => Task} */
export function taskOf(exercise, side) {
  const toMove = t("{who} to move.", { who: SIDES[side] });
  if (!isPuzzle(exercise)) return drillTask(exercise, toMove);
  const { goal, line, turns, wrong } = exercise;
  const [only, any, solved, found] =
    goal === "win"
      ? [
          t("Only one move wins."),
          t("Find a move that wins."),
          t("Solved: that wins."),
          t("Yes, that wins."),
        ]
      : [
          t("Only one move saves the game."),
          t("Find a move that saves the game."),
          t("Solved: that saves the game."),
          t("Yes, that saves the game."),
        ];
  const spoils = (/** @type {string} */ move) =>
    goal === "win" ? t("{move} lets the win go.", { move }) : t("{move} loses.", { move });
  const asked = turns.slice(0, turns.findLastIndex((turn) => turn.only) + 1);
  return {
    line,
    turns: asked.map((turn) => ({
      prompt: sentences(toMove, turn.only ? only : any),
      accepted: turn.accepted,
    })),
    refute: (move, turn) => ({
      words: sentences(spoils(move), t("Try again.")),
      line: turn === 0 ? wrong.find((it) => it.move === move)?.line : undefined,
    }),
    praise: (isUnaided) => (isUnaided ? solved : found),
    knownValues: (moves, legal, values) => provenValues(exercise, moves, legal, values),
  };
}

/** @type {(drill: Drill, toMove: string) => Task} */
function drillTask({ line, accepted }, toMove) {
  const prompt = sentences(toMove, t("Play the move of your repertoire."));
  return {
    line,
    turns: accepted.map((moves) => ({ prompt, accepted: moves })),
    refute: (move) => ({
      words: sentences(t("{move} is not in your repertoire.", { move }), t("Try again.")),
    }),
    praise: () => t("That is the whole line."),
    knownValues: () => undefined,
  };
}

/**
 * Along its solution a puzzle proves more than a search may find, so it overrules the estimates.
 * @type {(puzzle: Puzzle, moves: string, legal: Step[], found: Valued[]) => Badge[] | undefined}
 */
function provenValues({ goal, line, lead, turns, wrong }, moves, legal, found) {
  const accepted = turns[moves.length >> 1]?.accepted;
  if (!accepted || !line.startsWith(moves)) return undefined;
  const exact = found.filter(({ certainty }) => certainty === "exact");
  if (exact.length > 0 && exact.length === found.length) return undefined;
  const isReply = moves.length % 2 === 1;
  const firstMoves = moves ? [] : [{ move: line[0], lead }, ...wrong];
  return legal.map(({ move, from }) => {
    const kind = isReply ? "reply" : accepted.includes(move) ? "good" : "bad";
    const tone = kind === "bad" ? "blunder" : move === line[moves.length] ? "best" : "good";
    const [badge] = badges(exact.filter((it) => it.move === move));
    const seeds = firstMoves.find((it) => it.move === move)?.lead ?? undefined;
    const text = badge?.text ?? (seeds === undefined ? PROVEN[goal][kind] : signed(seeds));
    const words = [tone === "best" && t("the puzzle's move"), text, t("proven")]
      .filter(Boolean)
      .join(", ");
    return { place: from, text, words, tone, icon: icon("check") };
  });
}

/**
 * The reviewed games, each under its moves. One is listed in full until its search has ended, so that
 * the search can start again after a reload.
 * @typedef {Record<string, {game: Game, tags: Tree["tags"], name: string} | "done">} Searches
 */

/** The searches that this page has started, and whether each is still running. @type {Map<string, boolean>} */
const started = new Map();

/** @returns {Puzzle[]} */
export function ownPuzzles(/** @type {Store} */ store) {
  return store.read("own-puzzles") ?? [];
}

/** How many games have been searched, and whether one is being searched now. */
export function searchState(/** @type {Store} */ store) {
  const searches = Object.values(store.read("puzzle-searches") ?? {});
  const done = searches.filter((search) => search === "done").length;
  return { done, isRunning: [...started.values()].includes(true) };
}

/** Looks for puzzles in a game, unless that has been done, and keeps those that are new. */
export function collectPuzzles(/** @type {App} */ app, /** @type {Study} */ study) {
  const search = {
    game: study.gameAt(study.last),
    tags: [...study.tags],
    name: versus(study.names),
  };
  const key = Object.values(search.game).join(" ");
  app.store.update("puzzle-searches", (searches) => ({
    ...searches,
    [key]: searches?.[key] ?? search,
  }));
  resumeSearches(app);
}

export function resumeSearches(/** @type {App} */ { core, store, shell }) {
  /** @type {Searches} */
  const searches = store.read("puzzle-searches") ?? {};
  Object.entries(searches).forEach(async ([key, search]) => {
    if (search === "done" || started.has(key)) return;
    started.set(key, true);
    try {
      const found = await core.ask(
        "find",
        { game: search.game, tags: search.tags },
        { lane: "long" },
      );
      const named = found.map((puzzle) => ({ ...puzzle, game: search.name }));
      store.update("own-puzzles", (kept) => joinPuzzles(kept, named));
      store.update("puzzle-searches", (now) => ({ ...now, [key]: "done" }));
    } finally {
      started.set(key, false);
      shell.redraw();
    }
  });
}

/** @type {(kept: Puzzle[] | undefined, others: Puzzle[]) => Puzzle[]} */
export function joinPuzzles(kept = [], others) {
  const known = new Set(kept.map(puzzleId));
  return [...kept, ...others.filter((puzzle) => !known.has(puzzleId(puzzle)))];
}
