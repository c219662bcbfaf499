// The game that is being played, against the engine or between two people. The store holds it and
// the core applies its rules, so every tab shows the same game.

/** @import { Node } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { Refusal } from "../core/core.js";
import { newId, playedTree } from "../state/shelf.js";
import { Study } from "../state/study.js";
import { isSame } from "../state/tree.js";
import { fromCore, t } from "../ui/language.js";
import { advice, outcome, sentences, SIDE_TAGS, SIDES, YOU } from "../ui/words.js";
import { Walk } from "./walk.js";

/** The engine waits this long, in seeds' times, so that its move can be told from the user's. */
const COURTESY = 2;
const DAMAGED = t("The game that this browser kept is damaged, so a new one begins.");

/** @type {Terms} */
export const USUAL_TERMS = { level: 3, side: 0, rules: "abapa", isBestOfFive: false };

/** The first player's name and the second's, as they are stored. */
export function playerNames(/** @type {Terms} */ { level, names = [] }) {
  const [first, second] = names.map((name) => name.trim());
  if (level === null) return [first || "Player 1", second || "Player 2"];
  return [first || "You", `Bonduc, level ${level}`];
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
    return SIDES.map((_, side) => (side === this.standing.side ? YOU : "Bonduc"));
  }

  /** Whether a clock that had begun has been stopped, in a game that goes on. */
  get isPaused() {
    const { clock, end } = this.standing;
    return Boolean(clock?.times.length) && clock?.since === null && !end;
  }

  /** South's and North's, as they are now. @returns {ClockView[] | undefined} */
  get clocks() {
    const { clock, time_left } = this.standing;
    return time_left?.map((left, side) => {
      const since = side === this.walk.study.last.scene.mover ? (clock?.since ?? null) : null;
      const spent = since === null ? 0 : Math.max(Date.now() - since, 0);
      return { left: Math.max(left - spent, 0), isRunning: since !== null };
    });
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
      // In a match the sides change, but each player stays at their own edge of the board.
      const isSeated = sitting.terms.level !== null || sitting.terms.isBestOfFive;
      const usual = sitting.flipped ?? (isSeated && standing.side === 1);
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
    const tags = new Map(SIDE_TAGS.map((name, seat) => [name, playerNames(terms)[seat ^ side]]));
    tags.set("Date", new Date().toLocaleDateString("sv").replaceAll("-", "."));
    if (terms.isBestOfFive) tags.set("Round", String(winners.length + 1));
    if (terms.clock) tags.set("TimeControl", `${terms.clock.time}+${terms.clock.increment}`);
    return { ...sitting, tags: [...tags] };
  }

  async start(/** @type {Terms} */ terms, /** @type {Partial<Sitting>} */ given = {}) {
    await this.takeUp(await this.#seat(terms, given));
  }

  /** Puts another game on the table. One that is in progress goes on the shelf, to be resumed. */
  async takeUp(/** @type {Sitting} */ next) {
    const { shelf, shell } = this.#app;
    await this.refresh();
    if (next.id === this.sitting.id) return;
    if (this.standing.clock?.since) await this.#act("pause");
    const { sitting, standing } = this;
    if (hasBegun(standing)) shelf.keepSitting(sitting, standing.goes_on);
    if (hasBegun(standing) && standing.goes_on) {
      const words = sitting.terms.isBestOfFive
        ? t("Your unfinished match is kept, under New game.")
        : t("Your unfinished game is kept, under New game.");
      shell.notify(words, () => this.resume(sitting));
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
   * A resignation still applies if there has been a reply in between, and a take-back if that was
   * the engine's. `sowing` is the time that a move takes to show.
   */
  async #act(/** @type {Act} */ act, meant = this.sitting, sowing = 0) {
    const { core, store } = this.#app;
    const isOfClock = act === "pause" || act === "resume";
    const isOfPosition =
      typeof act === "object"
        ? "play" in act
        : act === "stop" || (act === "take_back" && meant.terms.level === null);
    for (;;) {
      await this.refresh();
      const { sitting, standing: before } = this;
      if (sitting.id !== meant.id || (isOfPosition && !isSame(sitting.game, meant.game))) return;
      if (act === "take_back" ? !before.can_take_back : before.end) return;
      const standing = await core.ask("sit", { sitting, act, at: { now: Date.now(), sowing } });
      if (sitting !== this.#stored) continue;
      const { game, tags, clock, takenBack = [] } = sitting;
      /** @type {Sitting} */
      const next = { ...sitting, game: { ...game, moves: standing.moves }, tags: standing.tags };
      next.clock = standing.clock;
      const old = { game, tags, clock: clock && { ...clock, since: null } };
      if (!isOfClock) next.takenBack = act === "take_back" ? [...takenBack, old] : undefined;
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
    if (standing.is_engines_turn) return walk.refuse(t("Bonduc is thinking."));
    const choice = (await walk.look()).choices[place];
    if (typeof choice === "string") walk.refuse(fromCore(choice));
    else await this.#play(choice, sitting);
  }

  #play(/** @type {Step} */ step, /** @type {Sitting} */ sitting) {
    return this.#act({ play: step.move }, sitting, this.#app.shell.sowingTime(step));
  }

  pause() {
    return this.#act("pause");
  }

  /** Starts a clock that was paused. The core ends the game if its time has run out. */
  runClock() {
    return this.#act("resume");
  }

  /** Lets the engine move if it is its turn, and else looks whether the game has run dry. */
  async attend() {
    const { sitting, standing } = this;
    const { core, shell } = this.#app;
    if (standing.end || this.isPaused || this.#attended === sitting) return;
    this.#attended = sitting;
    const { game, terms, seed, winners } = sitting;
    if (terms.level === null || !standing.is_engines_turn) {
      if (await core.ask("dry", { game })) {
        this.#say(sitting, t("No capture can happen any more. You can agree to stop."));
      }
      return;
    }
    const pause = async () => {
      await shell.settled();
      await new Promise((resolve) => setTimeout(resolve, COURTESY * shell.pace));
    };
    const choice = { level: terms.level, seed: seed + 1000 * winners.length + game.moves.length };
    const [step] = await Promise.all([core.ask("choose", { game, ...choice }), pause()]);
    if (!this.isPaused) await this.#play(step, sitting);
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
    this.#say(sitting, t("Looking for a good move…"));
    const best = await this.#app.core.ask("hint", { game: sitting.game });
    this.#say(sitting, advice(best), best.from);
  }

  /** Between friends, either may resign at any time. */
  resign() {
    const { sitting, standing, names } = this;
    const { shell } = this.#app;
    /** @type {(label: string, side: number) => Control} */
    const by = (label, side) => ({
      label,
      icon: "resign",
      run: () => shell.hold(this.#act({ resign: side }, sitting)),
    });
    if (sitting.terms.level !== null) {
      return shell.confirm(
        t("Resign?"),
        t("You give up, and Bonduc wins this game."),
        by(t("Resign"), standing.side),
      );
    }
    const choices = names.map((who, side) => by(t("{who} resigns", { who }), side));
    shell.confirm(t("Who resigns?"), t("The other player wins this game."), ...choices);
  }

  async offerToStop() {
    const { sitting, walk } = this;
    const { core, shell } = this.#app;
    const isAgainstEngine = sitting.terms.level !== null;
    walk.goTo(walk.study.last);
    const { stop } = await walk.look();
    const run = async () => {
      if (isAgainstEngine) this.#say(sitting, t("Bonduc is considering it…"));
      const agrees = !isAgainstEngine || (await core.ask("offer", { game: sitting.game }));
      if (agrees) await this.#act("stop", sitting);
      else this.#say(sitting, t("Bonduc plays on: it expects more than a stop would give it."));
    };
    const words = sentences(
      t("Each side keeps the seeds in its own row."),
      outcome(stop, this.names),
    );
    const label = isAgainstEngine ? t("Offer to stop") : t("We both agree");
    shell.confirm(t("Agree to stop?"), words, { label, icon: "stop", run });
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
