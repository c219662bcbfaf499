// Games in and out: opening, saving and sharing.

/** @import { Kept } from "../state/shelf.js" */
/** @import { Study } from "../state/study.js" */
/** @import { App } from "./app.js" */
import { Refusal } from "../core/core.js";
import { gameLink, positionLink } from "../state/link.js";
import { field, h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { actions, button, RULES, segments, textField } from "../ui/parts.js";
import { plural } from "../ui/words.js";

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
  return study;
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
  const link = /^\s*https?:\S*#\/analyse\?(\S+)\s*$/.exec(await file.slice(0, 4 << 20).text());
  if (link) return app.go("analyse", Object.fromEntries(new URLSearchParams(link[1])));
  const { games, more } = await app.core.ask("list", { ...reading, skip }, { file });
  const open = async (/** @type {number} */ index, numbering = reading.numbering) => {
    const study = await openGame(app, file, { ...reading, numbering }, index);
    app.go(study.root.children[0] ? route : "analyse");
  };
  if (skip === 0 && games.length === 1 && games[0].numberings.length === 0) return open(0);

  const row = (/** @type {Listing["games"][0]} */ game, /** @type {number} */ offset) => {
    const [index, { title, details, error, numberings }] = [skip + offset, game];
    if (!error)
      return h(
        "li",
        {},
        entry(title, details, () => open(index)),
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

/** @type {(title: string, details: string, onclick: () => unknown) => Markup} */
function entry(title, details, onclick) {
  return h("button.entry", { onclick }, h("b", {}, title), h("small", {}, details));
}

/** A form for pasting a game, choosing a file, or picking one of the user's games. */
export function opener(/** @type {App} */ app, /** @type {string} */ route) {
  const { shelf, shell } = app;
  /** @type {Reading} */
  const reading = { rules: "abapa" };
  let text = "";
  let games = shelf.list();
  const onchange = (/** @type {Event} */ event) => {
    const [file] = field(event).files ?? [];
    field(event).value = "";
    return file && openFile(app, file, route, reading);
  };
  const row = (/** @type {Kept} */ kept) => {
    const tags = new Map(kept.tree.tags);
    const title = ["South", "North"]
      .map((side) => tags.get(side)?.replace(/^\?$/, "") || side)
      .join(" v ");
    const when = new Date(kept.time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const reopen = async () => {
      await shelf.reopen(kept.id);
      shell.closeDialog();
      app.go(route);
    };
    const remove = () => {
      const restore = shelf.remove(kept);
      games = shelf.list();
      shell.notify("The game is deleted.", () => {
        restore();
        games = shelf.list();
      });
    };
    return h(
      "li",
      {},
      entry(title, `${plural(kept.tree.entries.length - 1, "move")} · ${when}`, reopen),
      button({
        label: `Delete ${title}`,
        icon: "remove",
        bare: true,
        disabled: shelf.isOpen(kept.id),
        run: remove,
      }),
    );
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
      h(
        "label.button",
        {},
        icon("open"),
        "Choose a file",
        h("input.unseen", { type: "file", onchange }),
      ),
    ),
    h("p.quiet", {}, "You can also drop a file on the page, or paste anywhere."),
    segments("Rules, if the game names none", RULES, reading.rules, (rules) => {
      reading.rules = rules;
    }),
    games.length > 0 && [h("h3", {}, "Your games"), h("ol.games", {}, games.map(row))],
  ];
}

export async function saveGame(/** @type {App} */ { core }, /** @type {Study} */ study) {
  const text = await core.ask("write", { tree: study.tree });
  const href = URL.createObjectURL(new Blob([text], { type: "application/x-oware" }));
  const name = study.names
    .map((name) => name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40))
    .join("-v-");
  Object.assign(document.createElement("a"), { href, download: `${name}.ogn` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function shareGame(/** @type {App} */ { core, shell }, /** @type {Study} */ study) {
  const { position } = await core.ask("look", { game: study.gameAt() });
  const ogn = await core.ask("write", { tree: study.tree });
  const texts = [
    ["Link to the game, with its variations", await gameLink(ogn, study.nodes.indexOf(study.node))],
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
