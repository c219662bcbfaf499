// Paints the board: a relief is carved, the grain runs through it, and a lamp lights it.

/** @import { Shape } from "./shapes.js" */
import { inset, scatter } from "./shapes.js";

const PIXELS_PER_UNIT = 1.6;
const BEVEL = 13;
const DEPTH = 24;
const LIP = 3.5;
/** Towards the lamp, which is up and to the left, and halfway from there to the eye. */
const LAMP = [-0.3, -0.52, 0.8];
const GLINT = [-0.158, -0.274, 0.949];
const DARK_WOOD = [84, 42, 21];
const LIGHT_WOOD = [142, 82, 42];

const LATTICE = Float32Array.from({ length: 128 * 128 }, (_, cell) => scatter(cell + 1));

/** Smooth noise from 0 to 1. */
function noise(/** @type {number} */ x, /** @type {number} */ y) {
  const column = Math.floor(x);
  const row = Math.floor(y);
  const u = ease(x - column);
  const top = (row & 127) << 7;
  const bottom = ((row + 1) & 127) << 7;
  const left = column & 127;
  const right = (column + 1) & 127;
  const upper = LATTICE[top + left] * (1 - u) + LATTICE[top + right] * u;
  const lower = LATTICE[bottom + left] * (1 - u) + LATTICE[bottom + right] * u;
  return upper + (lower - upper) * ease(y - row);
}

function ease(/** @type {number} */ share) {
  return share <= 0 ? 0 : share >= 1 ? 1 : share * share * (3 - 2 * share);
}

/** The height of the slab before its hollows: a rounded edge, and a carved band along the middle. */
function slab(/** @type {Shape} */ shape, /** @type {number} */ x, /** @type {number} */ y) {
  const edge = inset(x, y, shape, shape.corner);
  if (edge < BEVEL) return -0.6 * BEVEL * (1 - Math.max(edge, 0) / BEVEL) ** 2.4;
  if (Math.abs(y) > 15 || Math.abs(x) > 300) return 0;
  const diamond = Math.abs((Math.abs(x) % 25) - 12.5) * 0.62 + Math.abs(y);
  const rule = Math.abs(Math.abs(y) - 12);
  const cut = Math.max(0.5 * (6.8 - diamond), 0.9 * (1.3 - rule), 0);
  return -cut * ease((300 - Math.abs(x)) / 3);
}

/** For each pixel, its height and the share of the light that reaches it. */
function relief(/** @type {Shape} */ shape, /** @type {ImageData} */ { width, height }) {
  const heights = new Float32Array(width * height);
  const light = new Float32Array(width * height).fill(1);
  for (let row = 0; row < height; row++) {
    const y = row / PIXELS_PER_UNIT - shape.height / 2;
    for (let column = 0; column < width; column++) {
      const level = slab(shape, column / PIXELS_PER_UNIT - shape.width / 2, y);
      heights[row * width + column] = level;
      light[row * width + column] = 1 + level * 0.045;
    }
  }
  for (const hollow of shape.hollows) {
    const radius = Math.min(hollow.width, hollow.height) / 2;
    const pixel = (/** @type {number} */ units) => Math.round(units * PIXELS_PER_UNIT);
    const [across, down] = [hollow.width / 2 + LIP, hollow.height / 2 + LIP];
    for (let row = pixel(hollow.y - down); row < pixel(hollow.y + down); row++) {
      for (let column = pixel(hollow.x - across); column < pixel(hollow.x + across); column++) {
        const x = column / PIXELS_PER_UNIT - hollow.x;
        const y = row / PIXELS_PER_UNIT - hollow.y;
        const within = inset(x, y, hollow);
        if (within <= -LIP) continue;
        const rounded = within < LIP ? (within + LIP) ** 2 / (4 * LIP) : within;
        const sunk = 1 - (1 - rounded / radius) ** 2;
        const shadow = 1 - ease((inset(x - 5, y - 11, hollow) + 6) / 22);
        heights[row * width + column] -= (DEPTH * sunk * radius) / 45;
        light[row * width + column] *= 1 - ease(rounded / 5) * (0.3 + 0.12 * sunk + 0.26 * shadow);
      }
    }
  }
  return { heights, light };
}

/** From 0 for dark to 1 for light. The rings bend where the carving cuts through them. */
function grain(/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ level) {
  const drift = noise(x / 260 + 3, y / 75);
  const across = y + 58 * drift + 0.55 * level;
  const rings = noise(x / 420, across / 5.5);
  const fibres = noise(x / 17, across * 1.15);
  return 0.26 * drift + 0.46 * rings + 0.28 * fibres;
}

export function paintWood(/** @type {HTMLCanvasElement} */ canvas, /** @type {Shape} */ shape) {
  const width = Math.round(shape.width * PIXELS_PER_UNIT);
  const height = Math.round(shape.height * PIXELS_PER_UNIT);
  const image = new ImageData(width, height);
  const { heights, light } = relief(shape, image);
  const pixels = image.data;
  for (let row = 1; row < height - 1; row++) {
    for (let column = 1; column < width - 1; column++) {
      const at = row * width + column;
      const slopeX = ((heights[at - 1] - heights[at + 1]) * PIXELS_PER_UNIT) / 2;
      const slopeY = ((heights[at - width] - heights[at + width]) * PIXELS_PER_UNIT) / 2;
      const length = Math.sqrt(slopeX * slopeX + slopeY * slopeY + 1);
      const facing = (slopeX * LAMP[0] + slopeY * LAMP[1] + LAMP[2]) / length;
      const mirror = (slopeX * GLINT[0] + slopeY * GLINT[1] + GLINT[2]) / length;
      const tone = grain(column / PIXELS_PER_UNIT, row / PIXELS_PER_UNIT, heights[at]);
      const falloff = 1.06 - (0.12 * row) / height - (0.05 * column) / width;
      const lit = (0.42 + 0.75 * Math.max(facing, 0)) * light[at] * falloff;
      const polish = 44 * ease((mirror - 0.93) / 0.07) ** 3 * light[at] ** 2 * (0.5 + tone);
      for (let channel = 0; channel < 3; channel++) {
        const colour = DARK_WOOD[channel] + (LIGHT_WOOD[channel] - DARK_WOOD[channel]) * tone;
        pixels[4 * at + channel] = colour * lit + polish * (1 - 0.17 * channel);
      }
      pixels[4 * at + 3] = 255;
    }
  }
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}
