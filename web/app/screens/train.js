// The Train screen: the shipped puzzles, and those from the user's own games.

/** @import { App } from "./app.js" */
/** @import { Progress, Verdicts } from "./attempt.js" */
import { Refusal } from "../core/core.js";
import { unpack } from "../state/link.js";
import { Study } from "../state/study.js";
import { treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { actions, button, fileButton, menu, progress, segments } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { sentences, SIDES, THEMES } from "../ui/words.js";
import { Attempt, joinVerdicts } from "./attempt.js";
import { handOverPuzzles, openSet } from "./handover.js";
import {
  isPuzzle,
  joinPuzzles,
  ownPuzzles,
  puzzleId,
  resumeSearches,
  searchState,
  taskOf,
} from "./puzzle-box.js";
import { openFile } from "./study-tools.js";
import { Walk } from "./walk.js";

/**
 * Each tab has its own. The last one made is stored beside the verdicts, for a new tab to start from.
 * @typedef {object} Choice
 * @property {boolean} isOwn
 * @property {string} set the key of a set that was handed over, which goes before `isOwn`
 * @property {string} grade
 * @property {string} theme
 * @property {string} open the id of the puzzle on the board
 */

/** @type {Record<string, string>} */
const GRADES = { easy: t("Easy"), medium: t("Medium"), hard: t("Hard") };

export class Train {
  /** @type {Puzzle[]} */
  #shipped = [];
  /** @type {Choice} */
  #choice;
  /** @type {{puzzle?: Exercise, attempt?: Attempt, walk: Walk}} */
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

  async enter(/** @type {URLSearchParams} */ params) {
    // The link goes from the address, or a reload would start its set again.
    setAddress("#/train", { atOnce: true });
    resumeSearches(this.#app);
    const set = await this.#givenSet(params).catch((error) =>
      this.#app.shell.notify(error.message),
    );
    if (!this.#now?.puzzle || this.#shipped.length === 0) await this.#resume();
    if (set) await this.#moveOn({ set, grade: "", theme: "", open: "" });
  }

  async #givenSet(/** @type {URLSearchParams} */ params) {
    const packed = params.get("set");
    if (packed === null) return params.get("open");
    const set = await openSet(this.#app, await unpack(packed), params.get("name") ?? "");
    if (!set) throw new Refusal(t("This link is damaged, or was cut short."));
    return set;
  }

  async #resume() {
    const { core, store } = this.#app;
    // They are a file of their own, so that the first screen needn't wait for them.
    const response = await fetch("engine/puzzles.jsonl").catch(() => undefined);
    const file = response?.ok ? await response.blob().catch(() => undefined) : undefined;
    this.#shipped = ((file && (await core.ask("exercises", {}, { file }))) ?? []).filter(isPuzzle);
    const place = store.place("training");
    const {
      isOwn = false,
      set = "",
      grade = "",
      theme = "",
      open = "",
    } = place ?? store.read("training") ?? {};
    this.#choice = { isOwn, set, grade, theme, open };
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

  /** @returns {import("./handover.js").ExerciseSet | undefined} */
  get #set() {
    return this.#choice.set.startsWith("set:") ? this.#app.store.read(this.#choice.set) : undefined;
  }

  /** @returns {Exercise[]} */
  get #source() {
    if (this.#set) return this.#set.exercises;
    return this.#choice.isOwn ? ownPuzzles(this.#app.store) : this.#shipped;
  }

  get #chosen() {
    const { grade, theme } = this.#choice;
    return this.#source.filter(
      (it) => !isPuzzle(it) || ((!grade || it.grade === grade) && (!theme || it.theme === theme)),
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

  /** @type {(puzzle: Exercise | undefined, progress?: Progress) => Promise<void>} */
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
    const moves = puzzle && !isPuzzle(puzzle) ? puzzle.before : "";
    const game = { rules: puzzle?.rules ?? "abapa", start: puzzle?.position, moves };
    const walk = new Walk(this.#app, await Study.grow(core, treeOf(game)));
    walk.study.node = walk.study.last;
    const task = puzzle && taskOf(puzzle, walk.node.scene.mover);
    const attempt = task && new Attempt(walk, task, { thinker, onProgress });
    if (progress) await attempt?.resume(progress);
    if (this.#choice === choice) this.#now = { puzzle, attempt, walk };
    shell.redraw();
  };

  /** @returns {View} */
  view() {
    const { puzzle, attempt } = this.#now;
    const filters = { name: t("Choose"), body: this.#filters() };
    if (!puzzle || !attempt) return { ...this.#withoutPuzzle(), cards: [filters] };
    const label = attempt.isOver ? t("Next") : t("Skip");
    const { moves, ...view } = attempt.view({ label, icon: "last", run: () => this.#moveOn() });
    return {
      ...view,
      cards: [{ name: t("Puzzle"), body: this.#about(puzzle, attempt) }, filters, moves],
    };
  }

  /** @returns {Omit<View, "cards">} */
  #withoutPuzzle() {
    const { store, go } = this.#app;
    // A search in the user's games, here or in another tab, may have just found one.
    const found = !this.#choice.open && this.#next();
    if (found) this.#open(found);
    const { done, isRunning } = searchState(store);
    const isMissing = this.#source === this.#shipped && this.#shipped.length === 0;
    const captions = [
      isMissing && t("The puzzles could not be downloaded. Check your connection."),
      (isRunning || this.#choice.open) && t("Looking for puzzles…"),
      this.#source.length > 0 && t("No puzzle is of that difficulty and theme."),
      done > 0 && t("None found in {n} reviewed {n|game|games}. Review another.", { n: done }),
      t("No puzzles yet. Review a game of yours, and those in it appear here."),
    ];
    return {
      board: { ...this.#now.walk.board(), moves: undefined },
      caption: sentences(captions.find(Boolean)),
      controls: [
        isMissing
          ? { label: t("Try again"), icon: "retry", run: () => go("train") }
          : { label: t("Review a game"), icon: "review", run: () => go("review") },
      ],
      pick: () => {},
    };
  }

  /** The heading and the count both come from the stored verdicts, so they agree. */
  #about(
    /** @type {Exercise} */ puzzle,
    /** @type {Attempt} */ { isOver, progress: { isUnaided } },
  ) {
    const [chosen, verdicts] = [this.#chosen, this.#verdicts];
    const count = (/** @type {boolean} */ verdict) =>
      chosen.filter((it) => verdicts[puzzleId(it)] === verdict).length;
    const isSolved = verdicts[puzzleId(puzzle)];
    const isSetDone = this.#set?.exercises.every((it) => verdicts[puzzleId(it)]);
    const solved = isSetDone ? t("The whole set is done") : t("Solved");
    const result = !isSolved ? t("To try again later") : isUnaided ? solved : t("Solved before");
    const side = SIDES[this.#now.walk.study.root.scene.mover];
    const goal = !isPuzzle(puzzle)
      ? t("Play your repertoire")
      : puzzle.goal === "win"
        ? t("{side} to play and win", { side })
        : t("{side} to play and draw", { side });
    const notes = [
      this.#set?.name,
      ...(isPuzzle(puzzle) ? this.#notes(puzzle, isOver) : [isOver && puzzle.comment]),
      !isOver && isSolved && t("Solved before"),
    ];
    const counts = { solved: count(true), n: chosen.length, missed: count(false) };
    return [
      h("h3.result", {}, isOver ? result : goal),
      h("p.quiet", {}, notes.filter(Boolean).join(" · ")),
      progress(t("Puzzles solved"), counts.solved / Math.max(chosen.length, 1)),
      h(
        "p",
        {},
        isPuzzle(puzzle)
          ? t("{solved} of {n} {n|puzzle|puzzles} solved, {missed} to try again.", counts)
          : t("{solved} of {n} {n|line|lines} known, {missed} to try again.", counts),
      ),
      actions([isOver && { label: t("Analyse#verb"), icon: "analyse", run: this.#analyse }]),
    ];
  }

  #notes(
    /** @type {Puzzle} */ { grade, theme, game, move_number: n, played, line },
    /** @type {boolean} */ isOver,
  ) {
    const isFromGame = game && this.#source !== this.#shipped && (this.#choice.isOwn || n);
    return [
      GRADES[grade],
      isOver && THEMES[theme],
      isFromGame && (n ? t("From {game}, move {n}", { game, n }) : t("From {game}", { game })),
      isFromGame &&
        isOver &&
        played &&
        played !== line[0] &&
        t("{move} was played", { move: played }),
    ];
  }

  #analyse = async () => {
    const { shelf, go } = this.#app;
    await shelf.open(this.#now.walk.study.tree);
    go("analyse");
  };

  #filters() {
    const { store, shell } = this.#app;
    const { isOwn, grade, theme } = this.#choice;
    const choose = (/** @type {Partial<Choice>} */ changes) =>
      this.#moveOn({ ...changes, open: "" });
    const keys = store
      .keys("set:")
      .filter((key) => store.read(key))
      .sort()
      .reverse();
    const [set, key] = [this.#set, this.#choice.set];
    /** @type {[string, string][]} */
    const sources = [
      ["shipped", t("Bonduc's")],
      ["own", t("My games")],
    ];
    if (keys.length > 0) sources.push(["sets", t("Sets")]);
    const puzzles = this.#chosen.filter(isPuzzle);
    const handOver = () => handOverPuzzles(this.#app, set?.name ?? t("Puzzles"), puzzles);
    const remove = () => {
      store.update(key, () => undefined);
      shell.notify(t("The set is deleted."), () => store.update(key, (now) => now ?? set));
      return choose({ set: "" });
    };
    return [
      h(
        "div.choice",
        {},
        segments(t("Puzzles"), sources, set ? "sets" : isOwn ? "own" : "shipped", (source) =>
          choose({ isOwn: source === "own", set: source === "sets" ? keys[0] : "" }),
        ),
        set &&
          menu(
            t("Set"),
            keys.map((it) => [it, store.read(it).name]),
            key,
            (set) => choose({ set }),
          ),
        (!set || set.exercises.some(isPuzzle)) && [
          menu(
            t("Difficulty"),
            [["", t("Any#difficulty")], ...Object.entries(GRADES)],
            grade,
            (grade) => choose({ grade }),
          ),
          menu(t("Theme"), [["", t("Any#theme")], ...Object.entries(THEMES)], theme, (theme) =>
            choose({ theme }),
          ),
        ],
      ),
      h(
        "div.actions",
        {},
        fileButton(t("Open a set"), (file) => openFile(this.#app, file, "review")),
        puzzles.length > 0 && button({ label: t("Hand over"), icon: "link", run: handOver }),
        set && button({ label: t("Delete the set"), icon: "remove", run: remove }),
      ),
    ];
  }
}
