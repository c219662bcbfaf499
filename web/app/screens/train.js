// The Train screen: the shipped puzzles, and those from the user's own games.

/** @import { App } from "./app.js" */
/** @import { Progress, Verdicts } from "./attempt.js" */
import { Study } from "../state/study.js";
import { treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { actions, menu, progress, segments } from "../ui/parts.js";
import { capital, plural, SIDES } from "../ui/words.js";
import { Attempt, joinVerdicts } from "./attempt.js";
import {
  joinPuzzles,
  ownPuzzles,
  puzzleId,
  resumeSearches,
  searchState,
  taskOf,
} from "./puzzle-box.js";
import { Walk } from "./walk.js";

/**
 * Each tab has its own. The last one made is stored beside the verdicts, for a new tab to start from.
 * @typedef {object} Choice
 * @property {boolean} isOwn
 * @property {string} grade
 * @property {string} theme
 * @property {string} open the id of the puzzle on the board
 */

export class Train {
  /** @type {Puzzle[]} */
  #shipped = [];
  /** @type {Choice} */
  #choice;
  /** @type {{puzzle?: Puzzle, attempt?: Attempt, walk: Walk}} */
  #now;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
    const { store } = app;
    store.onRestore("training", (here, other) => ({
      ...here,
      verdicts: joinVerdicts(here.verdicts, other.verdicts),
    }));
    store.onRestore("retries", joinVerdicts);
    store.onRestore("own-puzzles", joinPuzzles);
    store.onRestore("puzzle-searches", (here, other) => ({ ...other, ...here }));
  }

  async enter() {
    const { core, store } = this.#app;
    resumeSearches(this.#app);
    if (this.#now?.puzzle) return;
    this.#shipped = await core.ask("puzzles", {});
    const place = store.place("training");
    const {
      isOwn = false,
      grade = "",
      theme = "",
      open = "",
    } = place ?? store.read("training") ?? {};
    this.#choice = { isOwn, grade, theme, open };
    // A new tab doesn't take up a puzzle that was tried, since its answer may just have been shown.
    const isResumed = place || this.#verdicts[open] === undefined;
    const puzzle = isResumed && this.#chosen.find((it) => puzzleId(it) === open);
    await (puzzle ? this.#open(puzzle, place?.progress) : this.#open(this.#next()));
  }

  leave() {
    this.#app.thinker.rest();
  }

  /** @returns {Verdicts} */
  get #verdicts() {
    return this.#app.store.read("training")?.verdicts ?? {};
  }

  get #source() {
    return this.#choice.isOwn ? ownPuzzles(this.#app.store) : this.#shipped;
  }

  get #chosen() {
    const { grade, theme } = this.#choice;
    return this.#source.filter(
      (it) => (!grade || it.grade === grade) && (!theme || it.theme === theme),
    );
  }

  /** The next one that is new, or else one that was missed, or else any. */
  #next() {
    const [chosen, verdicts] = [this.#chosen, this.#verdicts];
    const from = chosen.findIndex((it) => puzzleId(it) === this.#choice.open) + 1;
    const queue = [...chosen.slice(from), ...chosen.slice(0, from)];
    const first = (/** @type {boolean | undefined} */ verdict) =>
      queue.find((it) => verdicts[puzzleId(it)] === verdict);
    return first(undefined) ?? first(false) ?? queue.at(0);
  }

  /** Opens the next puzzle, after any change to the filters. */
  #moveOn(/** @type {Partial<Choice>} */ changes = {}) {
    const { shell, store } = this.#app;
    this.#choice = { ...this.#choice, ...changes };
    const opening = this.#open(this.#next());
    store.update("training", (training) => ({ ...training, ...this.#choice }));
    return shell.hold(opening);
  }

  /** @type {(puzzle: Puzzle | undefined, progress?: Progress) => Promise<void>} */
  #open = async (puzzle, progress) => {
    const { core, thinker, shell, store } = this.#app;
    const choice = { ...this.#choice, open: puzzle ? puzzleId(puzzle) : "" };
    this.#choice = choice;
    store.setPlace("training", { ...choice, progress });
    /** @type {(progress: Progress, verdict?: boolean) => void} */
    const onProgress = (progress, verdict) => {
      store.setPlace("training", { ...choice, progress });
      if (verdict === undefined) return;
      store.update("training", (training) => ({
        ...training,
        verdicts: joinVerdicts(training?.verdicts, { [choice.open]: verdict }),
      }));
    };
    const game = { rules: puzzle?.rules ?? "abapa", start: puzzle?.position, moves: "" };
    const walk = new Walk(this.#app, await Study.grow(core, treeOf(game)));
    const task = puzzle && taskOf(puzzle, walk.node.scene.mover);
    const attempt = task && new Attempt(walk, task, { thinker, onProgress });
    if (progress) await attempt?.resume(progress);
    if (this.#choice === choice) this.#now = { puzzle, attempt, walk };
    shell.redraw();
  };

  /** @returns {View} */
  view() {
    const { puzzle, attempt } = this.#now;
    const filters = { name: "Choose", body: this.#filters() };
    if (!puzzle || !attempt) return { ...this.#withoutPuzzle(), cards: [filters] };
    const label = attempt.isOver ? "Next" : "Skip";
    const { moves, ...view } = attempt.view({ label, icon: "last", run: () => this.#moveOn() });
    return {
      ...view,
      cards: [{ name: "Puzzle", body: this.#about(puzzle, attempt) }, filters, moves],
    };
  }

  /** @returns {Omit<View, "cards">} */
  #withoutPuzzle() {
    const { store, go } = this.#app;
    // A search in the user's games, here or in another tab, may have just found one.
    const found = !this.#choice.open && this.#next();
    if (found) this.#open(found);
    const { done, isRunning } = searchState(store);
    const captions = [
      (isRunning || this.#choice.open) && "Looking for puzzles…",
      this.#source.length > 0 && "No puzzle is of that difficulty and theme.",
      done > 0 && `None found in ${plural(done, "reviewed game")}. Review another.`,
      "No puzzles yet. Review a game of yours, and those in it appear here.",
    ];
    return {
      board: { ...this.#now.walk.board(), moves: undefined },
      caption: captions.find(Boolean),
      controls: [{ label: "Review a game", icon: "review", run: () => go("review") }],
      pick: () => {},
    };
  }

  /** The heading and the count both come from the stored verdicts, so they agree. */
  #about(/** @type {Puzzle} */ puzzle, /** @type {Attempt} */ { isOver, progress: { isUnaided } }) {
    const { grade, theme, game, goal } = puzzle;
    const [chosen, verdicts] = [this.#chosen, this.#verdicts];
    const count = (/** @type {boolean} */ verdict) =>
      chosen.filter((it) => verdicts[puzzleId(it)] === verdict).length;
    const isSolved = verdicts[puzzleId(puzzle)];
    const result = !isSolved ? "To try again later" : isUnaided ? "Solved" : "Solved before";
    const mover = SIDES[this.#now.walk.study.root.scene.mover];
    const notes = [
      capital(grade),
      isOver && themeName(theme),
      this.#choice.isOwn && `From ${game}`,
      !isOver && isSolved && "Solved before",
    ];
    const solved = `${count(true)} of ${plural(chosen.length, "puzzle")} solved`;
    return [
      h("h3.result", {}, isOver ? result : `${mover} to play and ${goal}`),
      h("p.quiet", {}, notes.filter(Boolean).join(" · ")),
      progress("Puzzles solved", count(true) / Math.max(chosen.length, 1)),
      h("p", {}, `${solved}, ${count(false)} to try again.`),
      actions([isOver && { label: "Analyse", icon: "analyse", run: this.#analyse }]),
    ];
  }

  #analyse = async () => {
    const { shelf, go } = this.#app;
    await shelf.open(this.#now.walk.study.tree);
    go("analyse");
  };

  #filters() {
    const { isOwn, grade, theme } = this.#choice;
    const choose = (/** @type {Partial<Choice>} */ changes) =>
      this.#moveOn({ ...changes, open: "" });
    /** @type {(any: string, field: "grade" | "theme") => [string, string][]} */
    const options = (any, field) =>
      ["", ...new Set(this.#shipped.map((it) => it[field]))].map((name) => [
        name,
        themeName(name || any),
      ]);
    return h(
      "div.choice",
      {},
      segments(
        "Puzzles",
        [
          [false, "Bonduc's"],
          [true, "My games"],
        ],
        isOwn,
        (isOwn) => choose({ isOwn }),
      ),
      menu("Difficulty", options("any", "grade"), grade, (grade) => choose({ grade })),
      menu("Theme", options("any", "theme"), theme, (theme) => choose({ theme })),
    );
  }
}

function themeName(/** @type {string} */ name) {
  return capital(name.replace("-", " "));
}
