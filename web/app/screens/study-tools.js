// What Analyse and Review both offer for the open study.

/** @import { App } from "./app.js" */
/** @import { Walk } from "./walk.js" */
import { forkOf } from "../state/study.js";
import { treeOf } from "../state/tree.js";
import { actions, button, segments, textField } from "../ui/parts.js";
import { moveName, SIDES } from "../ui/words.js";
import { opener, saveGame, shareGame } from "./files.js";
import { undoKeys } from "./walk.js";

const MOVE_MARKS = ["!", "!!", "!?", "?!", "?", "??"];

/** Comment, promote and delete for the current move, and undo and redo: as buttons and as keys. */
export function editTools(/** @type {Walk} */ { study, node, shell, core }) {
  const name = node.step ? moveName(node.step) : "the start";
  const comment = () => {
    const group = Symbol();
    const others = node.marks.filter((mark) => !MOVE_MARKS.includes(mark));
    /** @type {[string, string][]} */
    const marks = ["", ...MOVE_MARKS].map((mark) => [mark, mark || "None"]);
    shell.openDialog(`Comment on ${name}`, () => [
      textField(
        "Comment",
        node.comment,
        (comment) => study.annotate(node, { comment }, group),
        "textarea",
        { rows: 4, autofocus: true },
      ),
      node.step &&
        segments(
          "Mark",
          marks,
          node.marks.find((mark) => MOVE_MARKS.includes(mark)) ?? "",
          (mark) => study.annotate(node, { marks: mark ? [mark, ...others] : others }, group),
        ),
      actions([{ label: "Done", icon: "check", run: () => shell.closeDialog() }], true),
    ]);
  };
  const undo = (change = study.changes.done.at(-1)) => shell.hold(study.undo(core, change));
  const redo = () => shell.hold(study.redo(core));
  const tell = (/** @type {string} */ words) => {
    const change = study.changes.done.at(-1);
    shell.notify(words, () => undo(change));
  };
  const promote = () => {
    study.promote(node);
    if (study.isPlayed(node)) tell("This line is now the game.");
  };
  const remove = () => {
    study.remove(node);
    tell(`Deleted from ${name} on.`);
  };
  const { done, undone } = study.changes;
  const step = { bare: true, repeats: true };
  const controls = [
    { label: "Comment", icon: "comment", run: comment },
    { label: "Promote", icon: "promote", disabled: !forkOf(node), run: promote },
    { label: "Delete", icon: "remove", disabled: !node.step, run: remove },
    { ...step, label: "Undo a change", icon: "undo", disabled: !done[0], run: () => undo() },
    { ...step, label: "Redo a change", icon: "redo", disabled: !undone[0], run: redo },
  ];
  return { foot: controls.map((control) => button(control)), keys: undoKeys(() => undo(), redo) };
}

/** @returns {Record<"open" | "save" | "share" | "playOn" | "setUp" | "details" | "clear", Control>} */
export function gameTools(
  /** @type {App} */ app,
  /** @type {Walk} */ { study, node },
  /** @type {string} */ route,
) {
  const { shell } = app;
  const details = (/** @type {symbol} */ group) =>
    shell.openDialog("Names and event", () => [
      [...SIDES, "Event", "Site", "Date"].map((tag) =>
        textField(tag, study.tags.get(tag) ?? "", (value) => study.setTag(tag, value, group)),
      ),
      actions([{ label: "Done", icon: "check", run: () => shell.closeDialog() }], true),
    ]);
  const clear = async () => {
    await shell.hold(app.shelf.open(treeOf({ rules: study.rules, moves: "" })));
    app.go("analyse");
  };
  return {
    open: {
      label: "Open",
      icon: "open",
      run: () => shell.openDialog("Open a game", opener(app, route)),
    },
    save: { label: "Save", icon: "save", run: () => saveGame(app, study) },
    share: { label: "Share", icon: "link", run: () => shareGame(app, study) },
    playOn: {
      label: "Play from here",
      icon: "play",
      disabled: Boolean(node.scene.end),
      run: () => app.go("play", { from: "board" }),
    },
    setUp: { label: "Set up a position", icon: "edit", run: () => app.go("setup") },
    details: { label: "Names", icon: "comment", run: () => details(Symbol()) },
    clear: { label: "New board", icon: "plus", run: clear },
  };
}
