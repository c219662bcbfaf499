// What Analyse and Review both offer for the open study.

/** @import { App } from "./app.js" */
/** @import { Walk } from "./walk.js" */
import { SIDES } from "../board/board.js";
import { forkOf, treeOf } from "../state/study.js";
import { actions, button, segments, textField } from "../ui/parts.js";
import { moveName } from "../ui/words.js";
import { opener, saveGame, shareGame } from "./files.js";

const MOVE_MARKS = ["!", "!!", "!?", "?!", "?", "??"];

/** Comment, promote and delete, for the current move. */
export function moveTools(/** @type {Walk} */ { study, node, shell }) {
  const name = node.step ? moveName(node.step) : "the start";
  const comment = () => {
    const others = node.marks.filter((mark) => !MOVE_MARKS.includes(mark));
    /** @type {[string, string][]} */
    const marks = ["", ...MOVE_MARKS].map((mark) => [mark, mark || "None"]);
    shell.openDialog(`Comment on ${name}`, () => [
      textField(
        "Comment",
        node.comment,
        (comment) => study.annotate(node, { comment }),
        "textarea",
        { rows: 4, autofocus: true },
      ),
      node.step &&
        segments(
          "Mark",
          marks,
          node.marks.find((mark) => MOVE_MARKS.includes(mark)) ?? "",
          (mark) => study.annotate(node, { marks: mark ? [mark, ...others] : others }),
        ),
      actions([{ label: "Done", icon: "check", run: () => shell.closeDialog() }], true),
    ]);
  };
  const remove = () => shell.notify(`Deleted from ${name} on.`, study.remove(node));
  return [
    { label: "Comment", icon: "comment", run: comment },
    { label: "Promote", icon: "promote", disabled: !forkOf(node), run: () => study.promote(node) },
    { label: "Delete", icon: "remove", disabled: !node.step, run: remove },
  ].map((control) => button(control));
}

/** @returns {Record<"open" | "save" | "share" | "playOn" | "setUp" | "details" | "clear", Control>} */
export function gameTools(
  /** @type {App} */ app,
  /** @type {Walk} */ { study, node },
  /** @type {string} */ route,
) {
  const { shell } = app;
  const details = () =>
    shell.openDialog("Names and event", () => [
      [...SIDES, "Event", "Site", "Date"].map((tag) =>
        textField(tag, study.tags.get(tag) ?? "", (value) => study.setTag(tag, value)),
      ),
      actions([{ label: "Done", icon: "check", run: () => shell.closeDialog() }], true),
    ]);
  const clear = async () => {
    await app.shelf.open(treeOf({ rules: study.rules, moves: "" }));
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
    details: { label: "Names", icon: "comment", run: details },
    clear: { label: "New board", icon: "plus", run: clear },
  };
}
