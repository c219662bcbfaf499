// Starts the page that `bonduc review --html` writes.

/** @import { Known } from "./frozen.js" */
import { Retry } from "../screens/retry.js";
import { mistakesOf, Reviewed } from "../screens/reviewed.js";
import { Walk } from "../screens/walk.js";
import { forkOf, Study } from "../state/study.js";
import { h, patch } from "../ui/dom.js";
import { button } from "../ui/parts.js";
import { go, onRoute } from "../ui/route.js";
import { Shell } from "../ui/shell.js";
import { frozenCore } from "./frozen.js";

/** @type {{tree: Tree, grown: Grown, review: Review, known: Known}} */
const { tree, grown, review, known } = JSON.parse(
  document.getElementById("data")?.textContent ?? "",
);
const shell = new Shell(document.getElementsByTagName("main")[0]);
const page = { core: frozenCore(review.line, grown, known), shell, go };
const study = new Study(tree, grown);
const walk = new Walk(page, study);
const reviewed = new Reviewed(walk, review, (side, ply = 0) => go("retry", { side, ply }));

/** The rest of the engine's line, when the user has just left the game for its first move. */
function continueLine() {
  const { node } = walk;
  const line = review.plies[node.ply - 1]?.moves.find(({ move }) => move === node.step?.move)?.line;
  if (forkOf(node) === node && !node.children[0] && line?.[1]) {
    walk.addLine(line, node.parent).then((nodes) => nodes[1] && shell.redraw());
  }
}

/** @type {Activity} */
const reading = {
  async enter(params) {
    const moves = params.get("at");
    if (moves === null) return;
    study.node = study.root;
    for (const move of moves) {
      const child = study.node.children.find(({ step }) => step?.move === move);
      study.node = child ?? (await walk.addLine(move))[0] ?? study.node;
    }
  },
  view() {
    // The address keeps the place, for a reload.
    const address = `#/review?at=${study.gameAt().moves}`;
    if (location.hash !== address) history.replaceState(null, "", address);
    continueLine();
    return reviewed.view();
  },
};

document.title = `${study.names.join(" v ")} · Bonduc review`;
patch(document.getElementsByTagName("header")[0], [
  h("h1.plain", {}, study.names.join(" v ")),
  button({ label: "Key", icon: "hint", run: () => shell.showKey() }),
]);
onRoute((route, params) => {
  const side = params.get("side") === "1" ? 1 : 0;
  const isRetry = route === "retry" && mistakesOf(study.mainLine, review, side).length > 0;
  return shell.enter(isRetry ? new Retry(page, study, review, side) : reading, params);
});
