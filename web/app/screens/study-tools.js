// What Analyse and Review both offer for a game: editing, opening, saving and sharing it.

/** @import { Kept } from "../state/shelf.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
/** @import { Walk } from "./walk.js" */
import { Refusal } from "../core/core.js";
import { gameLink, positionLink } from "../state/link.js";
import { isBackup } from "../state/storage.js";
import { forkOf } from "../state/study.js";
import { firstLine, forFile, indexAfter, isKnown, movesOf, treeOf } from "../state/tree.js";
import { h } from "../ui/dom.js";
import { day, fromCore, moment, t } from "../ui/language.js";
import {
  actions,
  button,
  download,
  entry,
  fileButton,
  fileName,
  RULES,
  segments,
  textField,
} from "../ui/parts.js";
import { gameTitle, moveCount, moveName, SIDES } from "../ui/words.js";
import { copyFields, handOverDrill, openSet } from "./handover.js";
import { undoKeys } from "./walk.js";

const TAG_NAMES = {
  South: SIDES[0],
  North: SIDES[1],
  Event: t("Event"),
  Site: t("Site"),
  Date: t("Date"),
};
const MOVE_MARKS = ["!", "!!", "!?", "?!", "?", "??"];

/** Comment, promote and delete for the current move, and undo and redo: as buttons and as keys. */
export function editTools(/** @type {Walk} */ { study, node, shell, core }) {
  const name = node.step ? moveName(node.step) : t("the start");
  const comment = () => {
    const group = Symbol();
    const others = node.marks.filter((mark) => !MOVE_MARKS.includes(mark));
    /** @type {[string, string][]} */
    const marks = ["", ...MOVE_MARKS].map((mark) => [mark, mark || t("None")]);
    shell.openDialog(t("Comment on {move}", { move: name }), () => [
      textField(
        t("Comment"),
        node.comment,
        (comment) => study.annotate(node, { comment }, group),
        "textarea",
        { rows: 4, autofocus: true },
      ),
      node.step &&
        segments(
          t("Mark"),
          marks,
          node.marks.find((mark) => MOVE_MARKS.includes(mark)) ?? "",
          (mark) => study.annotate(node, { marks: mark ? [mark, ...others] : others }, group),
        ),
      actions([{ label: t("Done"), icon: "check", run: () => shell.closeDialog() }], true),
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
    if (study.isPlayed(node)) tell(t("This line is now the game."));
  };
  const remove = () => {
    study.remove(node);
    tell(t("Deleted from {move} on.", { move: name }));
  };
  const { done, undone } = study.changes;
  /** @type {(changes: unknown[], run: () => unknown) => Pick<Control, "repeats" | "disabled" | "run">} */
  const step = (changes, run) => ({ repeats: true, disabled: changes.length === 0, run });
  const controls = [
    { label: t("Comment#verb"), icon: "comment", run: comment },
    { label: t("Promote"), icon: "promote", disabled: !forkOf(node), run: promote },
    { label: t("Delete"), icon: "remove", disabled: !node.step, run: remove },
    { label: t("Undo"), fullName: t("Undo a change"), icon: "undo", ...step(done, () => undo()) },
    { label: t("Redo"), fullName: t("Redo a change"), icon: "redo", ...step(undone, redo) },
  ];
  return { foot: controls.map((control) => button(control)), keys: undoKeys(() => undo(), redo) };
}

/** @returns {Record<"open" | "save" | "share" | "playOn" | "setUp" | "details" | "correct" | "career" | "clear", Control>} */
export function gameTools(
  /** @type {App} */ app,
  /** @type {Walk} */ { study, node },
  /** @type {string} */ route,
) {
  const { shell } = app;
  const details = (/** @type {symbol} */ group) =>
    shell.openDialog(t("Names and event"), () => [
      Object.entries(TAG_NAMES).map(([tag, name]) =>
        textField(name, study.tags.get(tag) ?? "", (value) => study.setTag(tag, value, group)),
      ),
      actions([{ label: t("Done"), icon: "check", run: () => shell.closeDialog() }], true),
    ]);
  const clear = async () => {
    await shell.hold(app.shelf.open(treeOf({ rules: study.rules, moves: "" })));
    app.go("analyse");
  };
  return {
    open: {
      label: t("Open"),
      icon: "open",
      run: () => shell.openDialog(t("Open a game"), opener(app, route)),
    },
    save: { label: t("Save"), icon: "save", run: () => saveGame(app, study) },
    share: { label: t("Share"), icon: "link", run: () => shareGame(app, study) },
    playOn: {
      label: t("Play from here"),
      icon: "play",
      disabled: Boolean(node.scene.end),
      run: () => app.go("play", { from: "board" }),
    },
    setUp: { label: t("Set up a position"), icon: "edit", run: () => app.go("setup") },
    details: { label: t("Names"), icon: "comment", run: () => details(Symbol()) },
    correct: { label: t("Correct the moves"), icon: "edit", run: () => correctMoves(app, study) },
    career: careerButton(app),
    clear: { label: t("New board"), icon: "plus", run: clear },
  };
}

/** @returns {Control} */
export function careerButton(/** @type {App} */ { go }) {
  return { label: t("Strengths and weaknesses"), icon: "player", run: () => go("player") };
}

/** The game's moves as text, so that one can be changed and all after it stay. */
function correctMoves(/** @type {App} */ { core, shell }, /** @type {Study} */ study) {
  const { rules, start, mainLine } = study;
  const written = mainLine
    .flatMap(({ step }) => step ?? [])
    .map((step) => (step.side === 0 ? moveName(step) : step.move));
  let text = written.join(" ");
  const run = async () => {
    const file = new Blob([start ? `[FEN "${start}"] ` : "", text]);
    const { tree } = await core.ask("read", { rules, index: 0 }, { file });
    const corrected = treeOf({ rules, start, moves: firstLine(tree) });
    study.correct((await core.ask("grow", { tree: corrected })).steps);
    shell.closeDialog();
  };
  const type = (/** @type {string} */ typed) => (text = typed);
  const props = { rows: 6, spellcheck: "false", autocapitalize: "off" };
  shell.openDialog(t("Correct the moves"), () => [
    textField(t("Moves"), text, type, "textarea", props),
    h("p.quiet", {}, t("The old moves stay as a variation.")),
    actions([{ label: t("Done"), icon: "check", run }], true),
  ]);
}

const MOST_MIB = 32;
/** A text that can't be read is offered for correction, if it is no longer than this. */
const MOST_BYTES_TO_CORRECT = 20_000;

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
  if (notes.length > 0) shell.notify(notes.slice(0, 3).map(fromCore).join(". "));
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
    throw new Refusal(t("That is too large: the board opens up to {n} MiB.", { n: MOST_MIB }));
  const start = await file.slice(0, 4 << 20).text();
  if (isBackup(start)) return app.settings.restore(file);
  const link = /^\s*https?:\S*#\/(analyse|train)\?(\S+)\s*$/.exec(start);
  if (link) return app.go(link[1], Object.fromEntries(new URLSearchParams(link[2])));
  const set = await openSet(app, file, file instanceof File ? file.name.replace(/\.\w+$/, "") : "");
  if (set) return app.go("train", { open: set });
  const listing = await app.core.ask("list", { ...reading, skip }, { file }).catch((error) => {
    if (!(error instanceof Refusal) || file.size > MOST_BYTES_TO_CORRECT) throw error;
    const run = () => app.shell.openDialog(t("Open a game"), opener(app, route, start));
    app.shell.offer(error.message, { label: t("Correct it"), icon: "edit", run });
  });
  if (!listing) return;
  const { games, more } = listing;
  const open = async (/** @type {number} */ index, numbering = reading.numbering) => {
    const { study } = await openGame(app, file, { ...reading, numbering }, index);
    app.go(study.last.step ? route : "analyse");
  };
  if (skip === 0 && games.length === 1 && games[0].numberings.length === 0) return open(0);

  const row = (/** @type {Listing["games"][0]} */ game, /** @type {number} */ offset) => {
    const [index, { tags, moves, error, numberings }] = [skip + offset, game];
    const title = error
      ? t("Game {n}", { n: index + 1 })
      : `${index + 1}. ${gameTitle(tags, moves)}`;
    if (!error)
      return h(
        "li",
        {},
        entry(title, detailsOf(tags, moves), () => open(index)),
      );
    const readings = numberings.map(({ name, words }) => ({
      label: t("Pits {numbers}", { numbers: fromCore(words) }),
      icon: "open",
      run: () => open(index, name),
    }));
    return h(
      "li.faulty",
      {},
      h("b", {}, title),
      h("small", {}, fromCore(error)),
      actions(readings),
    );
  };
  const page = (/** @type {number} */ from) => () => openFile(app, file, route, reading, from);
  const addAll = async () => {
    const n = app.shelf.addAll(await app.core.ask("import", { ...reading, skip }, { file }));
    if (!more) app.go("player");
    else await page(skip + games.length)();
    app.shell.notify(t("Added {n} {n|game|games} to yours.", { n }));
  };
  app.shell.openDialog(t("Choose a game"), () => [
    games.length > 1 && actions([{ label: t("Add all to my games"), icon: "player", run: addAll }]),
    h("ol.games", {}, games.map(row)),
    actions([
      more && { label: t("More games"), icon: "forward", run: page(skip + games.length) },
      skip > 0 && { label: t("Back to the first"), icon: "first", run: page(0) },
    ]),
  ]);
}

function detailsOf(/** @type {Tree["tags"]} */ pairs, /** @type {string} */ moves) {
  const tags = new Map(pairs.filter(([, value]) => isKnown(value)));
  const details = [tags.get("Event"), day(tags.get("Date") ?? ""), tags.get("Result")];
  return [...details.filter((it) => it !== gameTitle(pairs, moves)), moveCount(moves.length)];
}

/** A form for pasting a game, choosing a file, or picking one of the user's games. */
export function opener(/** @type {App} */ app, /** @type {string} */ route, text = "") {
  const { shelf, shell } = app;
  /** @type {Reading} */
  const reading = { rules: "abapa" };
  /** What puts back each game that was deleted here. @type {(() => void)[]} */
  const deleted = [];
  const row = (/** @type {Kept} */ { id, tree, time }) => {
    const title = gameTitle(tree.tags, movesOf(tree));
    const reopen = async () => {
      await shelf.reopen(id);
      app.go(route);
    };
    const run = () => {
      deleted.push(shelf.remove(id));
      const undo = () => deleted.splice(0).forEach((putBack) => putBack());
      shell.notify(t("Deleted {n} {n|game|games}.", { n: deleted.length }), undo);
    };
    const remove = { label: t("Delete {name}", { name: title }), icon: "remove", bare: true, run };
    return h(
      "li",
      {},
      entry(
        title,
        [
          ...detailsOf(
            tree.tags.filter(([name]) => name !== "Date"),
            movesOf(tree),
          ),
          moment(time),
        ],
        reopen,
      ),
      button({ ...remove, disabled: shelf.isOpen(id) }),
    );
  };
  const games = () => {
    const rows = shelf.list().map(row);
    return (
      rows.length > 0 && [
        h("h3", {}, t("Your games")),
        actions([careerButton(app)]),
        h("ol.games", {}, rows),
      ]
    );
  };
  const placeholder = t("OGN, PGN, a position, or moves: FfBe");
  return () => [
    textField(
      t("Paste a game"),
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
          label: t("Open"),
          icon: "check",
          disabled: !text.trim(),
          run: () => openFile(app, new Blob([text]), route, reading),
        },
        "primary",
      ),
      fileButton(t("Choose a file"), (file) => openFile(app, file, route, reading)),
    ),
    h("p.quiet", {}, t("You can also drop a file on the page, or paste anywhere.")),
    segments(t("Rules, if the game names none"), RULES, reading.rules, (rules) => {
      reading.rules = rules;
    }),
    games(),
  ];
}

async function saveGame(/** @type {App} */ { core }, /** @type {Study} */ study) {
  const text = await core.ask("write", { tree: forFile(study.tree) });
  const name = study.names.map(fileName).join("-v-");
  download(`${name}.ogn`, new Blob([text], { type: "application/x-oware" }));
}

async function shareGame(/** @type {App} */ app, /** @type {Study} */ study) {
  const { core, shell } = app;
  const { position } = await core.ask("look", { game: study.gameAt() });
  const tree = forFile(study.tree);
  const ogn = await core.ask("write", { tree });
  const texts = [
    [
      t("Link to the game, with its variations"),
      await gameLink(ogn, indexAfter(tree, study.gameAt().moves)),
    ],
    [t("Link to this position"), positionLink(position, study.rules)],
    [t("The position"), position],
  ];
  const drill = {
    label: t("Hand over as a drill"),
    icon: "train",
    run: () => handOverDrill(app, study),
  };
  shell.openDialog(t("Share"), () => [
    copyFields(shell, texts),
    study.last.step && actions([drill]),
  ]);
}
