// The game that is being played, against the engine or between two people. The store holds it and
// the core applies its rules, so every tab shows the same game.

/** @import { Node } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { Refusal } from "../core/core.js";
import { newId, playedTree } from "../state/shelf.js";
import { Study } from "../state/study.js";
import { isSame } from "../state/tree.js";
import { outcome, SIDES, worth } from "../ui/words.js";
import { Walk } from "./walk.js";

/** The engine waits this long, in seeds' times, so that its move can be told from the user's. */
const COURTESY = 2;
const DAMAGED = "The game that this browser kept is damaged, so a new one begins.";

/** @type {Terms} */
export const USUAL_TERMS = { level: 3, side: 0, rules: "abapa", isBestOfFive: false };

/** The first player's name and the second's. */
export function playerNames(/** @type {Terms} */ { level }) {
  return level === null ? ["Player 1", "Player 2"] : ["You", `Bonduc, level ${level}`];
}

export class Table {
  /** What the board shows. @type {Sitting} */
  sitting;
  /** @type {Standing} */
  standing;
  /** @type {Walk} */
  walk;
  /** Shown until a game is stored, which only playing does. @type {Sitting | undefined} */
  #blank;
  /** @type {Sitting | undefined} */
  #damaged;
  /** A hint or an answer, which holds while its position does. @type {{node: Node, words: string, place?: number} | undefined} */
  #remark;
  /** What the engine is choosing a move for, or judging. @type {Sitting | undefined} */
  #attended;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
    app.store.onChange((key) => key === "play" && this.sitting && this.refresh());
  }

  /** South's and North's, as one would say them. */
  get names() {
    if (this.sitting.terms.level === null) return this.walk.study.names;
    return SIDES.map((_, side) => (side === this.standing.side ? "You" : "Bonduc"));
  }

  get remark() {
    return this.#remark?.node === this.walk.node ? this.#remark : undefined;
  }

  /** @returns {Sitting | undefined} */
  get #stored() {
    const stored = this.#app.store.read("play");
    return stored && stored !== this.#damaged ? stored : this.#blank;
  }

  /** Shows the game as it is stored now. */
  async refresh() {
    this.#blank ??= await this.#seat(USUAL_TERMS);
    while (this.#stored && this.#stored !== this.sitting) {
      const sitting = this.#stored;
      await this.#show(sitting).catch((error) => {
        if (!(error instanceof Refusal) || sitting === this.#blank) throw error;
        this.#damaged = sitting;
        this.#app.shell.notify(DAMAGED);
      });
    }
    this.#app.shell.redraw();
  }

  async #show(/** @type {Sitting} */ sitting) {
    const { core, store } = this.#app;
    const standing = await core.ask("sit", { sitting });
    const tree = playedTree(sitting);
    const grown = await core.ask("grow", { tree });
    if (sitting !== this.#stored || sitting === this.sitting) return;
    if (sitting.id === this.sitting?.id) {
      const { study, node } = this.walk;
      const wasLatest = node === study.last;
      study.take(tree, grown);
      if (wasLatest || standing.end) study.node = study.last;
    } else {
      const study = new Study(tree, grown);
      const [id, flipped] = store.place("play") ?? [];
      const usual = sitting.flipped ?? (sitting.terms.level !== null && standing.side === 1);
      [study.node, study.flipped] = [study.last, id === sitting.id ? flipped : usual];
      this.walk = new Walk(this.#app, study);
    }
    [this.sitting, this.standing, this.#remark] = [sitting, standing, undefined];
  }

  turn() {
    const { study } = this.walk;
    study.flipped = !study.flipped;
    this.#app.store.setPlace("play", [this.sitting.id, study.flipped]);
  }

  /** A new game, with its players in their seats. @returns {Promise<Sitting>} */
  async #seat(/** @type {Terms} */ terms, /** @type {Partial<Sitting>} */ given = {}) {
    const seed = given.seed || crypto.getRandomValues(new Uint32Array(1))[0] >>> 2;
    const { game = { rules: terms.rules, moves: "" }, winners = [] } = given;
    const sitting = { id: newId(), terms, seed, winners, game, tags: [] };
    const { side } = await this.#app.core.ask("sit", { sitting });
    const tags = new Map(SIDES.map((name, seat) => [name, playerNames(terms)[seat ^ side]]));
    tags.set("Date", new Date().toLocaleDateString("sv").replaceAll("-", "."));
    if (terms.isBestOfFive) tags.set("Round", String(winners.length + 1));
    return { ...sitting, tags: [...tags] };
  }

  async start(/** @type {Terms} */ terms, /** @type {Partial<Sitting>} */ given = {}) {
    await this.takeUp(await this.#seat(terms, given));
  }

  /** Puts another game on the table. One that is in progress goes on the shelf, to be resumed. */
  async takeUp(/** @type {Sitting} */ next) {
    const { shelf, shell } = this.#app;
    await this.refresh();
    const { sitting, standing } = this;
    if (next.id === sitting.id) return;
    if (hasBegun(standing)) shelf.keepSitting(sitting, standing.goes_on);
    if (hasBegun(standing) && standing.goes_on) {
      const kind = sitting.terms.isBestOfFive ? "match" : "game";
      shell.notify(`Your unfinished ${kind} is kept, under New game.`, () => this.resume(sitting));
    }
    this.#replace(next);
    await this.refresh();
  }

  /** Goes back to a game, as it is on the shelf now. */
  resume(/** @type {Sitting} */ sitting) {
    const kept = this.#app.shelf.list().find(({ id }) => id === sitting.id);
    return this.takeUp(kept?.sitting ?? sitting);
  }

  /** The next game of the match, or another on the same terms. */
  async playNext() {
    const { sitting, standing } = this;
    const match = standing.goes_on ? { seed: sitting.seed, winners: standing.winners } : {};
    const next = await this.#seat(sitting.terms, match);
    if (sitting === this.#stored) {
      this.#app.shelf.keepSitting(sitting, false);
      await this.#store(next);
    }
    await this.refresh();
  }

  /** Has Analyse and Review show this game. */
  putOnShelf() {
    const { sitting, standing, walk } = this;
    const { shelf } = this.#app;
    if (!shelf.has(sitting.id)) shelf.keepSitting(sitting, hasBegun(standing) && standing.goes_on);
    shelf.turnTo(sitting.id, { moves: walk.study.gameAt().moves, flipped: walk.study.flipped });
  }

  /**
   * Does something in the game that was on the board when it was meant, or nothing if that is gone.
   * A resignation or a take-back still applies if the engine has replied in between.
   */
  async #act(/** @type {Act} */ act, meant = this.sitting) {
    const { core, store } = this.#app;
    const isOfPosition = meant.terms.level === null || (act !== "resign" && act !== "take_back");
    for (;;) {
      await this.refresh();
      const { sitting, standing: before } = this;
      if (sitting.id !== meant.id || (isOfPosition && !isSame(sitting.game, meant.game))) return;
      if (act === "take_back" ? !before.can_take_back : before.end) return;
      const standing = await core.ask("sit", { sitting, act });
      if (sitting !== this.#stored) continue;
      const { game, tags, takenBack = [] } = sitting;
      /** @type {Sitting} */
      const next = { ...sitting, game: { ...game, moves: standing.moves }, tags: standing.tags };
      next.takenBack = act === "take_back" ? [...takenBack, { game, tags }] : undefined;
      // A game that was played out or reviewed stays on the shelf as it is, and a copy goes on.
      const isPlayedOut = this.walk.study.last.scene.end;
      if (act === "take_back" && (isPlayedOut || store.read(`review:${sitting.id}`))) {
        this.#app.shelf.keepSitting(sitting, false);
        next.id = newId();
      }
      return this.#store(next, standing);
    }
  }

  /** Every change of the game goes through here. */
  async #store(/** @type {Sitting} */ next, /** @type {Standing | undefined} */ known = undefined) {
    const { core, shelf, store } = this.#app;
    this.#replace(next);
    const standing = known ?? (await core.ask("sit", { sitting: next }));
    if (hasBegun(standing) || shelf.has(next.id)) {
      shelf.keepSitting(next, hasBegun(standing) && standing.goes_on);
    }
    if (standing.end && next.game.moves) store.update("open", () => next.id);
    await this.refresh();
  }

  /** If it turns out that another tab has played on meanwhile, its game stands. */
  #replace(/** @type {Sitting} */ next) {
    const { store } = this.#app;
    const seen = store.read("play");
    store.update("play", (now) => (isSame(now, seen) ? next : now));
  }

  async pick(/** @type {number} */ place) {
    const { walk, sitting, standing } = this;
    if (walk.node !== walk.study.last) return walk.goTo(walk.study.last);
    // The caption already says how the game ended, and a refusal would cover that.
    if (standing.end) return;
    if (standing.is_engines_turn) return walk.refuse("Bonduc is thinking.");
    const choice = (await walk.look()).choices[place];
    if (typeof choice === "string") walk.refuse(choice);
    else await this.#act({ play: choice.move }, sitting);
  }

  /** Lets the engine move if it is its turn, and else looks whether the game has run dry. */
  async attend() {
    const { sitting, standing } = this;
    const { core, shell } = this.#app;
    if (standing.end || this.#attended === sitting) return;
    this.#attended = sitting;
    const { game, terms, seed, winners } = sitting;
    if (terms.level === null || !standing.is_engines_turn) {
      if (await core.ask("dry", { game })) {
        this.#say(sitting, "No capture can happen any more. You can agree to stop.");
      }
      return;
    }
    const pause = async () => {
      await shell.settled();
      await new Promise((resolve) => setTimeout(resolve, COURTESY * shell.pace));
    };
    const choice = { level: terms.level, seed: seed + 1000 * winners.length + game.moves.length };
    const [step] = await Promise.all([core.ask("choose", { game, ...choice }), pause()]);
    await this.#act({ play: step.move }, sitting);
  }

  async takeBack() {
    await this.#act("take_back");
    this.walk.goTo(this.walk.study.last);
  }

  /** Plays again what was last taken back. */
  async redo() {
    const { sitting } = this;
    const { takenBack = [] } = sitting;
    if (takenBack.length === 0 || sitting !== this.#stored) return;
    await this.#store({ ...sitting, ...takenBack.at(-1), takenBack: takenBack.slice(0, -1) });
  }

  async hint() {
    const { sitting, walk } = this;
    walk.goTo(walk.study.last);
    this.#say(sitting, "Looking for a good move…");
    const best = await this.#app.core.ask("hint", { game: sitting.game });
    this.#say(sitting, `Try ${best.move}: ${worth(best)}.`, best.from);
  }

  resign() {
    const { sitting, standing, walk } = this;
    const { shell } = this.#app;
    const loser = sitting.terms.level === null ? walk.study.last.scene.mover : standing.side;
    const words = `${SIDES[loser]} gives up, and ${SIDES[1 - loser]} wins this game.`;
    const run = () => shell.hold(this.#act("resign", sitting));
    shell.confirm("Resign?", words, { label: "Resign", icon: "resign", run });
  }

  async offerToStop() {
    const { sitting, walk } = this;
    const { core, shell } = this.#app;
    const isAgainstEngine = sitting.terms.level !== null;
    walk.goTo(walk.study.last);
    const { stop } = await walk.look();
    const run = async () => {
      if (isAgainstEngine) this.#say(sitting, "Bonduc is considering it…");
      const agrees = !isAgainstEngine || (await core.ask("offer", { game: sitting.game }));
      if (agrees) await this.#act("stop", sitting);
      else this.#say(sitting, "Bonduc plays on: it expects more than a stop would give it.");
    };
    const words = `Each side keeps the seeds in its own row. ${outcome(stop, this.names)}`;
    const label = isAgainstEngine ? "Offer to stop" : "We both agree";
    shell.confirm("Agree to stop?", words, { label, icon: "stop", run });
  }

  /** @type {(about: Sitting, words: string, place?: number) => void} */
  #say = (about, words, place) => {
    if (about === this.sitting) this.#remark = { node: this.walk.study.last, words, place };
    this.#app.shell.redraw();
  };
}

/** Whether a person has done anything in the game or its match. */
function hasBegun(/** @type {Standing} */ { can_take_back, winners }) {
  return can_take_back || winners.length > 0;
}
