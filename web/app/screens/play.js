// The Play screen.

/** @import { Kept } from "../state/shelf.js" */
/** @import { App } from "./app.js" */
import { h } from "../ui/dom.js";
import { capital, fromCore, moment, t } from "../ui/language.js";
import { moveList } from "../ui/move-list.js";
import { actions, entry, unbroken } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { sound } from "../ui/sound.js";
import {
  moveCount,
  outcome,
  played,
  RESULTS,
  scoreOf,
  sentences,
  shownName,
  SIDES,
  versus,
  YOU,
} from "../ui/words.js";
import { playerNames, Table, USUAL_TERMS } from "./table.js";
import { termsForm } from "./terms.js";
import { undoKeys } from "./walk.js";

const SECOND = 1000;
/** The core looks at no more of the latest games than this, to suggest a level. */
const RECENT_GAMES = 20;

export class Play {
  /** The finished game that this visit has shown. @type {Sitting | undefined} */
  #ended;
  /** The game that this visit has seen in progress, until its last seeds have landed. @type {{id: string, isEnding: boolean} | undefined} */
  #watched;
  /** The level to try after a finished game. @type {{sitting: Sitting, level?: number | null} | undefined} */
  #suggestion;
  /** The game whose time was last seen to have run out. @type {Sitting | undefined} */
  #flagged;
  #ticker = 0;
  #table;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
    this.#table = new Table(app);
  }

  async enter(/** @type {URLSearchParams} */ params) {
    const table = this.#table;
    // What a link asks for goes from the address, or a reload would do it again.
    setAddress("#/play", { atOnce: true });
    [this.#ended, this.#watched] = [undefined, undefined];
    await table.refresh();
    const level = Number.parseInt(params.get("level") ?? "", 10);
    if (level >= 0 && level <= 10) {
      const seed = Math.abs(Number.parseInt(params.get("seed") ?? "", 10) % 2 ** 30);
      await table.start({ ...USUAL_TERMS, level, names: table.sitting.terms.names }, { seed });
    }
    if (params.get("from") === "board") {
      const study = await this.#app.shelf.current();
      const level = table.sitting.terms.level ?? USUAL_TERMS.level;
      const terms = { ...USUAL_TERMS, level, side: study.node.scene.mover, rules: study.rules };
      await this.#askTerms(terms, study.gameAt());
    }
  }

  /** @returns {View} */
  view() {
    const table = this.#table;
    const { walk, sitting, standing } = table;
    const { study } = walk;
    const { end } = standing;
    const { shell } = this.#app;
    table.attend();
    // So Review in the top bar shows the game that has just ended.
    if (end && sitting.game.moves && this.#app.shelf.has(sitting.id) && sitting !== this.#ended) {
      table.putOnShelf();
      this.#ended = sitting;
    }
    const shownEnd = this.#hasLanded() ? end : undefined;
    const { clocks } = table;
    this.#tick(clocks);
    const board = walk.board();
    const isLatest = walk.node === study.last;
    const isWaiting = Boolean(end) || standing.is_engines_turn;
    const takeBack = () => shell.hold(table.takeBack());
    const turn = () => table.turn();
    return {
      board: {
        ...board,
        names: table.names,
        end: isLatest ? end : undefined,
        moves: isLatest && !isWaiting ? board.moves : undefined,
        hint: table.remark?.place,
        clocks,
        ending:
          isLatest && shownEnd
            ? { words: this.#headline(shownEnd), result: this.#resultOf(shownEnd) }
            : undefined,
      },
      ...this.#caption(shownEnd),
      controls: [
        {
          label: t("New game#short"),
          icon: "plus",
          run: () => shell.hold(this.#askTerms(sitting.terms)),
        },
        { label: t("Take back"), icon: "undo", disabled: !standing.can_take_back, run: takeBack },
        { label: t("Hint"), icon: "hint", disabled: isWaiting, run: () => table.hint() },
        { label: t("Stop"), icon: "stop", disabled: isWaiting, run: () => table.offerToStop() },
        { label: t("Resign"), icon: "resign", disabled: Boolean(end), run: () => table.resign() },
        { label: t("Turn"), icon: "flip", run: turn },
      ],
      cards: [
        shownEnd
          ? { name: t("Result"), body: this.#result(shownEnd) }
          : { name: t("Game"), body: this.#terms() },
        { name: t("Moves"), fills: true, body: moveList(study, walk.goTo) },
      ],
      pick: (place) => shell.hold(table.pick(place)),
      keys: { ...walk.keys, f: turn, ...undoKeys(takeBack, this.#redo) },
    };
  }

  /** Whether a finished game's end may be told: not before its last move has been sown. */
  #hasLanded() {
    const {
      sitting,
      standing: { end },
    } = this.#table;
    const { shell } = this.#app;
    if (!end) this.#watched = { id: sitting.id, isEnding: false };
    const watched = this.#watched;
    if (watched?.id !== sitting.id) return true;
    if (end && !watched.isEnding) {
      watched.isEnding = true;
      shell.settled().then(() => {
        if (this.#watched !== watched) return;
        this.#watched = undefined;
        sound(this.#resultOf(end));
        shell.redraw();
      });
    }
    return false;
  }

  /** Between friends, somebody at the board has won. */
  #resultOf(/** @type {End} */ { winner }) {
    const { sitting, standing } = this.#table;
    if (winner === null) return "draw";
    return sitting.terms.level === null || winner === standing.side ? "win" : "loss";
  }

  #headline(/** @type {End} */ end) {
    const { sitting, standing, names } = this.#table;
    const isMatchOver = sitting.terms.isBestOfFive && standing.champion !== null;
    return isMatchOver ? matchResult(sitting.terms, standing) : outcome(end, names);
  }

  /** Draws again when a running clock comes to its next second, and has the core judge it at 0. */
  #tick(/** @type {ClockView[] | undefined} */ clocks) {
    const table = this.#table;
    const running = clocks?.find(({ isRunning }) => isRunning);
    clearTimeout(this.#ticker);
    if (running && running.left > 0) {
      const redraw = () => this.#app.shell.redraw();
      this.#ticker = window.setTimeout(redraw, running.left % SECOND || SECOND);
    } else if (running && this.#flagged !== table.sitting) {
      this.#flagged = table.sitting;
      table.runClock();
    }
  }

  #suggestedLevel() {
    const { core, shelf, shell } = this.#app;
    const { sitting } = this.#table;
    if (this.#suggestion?.sitting === sitting) return this.#suggestion.level ?? undefined;
    /** @type {{sitting: Sitting, level?: number | null}} */
    const suggestion = { sitting };
    this.#suggestion = suggestion;
    // A game from a position that was set up says nothing of the level.
    const earlier = shelf
      .list()
      .flatMap((kept) => kept.sitting ?? [])
      .filter(({ id }) => id !== sitting.id);
    const sittings = [sitting, ...earlier.sort((a, b) => (a.id < b.id ? 1 : -1))].filter(
      ({ game }) => !game.start,
    );
    if (sittings[0] !== sitting || sitting.terms.level === null) return undefined;
    core.ask("suggest", { sittings: sittings.slice(0, RECENT_GAMES) }).then((level) => {
      suggestion.level = level;
      shell.redraw();
    });
    return undefined;
  }

  #redo = () => this.#app.shell.hold(this.#table.redo());

  /** @type {Go} */
  #study = (route, params) => {
    this.#table.putOnShelf();
    this.#app.go(route, params);
  };

  /** @returns {Pick<View, "caption" | "tone">} */
  #caption(/** @type {End | undefined} */ end) {
    const { walk, sitting, standing, remark, names, isPaused } = this.#table;
    const { step, scene } = walk.node;
    if (walk.refusal) return { caption: walk.refusal, tone: "bad" };
    const move = step && played(step, names[step.side]);
    if (walk.node !== walk.study.last) {
      return {
        caption: sentences(move, t("Pick any pit to return to the game.")),
        tone: "variation",
      };
    }
    if (end) {
      const caption = sentences(fromCore(step?.slam), fromCore(end.reason), outcome(end, names));
      return { caption, tone: this.#resultOf(end) === "win" ? "good" : undefined };
    }
    if (standing.end) return { caption: sentences(move) };
    const n = sitting.winners.length + 1;
    const change =
      n > 1 && sitting.game.moves.length < 2 && t("Game {n}: the sides change.", { n });
    const turn =
      sitting.terms.level === null
        ? t("{who} to move.", { who: names[scene.mover] })
        : t("Your move.");
    const state = isPaused
      ? t("The clock is paused.")
      : standing.is_engines_turn
        ? t("Bonduc is thinking…")
        : turn;
    return { caption: remark?.words ?? sentences(change, move, state) };
  }

  #terms() {
    const table = this.#table;
    const { sitting, standing, isPaused } = table;
    const { terms, game, takenBack = [] } = sitting;
    const seat = terms.level !== null && t("You play {side}.", { side: SIDES[standing.side] });
    const rules = t("{rules} rules.", { rules: capital(game.rules) });
    const isNew = !game.moves && !this.#app.store.keys("lesson").length;
    return [
      terms.isBestOfFive ? scoreboard(sitting, standing) : h("h3", {}, titleOf(terms)),
      actions(
        [
          isPaused && { label: t("Resume"), icon: "forward", run: () => table.runClock() },
          Boolean(standing.clock?.since) && {
            label: t("Pause"),
            icon: "pause",
            run: () => table.pause(),
          },
          isNew
            ? { label: t("Learn the rules"), icon: "learn", run: () => this.#app.go("learn") }
            : { label: t("Analyse or save"), icon: "analyse", run: () => this.#study("analyse") },
          takenBack.length > 0 && {
            label: t("Redo"),
            icon: "redo",
            repeats: true,
            run: this.#redo,
          },
        ],
        isPaused,
      ),
      h("p.quiet", {}, sentences(seat, rules, t("Capture 25 seeds to win."))),
    ];
  }

  #result(/** @type {End} */ end) {
    const table = this.#table;
    const { sitting, standing } = table;
    const { terms } = sitting;
    const { shell } = this.#app;
    const hasMoves = sitting.game.moves !== "";
    const review = {
      label: t("Review the game"),
      icon: "review",
      run: () => this.#study("review"),
    };
    const retry = {
      label: t("Retry my mistakes"),
      icon: "retry",
      run: () => this.#study("retry", { side: standing.side }),
    };
    const next = {
      label: standing.goes_on ? t("Next game") : t("Play again"),
      icon: "play",
      run: () => shell.hold(table.playNext()),
    };
    const level = standing.goes_on ? undefined : this.#suggestedLevel();
    const other = level !== undefined && {
      label: t("Try level {level}", { level }),
      icon: "promote",
      run: () => shell.hold(table.start({ ...terms, level })),
    };
    const why =
      level !== undefined &&
      (level > Number(terms.level)
        ? t("You have won twice in a row at this level.")
        : t("An easier level may be more fun for now."));
    return [
      terms.isBestOfFive
        ? scoreboard(sitting, standing)
        : h("h3.result", {}, unbroken(outcome(end, table.names))),
      actions([next, other, hasMoves && review, hasMoves && terms.level !== null && retry], true),
      why && h("p.quiet", {}, why),
    ];
  }

  /** From a given game, the rules are that game's, and there is no match. */
  async #askTerms(/** @type {Terms} */ usual, /** @type {Game | undefined} */ game = undefined) {
    const { core, shell, shelf } = this.#app;
    const table = this.#table;
    const { levels } = await core.ask("about", {});
    const terms = { ...usual };
    const close = (/** @type {Promise<void>} */ work) => {
      shell.closeDialog();
      return shell.hold(work);
    };
    const start = {
      label: t("Start"),
      icon: "play",
      run: () => close(table.start(settled(terms), { game })),
    };
    const row = (/** @type {Kept} */ { id, sitting, isUnfinished, time }) => {
      if (!sitting || !isUnfinished || id === table.sitting.id) return [];
      const round =
        sitting.terms.isBestOfFive &&
        t("Best of five, game {n}", { n: sitting.winners.length + 1 });
      const details = [round, moveCount(sitting.game.moves.length), moment(time)];
      const resume = () => close(table.resume(sitting));
      return [h("li", {}, entry(titleOf(sitting.terms), details, resume))];
    };
    shell.openDialog(game ? t("Play on from here") : t("New game"), () => {
      const unfinished = game ? [] : shelf.list().flatMap(row);
      return [
        termsForm(terms, usual.level ?? USUAL_TERMS.level, levels, Boolean(game)),
        h("div.pinned", {}, actions([start], true)),
        unfinished.length > 0 && [h("h3", {}, t("Or go on with")), h("ol.games", {}, unfinished)],
      ];
    });
  }
}

/** Between friends, the first name that was typed is South's. */
function settled(/** @type {Terms} */ terms) {
  return terms.level === null ? { ...terms, side: /** @type {Side} */ (0) } : terms;
}

function titleOf(/** @type {Terms} */ terms) {
  const { level } = terms;
  if (level !== null) return t("You against level {level}", { level });
  return terms.names?.some((name) => name.trim())
    ? versus(playerNames(terms).map(shownName))
    : t("Two players");
}

function matchResult(/** @type {Terms} */ terms, /** @type {Standing} */ { wins, champion }) {
  const winner = champion ?? 0;
  const values = {
    who: shownName(playerNames(terms)[winner]),
    score: scoreOf([wins[winner], wins[1 - winner]]),
  };
  return values.who === YOU
    ? t("You win the match {score}.", values)
    : t("The match goes to {who}, {score}.", values);
}

/** A match: its players and their wins, and how each game went. */
function scoreboard(
  /** @type {Sitting} */ { terms, winners: earlier },
  /** @type {Standing} */ standing,
) {
  const { wins, winners, champion } = standing;
  const names = playerNames(terms).map(shownName);
  const state =
    champion === null
      ? t("Game {n}. The first to three wins.", { n: earlier.length + 1 })
      : matchResult(terms, standing);
  const game = (/** @type {0 | 1 | null} */ winner, /** @type {number} */ index) =>
    h("li.chip", {}, `${index + 1}. ${winner === null ? RESULTS.draw : names[winner]}`);
  return h(
    "div.score",
    {},
    h("h3", {}, h("span", {}, names[0]), h("b", {}, wins.join("–")), h("span", {}, names[1])),
    h("p.quiet", {}, unbroken(state)),
    winners.length > 0 && h("ol.tones", {}, winners.map(game)),
  );
}
