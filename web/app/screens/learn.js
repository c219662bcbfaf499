// The Learn screen: the rules, one at a time, each with a move to find.

/** @import { App } from "./app.js" */
import { Study } from "../state/study.js";
import { treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { t } from "../ui/language.js";
import { actions } from "../ui/parts.js";
import { played, sentences, YOU } from "../ui/words.js";
import { Walk } from "./walk.js";

/**
 * @typedef {object} Lesson
 * @property {number} id under which it is stored
 * @property {string} title
 * @property {number} [hint] a pit to ring
 * @property {string} [start]
 * @property {string} rule
 * @property {string} task
 * @property {(step: Step) => boolean} isRight
 * @property {string} praise
 */

/** What each move does comes from the core, as everywhere. @type {Lesson[]} */
const LESSONS = [
  {
    id: 7,
    title: t("The goal"),
    start: "2-0-1-0-0-1-1-3-0-2-0-1-23-14-S",
    hint: 5,
    rule: t(
      "Capture more than half of the 48 seeds: 25 win. What you capture goes into your store, the large hollow at your right hand, and stays there.",
    ),
    task: t("Your store has 23. Pick the pit with the green ring."),
    isRight: ({ after }) => after.end?.winner === 0,
    praise: t("Two more make 25, and you win. Now see how that worked."),
  },
  {
    id: 0,
    title: t("Sowing"),
    rule: t(
      "You own the near row. On your turn you lift all the seeds from one of your pits, and drop one in each pit after it, anticlockwise, as the arrows show.",
    ),
    task: t("Pick any pit of the near row, and watch the seeds go."),
    isRight: () => true,
    praise: t("One seed in each pit, and none in the stores. Now it would be North's turn."),
  },
  {
    id: 1,
    title: t("Capturing"),
    start: "4-5-2-0-3-4-4-1-6-5-4-4-3-3-S",
    rule: t(
      "If your last seed falls in the far row and makes 2 or 3 there, you capture them into your store. Point at a pit, or hold it, to see where it would land.",
    ),
    task: t("Find the move that captures."),
    isRight: ({ captured }) => captured > 0,
    praise: t("Your last seed made 2, so both are yours."),
  },
  {
    id: 2,
    title: t("A run of captures"),
    start: "3-1-4-0-2-4-1-2-1-2-6-5-8-9-S",
    rule: t(
      "After a capture, look at the pit before it. If that is in the far row and holds 2 or 3, you take it too, and so on backwards.",
    ),
    task: t("Capture four pits with one move."),
    isRight: ({ taken }) => taken.length === 4,
    praise: t("Ten seeds at once. Pits of 1 or 2 are the weak ones."),
  },
  {
    id: 3,
    title: t("A large pit"),
    start: "1-0-2-1-0-13-0-1-4-0-3-2-10-11-S",
    rule: t(
      "Twelve seeds or more go right round the board, and skip the pit that they came from. Players build such a pit to strike at empty pits.",
    ),
    task: t("Sow your large pit."),
    isRight: ({ sown }) => sown.length >= 12,
    praise: t("The seeds passed over their own pit, and captured on the second lap."),
  },
  {
    id: 4,
    title: t("The grand slam"),
    start: "2-0-3-0-1-2-1-2-0-0-0-0-18-19-S",
    rule: t(
      "You may not take all that your opponent has. A move that would is called a grand slam. It may be played, but it captures nothing.",
    ),
    task: t("Play the move that would take the whole far row."),
    isRight: ({ slam }) => Boolean(slam),
    praise: t("That was a grand slam, so the seeds stay where they fell."),
  },
  {
    id: 5,
    title: t("Feeding"),
    start: "2-1-0-4-1-0-0-0-0-0-0-0-20-20-S",
    rule: t(
      "If your opponent has no seeds, you must give them some. If no move can, the game ends and you keep your row.",
    ),
    task: t("Give North seeds."),
    isRight: () => true,
    praise: t("North can play again."),
  },
  {
    id: 6,
    title: t("How a game ends"),
    start: "0-1-0-3-0-1-2-0-1-0-0-1-22-17-S",
    rule: t(
      "The game ends when a store has 25, and 24 each is a draw. If a position comes back, or both agree to stop, each side keeps the seeds in its own row.",
    ),
    task: t("You have 22. Win the game."),
    isRight: ({ after }) => after.end?.winner === 0,
    praise: t("25 seeds: you win. Those are all the rules."),
  },
];

/** What is stored, as ids: the lesson that a new tab starts from, and those that are done. @typedef {{index: number, done: number[]}} Course */

export class Learn {
  /** @type {{index: number, walk: Walk}} */
  #now;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
    app.store.onRestore("lesson", (here, other) => withDone(here, other.done));
  }

  async enter() {
    const { store } = this.#app;
    const id = store.place("lesson") ?? store.read("lesson")?.index;
    await this.#open(
      Math.max(
        LESSONS.findIndex((lesson) => lesson.id === id),
        0,
      ),
    );
  }

  async #open(/** @type {number} */ index) {
    const { core, shell, store } = this.#app;
    store.setPlace("lesson", LESSONS[index].id);
    const tree = treeOf({ rules: "abapa", start: LESSONS[index].start, moves: "" });
    const study = await Study.grow(core, { ...tree, tags: [["South", "You"]] });
    this.#now = { index, walk: new Walk(this.#app, study) };
    shell.redraw();
  }

  #turnTo(/** @type {number} */ index) {
    this.#app.store.update("lesson", (course) => ({
      ...withDone(course, []),
      index: LESSONS[index].id,
    }));
    return this.#app.shell.hold(this.#open(index));
  }

  async #pick(/** @type {number} */ place) {
    const { index, walk } = this.#now;
    if (walk.node.step) return;
    const step = (await walk.play(place))?.step;
    if (!step || !LESSONS[index].isRight(step)) return;
    this.#app.store.update("lesson", (course) => withDone(course, [LESSONS[index].id]));
    this.#app.shell.redraw();
  }

  /** @returns {View} */
  view() {
    const { index, walk } = this.#now;
    const done = this.#app.store.read("lesson")?.done ?? [];
    const { title, rule, task, isRight, praise, hint } = LESSONS[index];
    const { step } = walk.node;
    const verdict =
      step &&
      (isRight(step)
        ? { caption: praise, tone: "good" }
        : { caption: sentences(played(step, YOU), t("Try again."), task), tone: "bad" });
    const onward = LESSONS[index + 1]
      ? { label: t("Next"), icon: "forward", run: () => this.#turnTo(index + 1) }
      : { label: t("Play a game"), icon: "play", run: () => this.#app.go("play", { level: 0 }) };
    const contents = LESSONS.map((lesson, at) => ({
      label: lesson.title,
      icon: done.includes(lesson.id) ? "check" : "play",
      pressed: at === index,
      run: () => this.#turnTo(at),
    }));
    return {
      board: { ...walk.board(), isGuided: true, ...(step ? { moves: undefined } : { hint }) },
      ...(walk.refusal ? walk.caption() : (verdict ?? { caption: task })),
      controls: [
        {
          label: t("Back#lesson"),
          icon: "back",
          disabled: index === 0,
          run: () => this.#turnTo(index - 1),
        },
        {
          label: t("Again"),
          icon: "retry",
          disabled: !step,
          leads: verdict?.tone === "bad",
          run: () => walk.goTo(walk.study.root),
        },
        { ...onward, leads: verdict?.tone === "good" },
      ],
      cards: [
        {
          name: t("Lesson"),
          reveal: walk,
          body: [
            h("h3.result", {}, `${index + 1}. ${title}`),
            h("p.rule", { "aria-live": "polite" }, rule),
          ],
        },
        { name: t("Contents"), fills: true, body: h("div.contents", {}, actions(contents)) },
      ],
      pick: (place) => this.#pick(place),
    };
  }
}

/** @type {(course: Course | undefined, more: number[]) => Course} */
function withDone(course, more) {
  return {
    index: course?.index ?? LESSONS[0].id,
    done: [...new Set([...(course?.done ?? []), ...more])],
  };
}
