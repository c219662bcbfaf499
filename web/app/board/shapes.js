// Where the hollows of a board lie, in units of which a pit takes 100.

/**
 * @typedef {{x: number, y: number}} Point
 * @typedef {Point & {width: number, height: number, label: Point}} Hollow
 * @typedef {{name: string, width: number, height: number, corner: number, hollows: Hollow[]}} Shape
 *   The hollows are the near row from the left, the far row from the right, the near store and the
 *   far one.
 */

export const ROW = 6;
export const PITS = 2 * ROW;
const SEED_SPACING = 22.5;

/** @type {(name: string, width: number, height: number, corner: number, store: Hollow) => Shape} */
function carve(name, width, height, corner, store) {
  const row = Array.from({ length: ROW }, (_, index) => {
    const [x, y] = [width / 2 + 100 * (index - 2.5), height / 2 + 70];
    return { x, y, width: 91, height: 91, label: { x, y: y + 68 } };
  });
  const turn = (/** @type {Point} */ { x, y }) => ({ x: width - x, y: height - y });
  const opposite = (/** @type {Hollow} */ it) => ({ ...it, ...turn(it), label: turn(it.label) });
  return {
    name,
    width,
    height,
    corner,
    hollows: [...row, ...row.map(opposite), store, opposite(store)],
  };
}

/** The stores are at the ends. */
export const LONG = carve("long", 860, 344, 84, {
  ...{ x: 786, y: 166, width: 94, height: 218 },
  label: { x: 780, y: 302 },
});

/** For an upright phone: the stores lie along the rows, so that the pits stay wide enough to tap. */
export const SQUARE = carve("square", 624, 484, 40, {
  ...{ x: 458, y: 438, width: 296, height: 64 },
  label: { x: 278, y: 438 },
});

/** A number from 0 to 1 that looks random, and is always the same for `key`. */
export function scatter(/** @type {number} */ key) {
  const mixed = Math.imul(key ^ (key >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
  const again = Math.imul(mixed ^ (mixed >>> 13), 0x297a2d39);
  return ((again ^ (again >>> 16)) >>> 0) / 2 ** 32;
}

/** How far inside a box with round corners a point lies, given from the box's centre. */
export function inset(
  /** @type {number} */ x,
  /** @type {number} */ y,
  /** @type {{width: number, height: number}} */ box,
  corner = Math.min(box.width, box.height) / 2,
) {
  const across = Math.abs(x) - box.width / 2 + corner;
  const down = Math.abs(y) - box.height / 2 + corner;
  const outside =
    across > 0 && down > 0 ? Math.sqrt(across ** 2 + down ** 2) : Math.max(across, down);
  return corner - outside;
}

/** Where seeds come to rest in a hollow: from its middle outwards, then in layers on top. */
export function restingPlaces(/** @type {Hollow} */ hollow, /** @type {number} */ count) {
  /** @type {Point[]} */
  const places = [];
  for (let layer = 0; places.length < count; layer++) {
    const key = Math.round(hollow.x * 31 + hollow.y * 7 + layer * 977);
    const angle = hollow.width === hollow.height ? scatter(key) * Math.PI : layer * 0.5;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const honeycomb = Array.from({ length: 15 * 15 }, (_, cell) => {
      const [column, row] = [(cell % 15) - 7, Math.floor(cell / 15) - 7];
      const u = (column + (row % 2 ? 0 : 0.5)) * SEED_SPACING;
      const v = row * SEED_SPACING * 0.87;
      return { x: u * cos - v * sin, y: u * sin + v * cos };
    });
    const inside = honeycomb.filter(
      ({ x, y }) => inset(x, y, hollow) > 12 + Math.min(layer, 2) * 4,
    );
    inside.sort((a, b) => Math.hypot(a.x, a.y) - Math.hypot(b.x, b.y));
    for (const { x, y } of inside) {
      const nudge = (/** @type {number} */ axis) => 4 * scatter(key + places.length * 2 + axis) - 2;
      places.push({ x: hollow.x + x + nudge(0), y: hollow.y + y + nudge(1) });
    }
  }
  return places;
}
