// South's chances through a game. It is also a slider that moves through the game.

import { h } from "./dom.js";

/** In pixels. A click this near a dot is on it. */
const DOT_REACH = 9;

/**
 * @param {Review} review
 * @param {{ply: number, words: string, names: string[], goTo: (ply: number) => void}} cursor
 */
export function graph({ plies, turn }, { ply, words, names, goTo }) {
  const shares = [plies[0]?.south[0] ?? 0.5];
  for (const reviewed of plies) shares.push(reviewed?.south[1] ?? shares[shares.length - 1]);
  const point = (/** @type {number} */ at) => ({ x: at / plies.length, y: 1 - shares[at] });
  const curve = shares.map((_, at) => `${point(at).x},${point(at).y}`).join(" ");
  const dots = plies.flatMap((reviewed, index) => {
    const judgement = reviewed?.played.judgement;
    return judgement ? [{ at: index + 1, judgement, ...point(index + 1) }] : [];
  });

  const seek = (/** @type {PointerEvent} */ event) => {
    if (event.buttons !== 1) return;
    const box = /** @type {Element} */ (event.currentTarget).children[0].getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const away = (/** @type {{x: number, y: number}} */ dot) =>
      Math.hypot(dot.x * box.width - x, dot.y * box.height - y);
    const [near] = dots.filter((dot) => away(dot) <= DOT_REACH).sort((a, b) => away(a) - away(b));
    goTo(near?.at ?? Math.round(Math.min(Math.max(x / box.width, 0), 1) * plies.length));
  };

  const slider = {
    role: "slider",
    tabindex: 0,
    "aria-label": "South's chances, move by move",
    "aria-valuemin": 0,
    "aria-valuemax": plies.length,
    "aria-valuenow": ply,
    "aria-valuetext": `${words}. South can expect ${Math.round(100 * shares[ply])}%`,
    onpointerdown: seek,
    onpointermove: seek,
  };
  const plot = h(
    "div.plot",
    {},
    h(
      "svg",
      { viewBox: "0 0 1 1", preserveAspectRatio: "none", "aria-hidden": true },
      h("polygon.area", { points: `0,0.5 ${curve} 1,0.5` }),
      h("path.level", { d: "M0 .5H1" }),
      h("polyline.curve", { points: curve }),
    ),
    h("i.cursor", { "--x": point(ply).x }),
    dots.map(({ at, judgement, x, y }) =>
      h(`i.dot.${judgement}`, {
        class: at - 1 === turn && "turn",
        "data-ply": at,
        "--x": x,
        "--y": y,
      }),
    ),
  );
  const [south, north] = names.map((name) => h("p.axis", {}, `${name} is winning`));
  return [south, h("div.graph", slider, plot), north];
}
