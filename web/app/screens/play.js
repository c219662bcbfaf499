// The Play screen.

/** @import { Series, Terms } from "../state/series.js" */
/** @import { App } from "./app.js" */
import { SIDES } from "../board/board.js";
import {
  after,
  champion,
  firstPlayersSide,
  newSeries,
  playerNames,
  USUAL_TERMS,
  wins,
} from "../state/series.js";
import { Study, treeOf } from "../state/study.js";
import { h } from "../ui/dom.js";
import { moveList } from "../ui/move-list.js";
import { actions } from "../ui/parts.js";
import { capital, outcome, played } from "../ui/words.js";
import { askTerms } from "./new-game.js";
import { Sitting } from "./sitting.js";

/** @typedef {{series: Series, tree: Tree, flipped: boolean, declared?: End, shelved?: [string, string]}} Kept */

const DAMAGED = "The game that this browser kept is damaged, so a new one begins.";

export class Play {
  /** @type {Sitting} */
  #sitting;
  /** The id of the game's copy on the shelf, and the tree that was copied. @type {[string, string] | undefined} */
  #shelved;
  #written = "";
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter(/** @type {URLSearchParams} */ params) {
    /** @type {Kept | undefined} */
    const kept = this.#sitting ? undefined : this.#app.store.read("play");
    if (kept) await this.#resume(kept).catch(() => this.#app.shell.notify(DAMAGED));
    const level = Number.parseInt(params.get("level") ?? "", 10);
    const isLevel = level >= 0 && level <= 10;
    if (!this.#sitting || isLevel) {
      const seed = Math.abs(Number.parseInt(params.get("seed") ?? "", 10) % 2 ** 30);
      await this.#start(newSeries({ ...USUAL_TERMS, ...(isLevel && { level }) }, seed));
    }
    if (params.get("from") === "board") {
      const study = await this.#app.shelf.current();
      const { level } = this.#sitting.series.terms;
      /** @type {Terms} */
      const terms = {
        level: level ?? USUAL_TERMS.level,
        side: study.node.scene.mover,
        rules: study.rules,
        isBestOfFive: false,
      };
      askTerms(this.#app, terms, (chosen) => this.#start(newSeries(chosen), study.gameAt()), true);
    }
    history.replaceState(history.state, "", "#/play");
  }

  async #resume(/** @type {Kept} */ kept) {
    const study = await Study.grow(this.#app.core, kept.tree);
    [study.node, study.flipped] = [study.last, kept.flipped];
    this.#sitting = new Sitting(this.#app, study, kept.series);
    [this.#sitting.declared, this.#shelved] = [kept.declared, kept.shelved];
  }

  async #start(/** @type {Series} */ series, game = { rules: series.terms.rules, moves: "" }) {
    const study = await Study.grow(this.#app.core, treeOf(game));
    if (this.#sitting?.study.root.children[0]) this.#shelve();
    const side = firstPlayersSide(series);
    playerNames(series.terms).forEach((name, player) => {
      study.setTag(SIDES[(side + player) % 2], name);
    });
    study.setTag("Date", new Date().toLocaleDateString("sv").replaceAll("-", "."));
    if (series.terms.isBestOfFive) study.setTag("Round", String(series.winners.length + 1));
    [study.node, study.flipped] = [study.last, series.terms.level !== null && side === 1];
    [this.#sitting, this.#shelved] = [new Sitting(this.#app, study, series), undefined];
    this.#app.shell.redraw();
  }

  /** Puts a copy of the game among the user's games, once for each state of it. */
  #shelve() {
    const { shelf } = this.#app;
    const { study } = this.#sitting;
    const tree = JSON.stringify(study.tree);
    const [id, copied] = this.#shelved ?? [];
    if (id && copied === tree && shelf.has(id)) return id;
    this.#shelved = [shelf.put(study), tree];
    return this.#shelved[0];
  }

  #save() {
    const { series, study, declared } = this.#sitting;
    /** @type {Kept} */
    const kept = {
      series,
      tree: study.tree,
      flipped: study.flipped,
      declared,
      shelved: this.#shelved,
    };
    const text = JSON.stringify(kept);
    if (text !== this.#written) this.#app.store.write("play", kept);
    this.#written = text;
  }

  async #study(/** @type {string} */ route, params = {}) {
    const id = this.#shelve();
    this.#save();
    if (!(await this.#app.shelf.reopen(id))) await this.#app.shelf.open(this.#sitting.study.tree);
    this.#app.go(route, params);
  }

  #askTerms = () =>
    askTerms(this.#app, this.#sitting.series.terms, (terms) => this.#start(newSeries(terms)));

  /** @returns {View} */
  view() {
    const sitting = this.#sitting;
    const { study, end, series } = sitting;
    sitting.attend();
    this.#save();
    const board = sitting.board();
    const isLatest = sitting.node === study.last;
    const isWaiting = Boolean(end) || sitting.isEnginesTurn;
    const isScored = Boolean(end) && series.terms.isBestOfFive;
    return {
      board: {
        ...board,
        names: sitting.names,
        end: isLatest ? end : undefined,
        moves: isLatest && !isWaiting ? board.moves : undefined,
        hint: sitting.remark?.place,
      },
      ...this.#caption(),
      controls: [
        { label: "New game", icon: "plus", run: this.#askTerms },
        {
          label: "Take back",
          icon: "undo",
          disabled: isScored || !(sitting.lastOwnMove || sitting.declared),
          run: () => sitting.takeBack(),
        },
        { label: "Hint", icon: "hint", disabled: isWaiting, run: () => sitting.hint() },
        { label: "Stop", icon: "stop", disabled: isWaiting, run: () => sitting.offerToStop() },
        { label: "Resign", icon: "resign", disabled: Boolean(end), run: () => sitting.resign() },
        { ...sitting.controls.flip, label: "Turn", bare: false },
      ],
      cards: [
        { name: end ? "Result" : "Game", body: end ? this.#result(end) : this.#terms() },
        { name: "Moves", fills: true, body: moveList(study, sitting.goTo) },
      ],
      pick: (place) => sitting.pick(place),
      keys: sitting.keys,
    };
  }

  /** @returns {Pick<View, "caption" | "tone">} */
  #caption() {
    const { node, study, end, refusal, remark, isEnginesTurn, level, ownSide } = this.#sitting;
    const { step, scene } = node;
    if (refusal) return { caption: refusal, tone: "bad" };
    const { names } = this.#sitting;
    const move = step ? played(step, names[step.side]) : "";
    if (node !== study.last)
      return { caption: `${move} Pick any pit to return to the game.`, tone: "variation" };
    if (end) {
      const caption = `${step?.slam ?? ""} ${end.reason} ${outcome(end, names)}`;
      return { caption, tone: level === null || end.winner === ownSide ? "good" : undefined };
    }
    const turn = level === null ? `${names[scene.mover]} to move.` : "Your move.";
    return { caption: remark?.words ?? `${move} ${isEnginesTurn ? "Bonduc is thinking…" : turn}` };
  }

  #terms() {
    const { series, study, level, ownSide } = this.#sitting;
    const title = level === null ? "Two players" : `You against level ${level}`;
    const seat = level === null ? "" : `You play ${SIDES[ownSide]}. `;
    const isNew = !study.root.children[0] && !this.#app.store.keys("lesson").length;
    return [
      h("h3", {}, title),
      h("p.quiet", {}, `${seat}${capital(study.rules)} rules. Capture 25 seeds to win.`),
      scoreboard(series),
      actions([
        isNew && { label: "Learn the rules", icon: "learn", run: () => this.#app.go("learn") },
        !isNew && { label: "Analyse or save", icon: "analyse", run: () => this.#study("analyse") },
      ]),
    ];
  }

  #result(/** @type {End} */ end) {
    const { series, study, level, ownSide } = this.#sitting;
    const counted = after(series, end);
    const goesOn = series.terms.isBestOfFive && champion(counted) < 0;
    const hasMoves = study.root.children.length > 0;
    const next = () => this.#start(goesOn ? counted : newSeries(series.terms));
    return [
      h("h3.result", {}, outcome(end, this.#sitting.names)),
      scoreboard(counted),
      actions(
        [
          hasMoves && {
            label: "Review the game",
            icon: "review",
            run: () => this.#study("review"),
          },
          hasMoves &&
            level !== null && {
              label: "Retry my mistakes",
              icon: "retry",
              run: () => this.#study("retry", { side: ownSide }),
            },
          { label: goesOn ? "Next game" : "Play again", icon: "play", run: next },
        ],
        true,
      ),
    ];
  }
}

function scoreboard(/** @type {Series} */ series) {
  if (!series.terms.isBestOfFive) return null;
  const names = playerNames(series.terms);
  const [first, second] = wins(series);
  const winner = names[champion(series)];
  const state = winner
    ? `The match goes to ${winner === "You" ? "you" : winner}.`
    : "The first to three wins.";
  return h(
    "p.score",
    {},
    `${names[0]} `,
    h("b", {}, `${first}–${second}`),
    ` ${names[1]}. ${state}`,
  );
}
