// One game that is being played, against the engine or between two people.

/** @import { Series } from "../state/series.js" */
/** @import { Node } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { SIDES } from "../board/board.js";
import { firstPlayersSide } from "../state/series.js";
import { outcome, worth } from "../ui/words.js";
import { Walk } from "./walk.js";

/** The engine waits this long, in seeds' times, so that its move can be told from the user's. */
const COURTESY = 2;

export class Sitting extends Walk {
  /** By resignation or agreement. @type {End | undefined} */
  declared;
  /** A hint or an answer, which holds while its position does. @type {{node: Node, words: string, place?: number} | undefined} */
  #remark;
  /** The position that the engine is choosing a move for, or judging. @type {Node | undefined} */
  #attended;

  constructor(
    /** @type {App} */ app,
    /** @type {import("../state/study.js").Study} */ study,
    /** @type {Series} */ series,
  ) {
    super(app, study);
    this.series = series;
    this.ownSide = firstPlayersSide(series);
    this.level = series.terms.level;
  }

  get end() {
    return this.declared ?? this.study.last.scene.end;
  }

  /** South's and North's, as one would say them. */
  get names() {
    if (this.level === null) return this.study.names;
    return SIDES.map((_, side) => (side === this.ownSide ? "You" : "Bonduc"));
  }

  get remark() {
    return this.#remark?.node === this.node ? this.#remark : undefined;
  }

  get isEnginesTurn() {
    return !this.end && this.level !== null && this.study.last.scene.mover !== this.ownSide;
  }

  /** The last move that a person made. */
  get lastOwnMove() {
    const isOwn = (/** @type {Node} */ { step }) =>
      step && (this.level === null || step.side === this.ownSide);
    return this.study.mainLine.findLast(isOwn);
  }

  async pick(/** @type {number} */ place) {
    const { last } = this.study;
    if (this.node !== last) this.goTo(last);
    else if (this.end) this.refuse("The game is over.");
    else if (this.isEnginesTurn) this.refuse("Bonduc is thinking.");
    else await this.play(place);
  }

  /** Lets the engine move if it is its turn, and else looks whether the game has run dry. */
  async attend() {
    const { study, core, level } = this;
    const node = study.last;
    if (this.end || this.#attended === node) return;
    this.#attended = node;
    const game = study.gameAt(node);
    const isStale = () => study.last !== node || this.#attended !== node || this.end;
    if (level === null || !this.isEnginesTurn) {
      const isDry = await core.ask("dry", { game });
      if (isDry && !isStale())
        this.#say(node, "No capture can happen any more. You can agree to stop.");
      return;
    }
    const seed = this.series.seed + 1000 * this.series.winners.length + node.ply;
    const [step] = await Promise.all([core.ask("choose", { game, level, seed }), this.#pause()]);
    if (isStale()) return;
    const next = study.add(node, step);
    this.goTo(this.node === node ? next : this.node);
  }

  async #pause() {
    await this.shell.settled();
    await new Promise((resolve) => setTimeout(resolve, COURTESY * this.shell.pace));
  }

  takeBack() {
    const move = this.lastOwnMove;
    if (move && !this.declared) this.study.remove(move);
    for (const tag of ["Result", "Winner", "Termination"]) this.study.setTag(tag, undefined);
    [this.declared, this.#attended, this.#remark] = [undefined, undefined, undefined];
    this.goTo(this.study.last);
  }

  async hint() {
    const node = this.study.last;
    this.goTo(node);
    this.#say(node, "Looking for a good move…");
    const best = await this.core.ask("hint", { game: this.study.gameAt(node) });
    this.#say(node, `Try ${best.move}: ${worth(best)}.`, best.from);
  }

  resign() {
    const { scene } = this.study.last;
    const loser = this.level === null ? scene.mover : this.ownSide;
    const winner = loser === 0 ? 1 : 0;
    const run = () => {
      this.study.setTag("Winner", SIDES[winner]);
      const end = { ...scene, winner, reason: `${SIDES[loser]} resigned.`, isResigned: true };
      this.#declare(/** @type {End} */ (end), `${SIDES[loser]} lost by resignation`);
    };
    const words = `${SIDES[loser]} gives up, and ${SIDES[winner]} wins this game.`;
    this.shell.confirm("Resign?", words, { label: "Resign", icon: "resign", run });
  }

  async offerToStop() {
    const node = this.study.last;
    this.goTo(node);
    const { stop } = await this.look();
    const run = async () => {
      this.#say(node, "Bonduc is considering it…");
      const agrees =
        this.level === null || (await this.core.ask("offer", { game: this.study.gameAt(node) }));
      if (this.study.last !== node || this.end) return;
      if (!agrees)
        return this.#say(node, "Bonduc plays on: it expects more than a stop would give it.");
      this.study.setTag("Result", stop.stores.join("-"));
      this.#declare(stop, "Ended by agreement");
    };
    const words = `Each side keeps the seeds in its own row. ${outcome(stop, this.names)}`;
    const label = this.level === null ? "We both agree" : "Offer to stop";
    this.shell.confirm("Agree to stop?", words, { label, icon: "stop", run });
  }

  #declare(/** @type {End} */ end, /** @type {string} */ termination) {
    this.declared = end;
    this.study.setTag("Termination", termination);
    this.goTo(this.study.last);
  }

  /** @type {(node: Node, words: string, place?: number) => void} */
  #say = (node, words, place) => {
    this.#remark = { node, words, place };
    this.shell.redraw();
  };
}
