// The Train screen: the shipped puzzles, and those from the user's own games.

/** @import { App } from "./app.js" */
import { SIDES } from "../board/board.js";
import { Study, treeOf } from "../state/study.js";
import { h } from "../ui/dom.js";
import { actions, menu, progress, segments } from "../ui/parts.js";
import { capital, plural } from "../ui/words.js";
import { Attempt } from "./attempt.js";
import { ownPuzzles, puzzleId } from "./puzzle-box.js";
import { Walk } from "./walk.js";

/** @typedef {{isOwn: boolean, grade: string, theme: string, open: string, verdicts: Record<string, boolean>}} Training */

export class Train {
  /** @type {Puzzle[]} */
  #shipped = [];
  /** `verdicts` says of each puzzle that was tried whether it was solved cleanly. @type {Training} */
  #training = { isOwn: false, grade: "", theme: "", open: "", verdicts: {} };
  /** @type {{puzzle?: Puzzle, attempt?: Attempt, walk: Walk}} */
  #now;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter() {
    if (this.#now?.puzzle) return;
    this.#shipped = await this.#app.core.ask("puzzles", {});
    Object.assign(this.#training, this.#app.store.read("training"));
    await this.#open(
      this.#chosen.find((it) => puzzleId(it) === this.#training.open) ?? this.#next(),
    );
  }

  leave() {
    this.#app.thinker.rest();
  }

  get #source() {
    return this.#training.isOwn ? ownPuzzles(this.#app.store) : this.#shipped;
  }

  get #chosen() {
    const { grade, theme } = this.#training;
    return this.#source.filter(
      (it) => (!grade || it.grade === grade) && (!theme || it.theme === theme),
    );
  }

  /** The next one that is new, or else one that was missed, or else any. */
  #next() {
    const { open, verdicts } = this.#training;
    const chosen = this.#chosen;
    const from = chosen.findIndex((it) => puzzleId(it) === open) + 1;
    const queue = [...chosen.slice(from), ...chosen.slice(0, from)];
    const first = (/** @type {boolean | undefined} */ verdict) =>
      queue.find((it) => verdicts[puzzleId(it)] === verdict);
    return first(undefined) ?? first(false) ?? queue.at(0);
  }

  #keep(/** @type {Partial<Training>} */ changes) {
    this.#app.store.write("training", Object.assign(this.#training, changes));
  }

  async #open(/** @type {Puzzle | undefined} */ puzzle) {
    const { core, thinker, shell, store } = this.#app;
    const study = await Study.grow(
      core,
      treeOf({ rules: puzzle?.rules ?? "abapa", start: puzzle?.position, moves: "" }),
    );
    const walk = new Walk(this.#app, study);
    const open = puzzle ? puzzleId(puzzle) : "";
    const onVerdict = (/** @type {boolean} */ isClean) =>
      this.#keep({ verdicts: { ...store.read("training")?.verdicts, [open]: isClean } });
    const attempt =
      puzzle && new Attempt(walk, taskOf(puzzle, study.root.scene.mover), { thinker, onVerdict });
    this.#now = { puzzle, attempt, walk };
    this.#keep({
      open,
      verdicts: { ...this.#training.verdicts, ...store.read("training")?.verdicts },
    });
    shell.redraw();
  }

  /** The search for puzzles in a game may end while this screen shows that there are none. */
  #takeUpNewPuzzle() {
    const found = this.#next();
    if (!found || this.#now.puzzle) return;
    this.#now.puzzle = found;
    this.#open(found);
  }

  /** @returns {View} */
  view() {
    const { puzzle, attempt, walk } = this.#now;
    const choice = { name: "Choose", body: this.#choice() };
    const next = {
      label: attempt?.isOver ? "Next" : "Skip",
      icon: "last",
      run: () => this.#open(this.#next()),
    };
    if (!puzzle || !attempt) {
      this.#takeUpNewPuzzle();
      const caption = this.#source.length
        ? "No puzzle is of that difficulty and theme."
        : "No puzzles yet. Review a game of yours, and those in it appear here.";
      const controls = [
        { label: "Review a game", icon: "review", run: () => this.#app.go("review") },
      ];
      return {
        board: { ...walk.board(), moves: undefined },
        caption,
        controls,
        cards: [choice],
        pick: () => {},
      };
    }
    const { moves, ...view } = attempt.view(next);
    return {
      ...view,
      cards: [{ name: "Puzzle", body: this.#about(puzzle, attempt) }, choice, moves],
    };
  }

  #about(/** @type {Puzzle} */ { grade, theme, game, goal }, /** @type {Attempt} */ attempt) {
    const { verdicts, isOwn } = this.#training;
    const chosen = this.#chosen;
    const count = (/** @type {boolean} */ verdict) =>
      chosen.filter((it) => verdicts[puzzleId(it)] === verdict).length;
    const mover = SIDES[this.#now.walk.study.root.scene.mover];
    const notes = [capital(grade), attempt.isOver && themeName(theme), isOwn && `From ${game}`];
    return [
      h("h3.result", {}, attempt.state === "solved" ? "Solved" : `${mover} to play and ${goal}`),
      h("p.quiet", {}, notes.filter(Boolean).join(" · ")),
      progress("Puzzles solved", count(true) / Math.max(chosen.length, 1)),
      h(
        "p",
        {},
        `${count(true)} of ${plural(chosen.length, "puzzle")} solved, ${count(false)} to try again.`,
      ),
      actions([attempt.isOver && { label: "Analyse", icon: "analyse", run: this.#analyse }]),
    ];
  }

  #analyse = async () => {
    const { shelf, go } = this.#app;
    await shelf.open(this.#now.walk.study.tree);
    go("analyse");
  };

  #choice() {
    const { isOwn, grade, theme } = this.#training;
    const choose = (/** @type {Partial<Training>} */ changes) => {
      this.#keep({ ...changes, open: "" });
      return this.#open(this.#next());
    };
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

/** @returns {import("./attempt.js").Task} */
function taskOf(/** @type {Puzzle} */ { goal, line, turns, wrong }, /** @type {Side} */ side) {
  const aim = goal === "win" ? "wins" : "saves the game";
  return {
    prompt: `${SIDES[side]} to move. Only one move ${aim}.`,
    line,
    accepted: turns
      .slice(0, turns.findLastIndex(({ only }) => only) + 1)
      .map(({ accepted }) => accepted),
    refute: (move, turn) => ({
      words: `${move} ${goal === "win" ? "lets the win go" : "loses"}. Try again.`,
      line: turn === 0 ? wrong.find((it) => it.move === move)?.line : undefined,
    }),
    praise: `Solved: that ${aim}.`,
  };
}
