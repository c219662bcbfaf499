// Starts the app: connects to the core, and shows the screen that the address names.

/** @import { App } from "./screens/app.js" */
import { connect } from "./loading.js";
import { Analyse } from "./screens/analyse.js";
import { CareerScreen } from "./screens/career.js";
import { Learn } from "./screens/learn.js";
import { Play } from "./screens/play.js";
import { ReviewScreen } from "./screens/review.js";
import { Setup } from "./screens/setup.js";
import { openFile } from "./screens/study-tools.js";
import { Train } from "./screens/train.js";
import { Settings } from "./state/settings.js";
import { Shelf } from "./state/shelf.js";
import { Store } from "./state/storage.js";
import { Thinker } from "./state/thinker.js";
import { h, mount, patch } from "./ui/dom.js";
import { icon } from "./ui/icons.js";
import { t } from "./ui/language.js";
import { button } from "./ui/parts.js";
import { go, onRoute } from "./ui/route.js";
import { Shell } from "./ui/shell.js";

/** @type {Record<string, string>} */
const SECTIONS = {
  play: t("Play"),
  analyse: t("Analyse"),
  review: t("Review"),
  train: t("Train"),
  learn: t("Learn"),
};
/** Screens that belong to another's section. @type {Record<string, string>} */
const PARENTS = { setup: "analyse", retry: "review", player: "review" };

const [header, main] = ["header", "main"].map((tag) => document.getElementsByTagName(tag)[0]);
const shell = new Shell(/** @type {HTMLElement} */ (main));

const { core, extrasLoaded } = connect();
const store = new Store(shell.notify);
const shelf = new Shelf(core, store, () => shell.redraw());
const settings = new Settings(store, shell);
store.onChange(() => shell.redraw());
/** @type {App} */
const app = {
  core,
  shell,
  store,
  shelf,
  settings,
  go,
  thinker: new Thinker(core, store, () => shell.redraw()),
  extrasLoaded,
};

const review = new ReviewScreen(app);
const screens = new Map(
  Object.entries({
    ...{ play: new Play(app), analyse: new Analyse(app), setup: new Setup(app) },
    ...{ review, retry: review, train: new Train(app), learn: new Learn(app) },
    player: new CareerScreen(app),
  }),
);
const navigation = mount(header, h("nav", { "aria-label": t("Sections") }));
let section = "";

shell.onDrawn = () => shelf.notePlace();
onRoute(store, async (route, params) => {
  const name = screens.has(route) ? route : "play";
  section = PARENTS[name] ?? name;
  document.title = `${SECTIONS[section]} · Bonduc`;
  const link = (/** @type {string} */ to) =>
    h(
      "a",
      { href: `#/${to}`, "aria-current": to === section ? "page" : undefined },
      icon(to),
      SECTIONS[to],
    );
  const openSettings = {
    label: t("Settings"),
    icon: "settings",
    bare: true,
    run: () => settings.openDialog(app),
  };
  patch(navigation, [Object.keys(SECTIONS).map(link), button(openSettings)]);
  const isShown = await shell.enter(/** @type {Activity} */ (screens.get(name)), params);
  if (isShown) document.body.dataset.screen = name;
});

const open = (/** @type {Blob} */ file) =>
  openFile(app, file, section === "analyse" ? section : "review");
addEventListener("dragover", (event) => event.preventDefault());
for (const type of ["drop", "paste"]) {
  addEventListener(type, (event) => {
    const data =
      /** @type {DragEvent} */ (event).dataTransfer ??
      /** @type {ClipboardEvent} */ (event).clipboardData;
    const [file, text] = [data?.files[0], data?.getData("text").trim()];
    const isTyping = event.target instanceof Element && event.target.matches("input, textarea");
    if (!file && (isTyping || !text)) return;
    event.preventDefault();
    open(file ?? new Blob([text ?? ""]));
  });
}
