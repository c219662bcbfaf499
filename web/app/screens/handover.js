// Handing work to someone else: texts to copy, and sets of exercises as a link or a file.

/** @import { Study } from "../state/study.js" */
/** @import { Shell } from "../ui/shell.js" */
/** @import { App } from "./app.js" */
import { Refusal } from "../core/core.js";
import { setLink } from "../state/link.js";
import { newId } from "../state/shelf.js";
import { forFile, isSame } from "../state/tree.js";
import { field, h } from "../ui/dom.js";
import { decimal, t } from "../ui/language.js";
import { actions, button, download, fileName, segments, textField } from "../ui/parts.js";
import { SIDE_TAGS, SIDES } from "../ui/words.js";

/** @typedef {{name: string, exercises: Exercise[]}} ExerciseSet */

/** The sizes that a set of puzzles can be cut to. */
const SIZES = [5, 10, 20, 50];
/** Whether a link to this board is of use on this computer only. */
const IS_LOCAL = ["127.0.0.1", "localhost"].includes(location.hostname);

/** Each is a label and its text. */
export function copyFields(/** @type {Shell} */ shell, /** @type {string[][]} */ texts) {
  const row = (/** @type {string[]} */ [label, value]) => {
    const run = async () => {
      if (!navigator.clipboard)
        throw new Refusal(t("This page may not copy. Select the text instead."));
      await navigator.clipboard.writeText(value);
      shell.notify(t("Copied."));
    };
    const onfocus = (/** @type {Event} */ event) => field(event).select();
    const text = textField(label, value, () => {}, "input", { readonly: true, onfocus });
    return h(
      "div.copy",
      {},
      text,
      button({ label: t("Copy"), icon: "link", disabled: !value, run }),
    );
  };
  const note = t(
    "These links lead to this computer. Somebody else can paste one into their own Bonduc board.",
  );
  return [texts.map(row), IS_LOCAL && h("p.quiet", {}, note)];
}

/** Keeps the exercises of a file, and returns the key of their set. A file of games has none. */
export async function openSet(
  /** @type {App} */ app,
  /** @type {Blob} */ file,
  /** @type {string} */ name,
) {
  const exercises = await app.core.ask("exercises", {}, { file });
  return exercises && keepSet(app, { name: name.trim() || t("Exercises"), exercises });
}

/** Returns its key. A set that is opened again is kept once. */
export function keepSet(/** @type {App} */ { store }, /** @type {ExerciseSet} */ set) {
  const isIt = (/** @type {string} */ key) => isSame(store.read(key)?.exercises, set.exercises);
  const key = store.keys("set:").find(isIt) ?? `set:${newId()}`;
  store.update(key, (now) => now ?? set);
  return key;
}

export function handOverPuzzles(
  /** @type {App} */ app,
  /** @type {string} */ name,
  /** @type {Puzzle[]} */ puzzles,
) {
  const lines = (/** @type {unknown[]} */ all) =>
    all.map((it) => `${JSON.stringify(it)}\n`).join("");
  const file = new Blob([lines(puzzles)]);
  const sizes = [...SIZES.filter((size) => size < puzzles.length), puzzles.length];
  return handOver(app, {
    name,
    ending: "jsonl",
    question: t("How many puzzles"),
    options: sizes.map((size) => [size, decimal(size)]),
    chosen: Math.min(puzzles.length, 20),
    write: async (count) => lines((await app.core.ask("exercises", { count }, { file })) ?? []),
  });
}

/** The game's variations are the repertoire, and a tag says who drills it. */
export function handOverDrill(/** @type {App} */ app, /** @type {Study} */ study) {
  const tree = forFile(study.tree);
  const write = async (/** @type {number} */ side) => {
    const tags = [...new Map(tree.tags).set("Drill", SIDE_TAGS[side])];
    const ogn = await app.core.ask("write", { tree: { ...tree, tags } });
    // What the pupil's board would refuse is refused here.
    await app.core.ask("exercises", {}, { file: new Blob([ogn]) });
    return ogn;
  };
  return handOver(app, {
    name: study.tag("Event") ?? t("Repertoire"),
    ending: "ogn",
    question: t("The pupil plays"),
    options: SIDES.map((name, side) => [side, name]),
    chosen: study.flipped ? 1 : 0,
    write,
  });
}

/**
 * The dialog: a name, one choice, and the link and the file that come of them.
 * @param {App} app
 * @param {object} offer
 * @param {string} offer.name
 * @param {string} offer.ending of the file
 * @param {string} offer.question
 * @param {[number, string][]} offer.options
 * @param {number} offer.chosen
 * @param {(chosen: number) => Promise<string>} offer.write
 */
function handOver(app, { ending, question, options, write, ...first }) {
  const { shell } = app;
  let [choice, text, link] = [first, "", ""];
  const choose = async (/** @type {Partial<typeof first>} */ changes) => {
    const own = { ...choice, ...changes };
    [choice, text, link] = [own, "", ""];
    const written = await write(own.chosen);
    if (own === choice) text = written;
    const linked = await setLink(own.name, written);
    if (own === choice) link = linked;
    shell.redraw();
  };
  const save = () => download(`${fileName(choice.name) || "bonduc"}.${ending}`, new Blob([text]));
  const attempt = async () =>
    app.go("train", { open: (await openSet(app, new Blob([text]), choice.name)) ?? "" });
  // A phone offers its messaging apps.
  const send = () => navigator.share({ title: choice.name, url: link });
  const canSend = !IS_LOCAL && typeof navigator.share !== "undefined";
  shell.openDialog(t("Hand over"), () => [
    textField(t("Title"), choice.name, (name) => choose({ name })),
    options.length > 1 &&
      segments(question, options, choice.chosen, (chosen) => choose({ chosen })),
    copyFields(shell, [[t("Link for the pupil"), link]]),
    actions([
      canSend && { label: t("Send the link"), icon: "link", disabled: !link, run: send },
      { label: t("Save as a file"), icon: "save", disabled: !text, run: save },
      { label: t("Try it yourself"), icon: "train", disabled: !text, run: attempt },
    ]),
    h("p.quiet", {}, t("The pupil opens the file in Train, with Open a set.")),
  ]);
  return choose({});
}
