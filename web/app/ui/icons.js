import { h } from "./dom.js";

/** Strokes on a square of 24. @type {Record<string, string>} */
const ICONS = {
  play: "M3 11h18a9 8 0 0 1-18 0ZM8.5 6.5h.01M12 4.5h.01M15.5 6.5h.01",
  analyse: "M10.5 4a6.5 6.5 0 1 0 .01 0ZM15.5 15.5 21 21",
  review: "M3 4v16h18M7 15l4-6 3 4 6-8",
  train: "M12 3a9 9 0 1 0 .01 0ZM12 7.5a4.5 4.5 0 1 0 .01 0ZM12 12h.01",
  learn: "M2 9l10-5 10 5-10 5ZM6 11.5V17c4 3 8 3 12 0v-5.5",
  settings: "M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 .01 0ZM9 15a2 2 0 1 0 .01 0Z",
  first: "M6 5v14M18 5l-7 7 7 7",
  back: "M15 5l-7 7 7 7",
  forward: "M9 5l7 7-7 7",
  last: "M18 5v14M6 5l7 7-7 7",
  flip: "M8 20V5M4 9l4-4 4 4M16 4v15M12 15l4 4 4-4",
  undo: "M9 4 4 9l5 5M4 9h10a5.5 5.5 0 0 1 0 11h-3",
  redo: "M15 4l5 5-5 5M20 9H10a5.5 5.5 0 0 0 0 11h3",
  hint: "M9 18h6M10 21h4M9 15c0-2-3-3-3-6a6 6 0 0 1 12 0c0 3-3 4-3 6Z",
  resign: "M5 21V4c5-3 8 3 14 0v10c-6 3-9-3-14 0",
  stop: "M12 3a9 9 0 1 0 .01 0ZM8 10h8M8 14h8",
  plus: "M12 5v14M5 12h14",
  minus: "M5 12h14",
  more: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6 6 18",
  check: "M4.5 12.5l5 5L19.5 7",
  estimate: "M4 9c5-6 11 6 16 0M4 16c5-6 11 6 16 0",
  book: "M12 6C9 4 6 4 3 5v14c3-1 6-1 9 1 3-2 6-2 9-1V5c-3-1-6-1-9 1ZM12 6v14",
  open: "M3 19V5h6l2 3h10v11Z",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  link: "M10 14l4-4M8 11l-3 3a3.5 3.5 0 0 0 5 5l3-3M16 13l3-3a3.5 3.5 0 0 0-5-5l-3 3",
  edit: "M4 20l1-5L16 4l4 4L9 19ZM14 6l4 4",
  comment: "M4 5h16v11H10l-4 4v-4H4Z",
  promote: "M12 20V5M6 11l6-6 6 6",
  remove: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  engine: "M13 3 5 14h6l-1 7 8-11h-6Z",
  error: "M12 4 2.5 20h19ZM12 10v4M12 17h.01",
  retry: "M20 12a8 8 0 1 1-3-6.2M18 2v5h-5",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0ZM12 9a3 3 0 1 0 .01 0Z",
  language: "M12 3a9 9 0 1 0 .01 0ZM3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18Z",
  player: "M12 4a4 4 0 1 0 .01 0ZM4 21c0-8 16-8 16 0",
  arrow: "M2 12h20M16 7l6 5-6 5",
  pause: "M9 5v14M15 5v14",
  turn: "M12 3l8 9-8 9-8-9Z",
};

export function icon(/** @type {string} */ name) {
  return h(
    "svg.icon",
    { viewBox: "0 0 24 24", "aria-hidden": true },
    h("path", { d: ICONS[name] }),
  );
}
