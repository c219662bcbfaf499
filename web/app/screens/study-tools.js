// What Analyse and Review both offer for a game: editing, opening, saving and sharing it.

/** @import { Kept } from "../state/shelf.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
/** @import { Walk } from "./walk.js" */
import { Refusal } from "../core/core.js";
import { gameLink, positionLink } from "../state/link.js";
import { isBackup } from "../state/storage.js";
import { forkOf } from "../state/study.js";
import { forFile, indexAfter, isKnown, treeOf } from "../state/tree.js";
import { field, h } from "../ui/dom.js";
import {
  actions,
  button,
  download,
  entry,
  fileButton,
  RULES,
  segments,
  textField,
} from "../ui/parts.js";
import { moment, moveName, plural, SIDES } from "../ui/words.js";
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
  /** @type {(label: string, changes: unknown[], run: () => unknown) => Control} */
  const step = (label, changes, run) => {
    const names = { label, fullName: `${label} a change`, icon: label.toLowerCase() };
    return { ...names, repeats: true, disabled: changes.length === 0, run };
  };
  const controls = [
    { label: "Comment", icon: "comment", run: comment },
    { label: "Promote", icon: "promote", disabled: !forkOf(node), run: promote },
    { label: "Delete", icon: "remove", disabled: !node.step, run: remove },
    step("Undo", done, () => undo()),
    step("Redo", undone, redo),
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

const MOST_MIB = 32;

/** @typedef {{rules: Rules, numbering?: string}} Reading */

/** Opens a game of a file, and says what was odd in it. */
export async function openGame(
  /** @type {App} */ { core, shelf, shell },
  /** @type {Blob} */ file,
  /** @type {Reading} */ reading,
  index = 0,
) {
  const { tree, notes } = await core.ask("read", { ...reading, index }, { file });
  const study = await shelf.open(tree);
  shell.closeDialog();
  if (notes.length > 0) shell.notify(notes.slice(0, 3).join(". "));
  return { study, tree };
}

/** Opens the file's one game, or asks which. Then it goes to `route`. */
export async function openFile(
  /** @type {App} */ app,
  /** @type {Blob} */ file,
  /** @type {string} */ route,
  /** @type {Reading} */ reading = { rules: "abapa" },
  skip = 0,
) {
  if (file.size > MOST_MIB << 20)
    throw new Refusal(`That is too large: the board opens up to ${MOST_MIB} MiB.`);
  const start = await file.slice(0, 4 << 20).text();
  if (isBackup(start)) return app.settings.restore(file);
  const link = /^\s*https?:\S*#\/analyse\?(\S+)\s*$/.exec(start);
  if (link) return app.go("analyse", Object.fromEntries(new URLSearchParams(link[1])));
  const { games, more } = await app.core.ask("list", { ...reading, skip }, { file });
  const open = async (/** @type {number} */ index, numbering = reading.numbering) => {
    const { study } = await openGame(app, file, { ...reading, numbering }, index);
    app.go(study.last.step ? route : "analyse");
  };
  if (skip === 0 && games.length === 1 && games[0].numberings.length === 0) return open(0);

  const row = (/** @type {Listing["games"][0]} */ game, /** @type {number} */ offset) => {
    const [index, { title, details, error, numberings }] = [skip + offset, game];
    if (!error)
      return h(
        "li",
        {},
        entry(title, [details], () => open(index)),
      );
    const readings = numberings.map(({ name, words }) => ({
      label: `Pits ${words}`,
      icon: "open",
      run: () => open(index, name),
    }));
    return h("li.faulty", {}, h("b", {}, title), h("small", {}, error), actions(readings));
  };
  const page = (/** @type {number} */ from) => () => openFile(app, file, route, reading, from);
  app.shell.openDialog("Choose a game", () => [
    h("ol.games", {}, games.map(row)),
    actions([
      more && { label: "More games", icon: "forward", run: page(skip + games.length) },
      skip > 0 && { label: "Back to the first", icon: "first", run: page(0) },
    ]),
  ]);
}

/** A form for pasting a game, choosing a file, or picking one of the user's games. */
export function opener(/** @type {App} */ app, /** @type {string} */ route) {
  const { shelf, shell } = app;
  /** @type {Reading} */
  const reading = { rules: "abapa" };
  let text = "";
  /** What puts back each game that was deleted here. @type {(() => void)[]} */
  const deleted = [];
  const row = (/** @type {Kept} */ { id, tree, time }) => {
    const tags = new Map(tree.tags);
    const title = SIDES.map((side) => (isKnown(tags.get(side)) ? tags.get(side) : side)).join(
      " v ",
    );
    const reopen = async () => {
      await shelf.reopen(id);
      app.go(route);
    };
    const run = () => {
      deleted.push(shelf.remove(id));
      const undo = () => deleted.splice(0).forEach((putBack) => putBack());
      shell.notify(`Deleted ${plural(deleted.length, "game")}.`, undo);
    };
    const remove = { label: `Delete ${title}`, icon: "remove", bare: true, run };
    return h(
      "li",
      {},
      entry(title, [plural(tree.entries.length - 1, "move"), moment(time)], reopen),
      button({ ...remove, disabled: shelf.isOpen(id) }),
    );
  };
  const games = () => {
    const rows = shelf.list().map(row);
    return rows.length > 0 && [h("h3", {}, "Your games"), h("ol.games", {}, rows)];
  };
  const placeholder = "OGN, PGN, a position, or moves: FfBe";
  return () => [
    textField(
      "Paste a game",
      text,
      (typed) => {
        text = typed;
      },
      "textarea",
      { rows: 3, placeholder, spellcheck: "false" },
    ),
    h(
      "div.actions",
      {},
      button(
        {
          label: "Open",
          icon: "check",
          disabled: !text.trim(),
          run: () => openFile(app, new Blob([text]), route, reading),
        },
        "primary",
      ),
      fileButton("Choose a file", (file) => openFile(app, file, route, reading)),
    ),
    h("p.quiet", {}, "You can also drop a file on the page, or paste anywhere."),
    segments("Rules, if the game names none", RULES, reading.rules, (rules) => {
      reading.rules = rules;
    }),
    games(),
  ];
}

async function saveGame(/** @type {App} */ { core }, /** @type {Study} */ study) {
  const text = await core.ask("write", { tree: forFile(study.tree) });
  const name = study.names
    .map((name) => name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40))
    .join("-v-");
  download(`${name}.ogn`, new Blob([text], { type: "application/x-oware" }));
}

async function shareGame(/** @type {App} */ { core, shell }, /** @type {Study} */ study) {
  const { position } = await core.ask("look", { game: study.gameAt() });
  const tree = forFile(study.tree);
  const ogn = await core.ask("write", { tree });
  const texts = [
    [
      "Link to the game, with its variations",
      await gameLink(ogn, indexAfter(tree, study.gameAt().moves)),
    ],
    ["Link to this position", positionLink(position, study.rules)],
    ["The position", position],
  ];
  const row = (/** @type {string[]} */ [label, value]) => {
    const run = async () => {
      if (!navigator.clipboard)
        throw new Refusal("This page may not copy. Select the text instead.");
      await navigator.clipboard.writeText(value);
      shell.notify("Copied.");
    };
    const onfocus = (/** @type {Event} */ event) => field(event).select();
    const text = textField(label, value, () => {}, "input", { readonly: true, onfocus });
    return h("div.copy", {}, text, button({ label: "Copy", icon: "link", run }));
  };
  const isLocal = ["127.0.0.1", "localhost"].includes(location.hostname);
  shell.openDialog("Share", () => [
    texts.map(row),
    isLocal &&
      h(
        "p.quiet",
        {},
        "These links lead to this computer. Somebody else can paste one into their own Bonduc board.",
      ),
  ]);
}
