// A study on the board: stepping through it, and making moves in it. Every screen builds on this.

/** @import { Node, Study } from "../state/study.js" */
/** @import { Shell } from "../ui/shell.js" */
import { forkOf, lineFrom, nextOf, pathTo } from "../state/study.js";
import { fromCore, t } from "../ui/language.js";
import { moveName, outcome, played, sentences, SIDES } from "../ui/words.js";

/** @type {(undo: () => unknown, redo: () => unknown) => Record<string, () => unknown>} */
export function undoKeys(undo, redo) {
  return { "Control+z": undo, "Control+Shift+z": redo, "Control+y": redo };
}

export class Walk {
  /** Why the last pit that was picked can't be sown. @type {{node: Node, words: string} | undefined} */
  #refusal;
  /** @type {{node: Node, coming: Promise<Look>, look?: Look} | undefined} */
  #looked;

  /** @param {{core: Core, shell: Shell}} app */
  constructor({ core, shell }, /** @type {Study} */ study) {
    this.core = core;
    this.shell = shell;
    this.study = study;
  }

  get node() {
    return this.study.node;
  }

  get refusal() {
    return this.#refusal?.node === this.node ? this.#refusal.words : undefined;
  }

  /** It is asked for as soon as a position is drawn, so that a click finds it waiting. */
  look() {
    const { node } = this;
    if (this.#looked?.node === node) return this.#looked.coming;
    /** @type {{node: Node, coming: Promise<Look>, look?: Look}} */
    const looked = { node, coming: this.core.ask("look", { game: this.study.gameAt(node) }) };
    this.#looked = looked;
    looked.coming.then((look) => {
      looked.look = look;
      this.shell.redraw();
    });
    return looked.coming;
  }

  goTo = (/** @type {Node | undefined} */ node) => {
    if (node) this.study.node = node;
    this.#refusal = undefined;
    this.shell.redraw();
  };

  refuse(/** @type {string} */ words) {
    this.#refusal = { node: this.node, words };
    this.shell.redraw();
  }

  /** Sows a pit and returns the new node, or says why not. */
  async play(/** @type {number} */ place) {
    const { node } = this;
    const known = node.children.find((child) => child.step?.from === place)?.step;
    const choice = known ?? (await this.look()).choices[place];
    if (node !== this.node) return undefined;
    if (typeof choice === "string") {
      this.refuse(fromCore(choice));
      return undefined;
    }
    this.goTo(this.study.add(node, choice));
    return this.node;
  }

  /** Adds a line of moves after a node, and returns their nodes. */
  async addLine(/** @type {string} */ line, from = this.node) {
    const steps = await this.core.ask("line", { game: this.study.gameAt(from), line });
    return this.study.addLine(from, steps);
  }

  /** The same, and goes to its first move. */
  async follow(/** @type {string} */ line, from = this.node) {
    const { node } = this;
    const [first] = await this.addLine(line, from);
    if (node === this.node) this.goTo(first);
  }

  /** @returns {BoardView} */
  board() {
    const { node, study } = this;
    this.look();
    return {
      scene: node.scene,
      step: node.step,
      before: node.parent?.scene,
      // A record may go on past the end, and then its seeds are still needed.
      end: nextOf(node) ? undefined : node.scene.end,
      names: study.names,
      flipped: study.flipped,
      moves: this.#looked?.look?.choices.map((it) => (typeof it === "string" ? undefined : it)),
    };
  }

  /** What has just happened, or why a move was refused. @returns {Pick<View, "caption" | "tone">} */
  caption(remark = "") {
    const { step, scene } = this.node;
    if (this.refusal) return { caption: this.refusal, tone: "bad" };
    const fork = forkOf(this.node)?.step;
    const { end } = scene;
    const words = [
      fork && t("Variation from {move}.", { move: moveName(fork) }),
      end ? fromCore(step?.slam) : step && played(step),
      end &&
        sentences(
          fromCore(end.reason),
          outcome(end),
          nextOf(this.node) && t("The record goes on."),
        ),
      !end && (remark || t("{who} to move.", { who: SIDES[scene.mover] })),
    ];
    return { caption: sentences(...words), tone: fork && "variation" };
  }

  /** Back to where the variation left the game. */
  leaveVariation = () => {
    const before = forkOf(this.node)?.parent;
    this.goTo(before && (nextOf(before) ?? before));
  };

  /** @returns {Record<"first" | "back" | "forward" | "last" | "flip", Control>} */
  get controls() {
    const { node, study } = this;
    /** @type {(label: string, icon: string, to: Node | undefined) => Control} */
    const jump = (label, icon, to) => ({
      label,
      icon,
      bare: true,
      repeats: true,
      disabled: !to || to === node,
      run: () => this.goTo(to),
    });
    const flip = () => {
      study.flipped = !study.flipped;
    };
    return {
      first: jump(t("To the start"), "first", pathTo(node)[0]),
      back: jump(t("Back"), "back", node.parent),
      forward: jump(t("Forward"), "forward", nextOf(node)),
      last: jump(t("To the end"), "last", lineFrom(node).at(-1)),
      flip: { label: t("Turn the board round"), icon: "flip", bare: true, run: flip },
    };
  }

  get keys() {
    const { first, back, forward, last, flip } = this.controls;
    const siblings = this.node.parent?.children ?? [];
    const sibling = (/** @type {number} */ by) => () =>
      this.goTo(siblings.at((siblings.indexOf(this.node) + by) % siblings.length));
    return {
      Home: first.run,
      ArrowLeft: back.run,
      ArrowRight: forward.run,
      End: last.run,
      ...(siblings.length > 1 && { ArrowUp: sibling(-1), ArrowDown: sibling(1) }),
      Escape: this.leaveVariation,
      f: flip.run,
    };
  }
}
