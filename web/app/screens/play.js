// The Play screen, and its dialog for the terms of a new game.

/** @import { Kept } from "../state/shelf.js" */
/** @import { App } from "./app.js" */
import { h } from "../ui/dom.js";
import { moveList } from "../ui/move-list.js";
import { actions, entry, menu, RULES, segments } from "../ui/parts.js";
import { setAddress } from "../ui/route.js";
import { capital, moment, outcome, played, plural, SIDES } from "../ui/words.js";
import { playerNames, Table, USUAL_TERMS } from "./table.js";
import { undoKeys } from "./walk.js";

const LEVEL_NAMES = { 0: "the easiest", 10: "full strength" };

const RULE_NOTES = {
  abapa: "The tournament rules. A move that would take all the opponent's seeds takes none.",
  awari:
    "The rules of the research papers. You may leave the opponent no seeds only if every move does.",
};

export class Play {
  /** The finished game that this visit has shown. @type {Sitting | undefined} */
  #ended;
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
    this.#ended = undefined;
    await table.refresh();
    const level = Number.parseInt(params.get("level") ?? "", 10);
    if (level >= 0 && level <= 10) {
      const seed = Math.abs(Number.parseInt(params.get("seed") ?? "", 10) % 2 ** 30);
      await table.start({ ...USUAL_TERMS, level }, { seed });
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
      },
      ...this.#caption(),
      controls: [
        { label: "New game", icon: "plus", run: () => shell.hold(this.#askTerms(sitting.terms)) },
        { label: "Take back", icon: "undo", disabled: !standing.can_take_back, run: takeBack },
        { label: "Hint", icon: "hint", disabled: isWaiting, run: () => table.hint() },
        { label: "Stop", icon: "stop", disabled: isWaiting, run: () => table.offerToStop() },
        { label: "Resign", icon: "resign", disabled: Boolean(end), run: () => table.resign() },
        { label: "Turn", icon: "flip", run: turn },
      ],
      cards: [
        { name: end ? "Result" : "Game", body: end ? this.#result(end) : this.#terms() },
        { name: "Moves", fills: true, body: moveList(study, walk.goTo) },
      ],
      pick: (place) => shell.hold(table.pick(place)),
      keys: { ...walk.keys, f: turn, ...undoKeys(takeBack, this.#redo) },
    };
  }

  #redo = () => this.#app.shell.hold(this.#table.redo());

  /** @type {Go} */
  #study = (route, params) => {
    this.#table.putOnShelf();
    this.#app.go(route, params);
  };

  /** @returns {Pick<View, "caption" | "tone">} */
  #caption() {
    const { walk, sitting, standing, remark, names } = this.#table;
    const { step, scene } = walk.node;
    const { end } = standing;
    const isForTwo = sitting.terms.level === null;
    if (walk.refusal) return { caption: walk.refusal, tone: "bad" };
    const move = step ? played(step, names[step.side]) : "";
    if (walk.node !== walk.study.last) {
      return { caption: `${move} Pick any pit to return to the game.`, tone: "variation" };
    }
    if (end) {
      const caption = `${step?.slam ?? ""} ${end.reason} ${outcome(end, names)}`;
      return { caption, tone: isForTwo || end.winner === standing.side ? "good" : undefined };
    }
    const turn = isForTwo ? `${names[scene.mover]} to move.` : "Your move.";
    const state = standing.is_engines_turn ? "Bonduc is thinking…" : turn;
    return { caption: remark?.words ?? `${move} ${state}` };
  }

  #terms() {
    const { sitting, standing } = this.#table;
    const { terms, game, takenBack = [] } = sitting;
    const seat = terms.level === null ? "" : `You play ${SIDES[standing.side]}. `;
    const isNew = !game.moves && !this.#app.store.keys("lesson").length;
    return [
      h("h3", {}, titleOf(terms)),
      h("p.quiet", {}, `${seat}${capital(game.rules)} rules. Capture 25 seeds to win.`),
      scoreboard(terms, standing),
      actions([
        isNew
          ? { label: "Learn the rules", icon: "learn", run: () => this.#app.go("learn") }
          : { label: "Analyse or save", icon: "analyse", run: () => this.#study("analyse") },
        takenBack.length > 0 && { label: "Redo", icon: "redo", repeats: true, run: this.#redo },
      ]),
    ];
  }

  #result(/** @type {End} */ end) {
    const table = this.#table;
    const { sitting, standing } = table;
    const hasMoves = sitting.game.moves !== "";
    const review = { label: "Review the game", icon: "review", run: () => this.#study("review") };
    const retry = {
      label: "Retry my mistakes",
      icon: "retry",
      run: () => this.#study("retry", { side: standing.side }),
    };
    const next = {
      label: standing.goes_on ? "Next game" : "Play again",
      icon: "play",
      run: () => this.#app.shell.hold(table.playNext()),
    };
    return [
      h("h3.result", {}, outcome(end, table.names)),
      scoreboard(sitting.terms, standing),
      actions([hasMoves && review, hasMoves && sitting.terms.level !== null && retry, next], true),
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
    const start = { label: "Start", icon: "play", run: () => close(table.start(terms, { game })) };
    const row = (/** @type {Kept} */ { id, sitting, isUnfinished, time }) => {
      if (!sitting || !isUnfinished || id === table.sitting.id) return [];
      const round =
        sitting.terms.isBestOfFive && `Best of five, game ${sitting.winners.length + 1}`;
      const details = [round, plural(sitting.game.moves.length, "move"), moment(time)];
      const resume = () => close(table.resume(sitting));
      return [h("li", {}, entry(titleOf(sitting.terms), details, resume))];
    };
    shell.openDialog(game ? "Play on from here" : "New game", () => {
      const unfinished = game ? [] : shelf.list().flatMap(row);
      return [
        termsForm(terms, usual.level ?? USUAL_TERMS.level, levels, Boolean(game)),
        actions([start], true),
        unfinished.length > 0 && [h("h3", {}, "Or go on with"), h("ol.games", {}, unfinished)],
      ];
    });
  }
}

/** It changes `terms` as the user chooses. @type {(terms: Terms, usualLevel: number | null, levels: About["levels"], isFromPosition: boolean) => Content} */
function termsForm(terms, usualLevel, levels, isFromPosition) {
  const set = (/** @type {Partial<Terms>} */ changes) => Object.assign(terms, changes);
  /** @type {[number, string][]} */
  const strengths = levels.map(({ level, elo }) => {
    const notes = [Reflect.get(LEVEL_NAMES, level), elo !== null && `Elo ${elo}`].filter(Boolean);
    return [level, [`Level ${level}`, ...notes].join(" · ")];
  });
  return [
    segments(
      "Opponent",
      [
        [true, "Bonduc"],
        [false, "A friend here"],
      ],
      terms.level !== null,
      (isEngine) => set({ level: isEngine ? usualLevel : null }),
    ),
    terms.level !== null && menu("Strength", strengths, terms.level, (level) => set({ level })),
    !isFromPosition &&
      segments(
        "Length",
        [
          [false, "One game"],
          [true, "Best of five"],
        ],
        terms.isBestOfFive,
        (isBestOfFive) => set({ isBestOfFive }),
      ),
    terms.isBestOfFive
      ? h(
          "p.quiet",
          {},
          "The first to three wins. Lots decide who starts, and then you take turns.",
        )
      : terms.level !== null &&
        segments(
          "Your side",
          [
            [0, "South"],
            [null, "By lot"],
            [1, "North"],
          ],
          terms.side,
          (side) => set({ side: /** @type {Side | null} */ (side) }),
        ),
    !isFromPosition && segments("Rules", RULES, terms.rules, (rules) => set({ rules })),
    !isFromPosition && h("p.quiet", {}, RULE_NOTES[terms.rules], " South starts."),
  ];
}

function titleOf(/** @type {Terms} */ { level }) {
  return level === null ? "Two players" : `You against level ${level}`;
}

function scoreboard(/** @type {Terms} */ terms, /** @type {Standing} */ { wins, champion }) {
  if (!terms.isBestOfFive) return null;
  const names = playerNames(terms);
  const state =
    champion === null
      ? "The first to three wins."
      : `The match goes to ${names[champion].replace("You", "you")}.`;
  return h("p.score", {}, `${names[0]} `, h("b", {}, wins.join("–")), ` ${names[1]}. ${state}`);
}
