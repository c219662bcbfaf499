// The Learn screen: the rules, one at a time, each with a move to find.

/** @import { App } from "./app.js" */
import { Study, treeOf } from "../state/study.js";
import { h } from "../ui/dom.js";
import { actions } from "../ui/parts.js";
import { played } from "../ui/words.js";
import { LESSONS } from "./lessons.js";
import { Walk } from "./walk.js";

export class Learn {
  /** @type {{index: number, done: number[]}} */
  #progress = { index: 0, done: [] };
  /** @type {Walk} */
  #walk;
  #app;

  constructor(/** @type {App} */ app) {
    this.#app = app;
  }

  async enter() {
    Object.assign(this.#progress, this.#app.store.read("lesson"));
    await this.#open(Math.min(this.#progress.index, LESSONS.length - 1));
  }

  async #open(/** @type {number} */ index) {
    const study = await Study.grow(
      this.#app.core,
      treeOf({ rules: "abapa", start: LESSONS[index].start, moves: "" }),
    );
    study.setTag("South", "You");
    this.#walk = new Walk(this.#app, study);
    this.#app.store.write("lesson", Object.assign(this.#progress, { index }));
    this.#app.shell.redraw();
  }

  async #pick(/** @type {number} */ place) {
    const walk = this.#walk;
    const { index, done } = this.#progress;
    if (walk.node.step) return walk.goTo(walk.study.root);
    const step = (await walk.play(place))?.step;
    if (!step || !LESSONS[index].isRight(step) || done.includes(index)) return;
    done.push(index);
    this.#app.store.write("lesson", this.#progress);
    this.#app.shell.redraw();
  }

  /** @returns {View} */
  view() {
    const walk = this.#walk;
    const { index, done } = this.#progress;
    const { title, rule, task, isRight, praise } = LESSONS[index];
    const { step } = walk.node;
    const verdict =
      step &&
      (isRight(step)
        ? { caption: praise, tone: "good" }
        : { caption: `${played(step, "You")} Try again: ${task}`, tone: "bad" });
    const onward = LESSONS[index + 1]
      ? { label: "Next", icon: "forward", run: () => this.#open(index + 1) }
      : { label: "Play a game", icon: "play", run: () => this.#app.go("play", { level: 0 }) };
    const contents = LESSONS.map((lesson, at) => ({
      label: lesson.title,
      icon: done.includes(at) ? "check" : "play",
      pressed: at === index,
      run: () => this.#open(at),
    }));
    return {
      board: { ...walk.board(), ...(step && { moves: undefined }) },
      ...(walk.refusal ? walk.caption() : (verdict ?? { caption: task })),
      controls: [
        { label: "Back", icon: "back", disabled: index === 0, run: () => this.#open(index - 1) },
        { label: "Again", icon: "retry", disabled: !step, run: () => walk.goTo(walk.study.root) },
        { ...onward, leads: verdict?.tone === "good" },
      ],
      cards: [
        {
          name: "Lesson",
          body: [
            h("h3.result", {}, `${index + 1}. ${title}`),
            h("p.rule", { "aria-live": "polite" }, rule),
          ],
        },
        { name: "Contents", fills: true, body: h("div.contents", {}, actions(contents)) },
      ],
      pick: (place) => this.#pick(place),
    };
  }
}
