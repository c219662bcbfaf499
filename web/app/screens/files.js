// Games in and out: opening, saving and sharing.

/** @import { Kept } from "../state/shelf.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { Refusal } from "../core/core.js";
import { gameLink, positionLink } from "../state/link.js";
import { isBackup } from "../state/storage.js";
import { forFile, indexAfter, isKnown } from "../state/tree.js";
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
import { moment, plural, SIDES } from "../ui/words.js";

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

export async function saveGame(/** @type {App} */ { core }, /** @type {Study} */ study) {
  const text = await core.ask("write", { tree: forFile(study.tree) });
  const name = study.names
    .map((name) => name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40))
    .join("-v-");
  download(`${name}.ogn`, new Blob([text], { type: "application/x-oware" }));
}

export async function shareGame(/** @type {App} */ { core, shell }, /** @type {Study} */ study) {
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
