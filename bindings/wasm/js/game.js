// Games, on the caller's thread. index.d.ts says what each part is for.

/** @import * as api from "./index.js" */
/** @import { GameData } from "./internal.js" */
import { wasm } from "./bindings.js";
import { check, checkOptions, checkTypes } from "./checks.js";

/** @typedef {Omit<api.Game, "moves" | "legalMoves"> & {moves: string, legalMoves: string}} State */

/** Unlike a private field, it works through a proxy, as Vue and the like make of their data. */
const STATE = Symbol("state");

/** @implements {api.Game} */
export class Game {
  /** @type {Record<string, string>} */
  tags = {};
  /** @type {State} */
  [STATE];

  constructor(text = "", /** @type {api.ReadOptions} */ options = {}) {
    checkTypes("string", { text });
    this[STATE] = JSON.parse(wasm.readGame(text, ...readOptions(options)));
  }

  get rules() {
    return this[STATE].rules;
  }

  get start() {
    return this[STATE].start;
  }

  get moves() {
    return /** @type {api.Move[]} */ ([...this[STATE].moves]);
  }

  get position() {
    return this[STATE].position;
  }

  get pits() {
    return [...this[STATE].pits];
  }

  get stores() {
    return /** @type {[number, number]} */ ([...this[STATE].stores]);
  }

  get turn() {
    return this[STATE].turn;
  }

  get legalMoves() {
    return /** @type {api.Move[]} */ ([...this[STATE].legalMoves]);
  }

  get outcome() {
    const { outcome } = this[STATE];
    return outcome && { ...outcome };
  }

  play(/** @type {string} */ move) {
    check(typeof move === "string", "move", move, "a letter");
    this[STATE] = JSON.parse(wasm.play(dataOf(this), move));
  }

  undo() {
    const data = dataOf(this);
    if (!data.moves) throw new Error("there is no move to undo");
    this[STATE] = JSON.parse(wasm.play({ ...data, moves: data.moves.slice(0, -1) }));
    return /** @type {api.Move} */ (data.moves.slice(-1));
  }

  copy() {
    return gameFrom(this[STATE], Object.entries(this.tags));
  }

  /** @returns {string} */
  toOgn() {
    return wasm.toOgn(dataOf(this));
  }

  toJSON() {
    return this.toOgn();
  }

  toString() {
    return `${this.start} ${this[STATE].moves}`.trim();
  }
}

/** @type {typeof api.readGames} */
export function readGames(file, options = {}) {
  const given = file instanceof ArrayBuffer ? new Uint8Array(file) : file;
  const bytes = typeof given === "string" ? new TextEncoder().encode(given) : given;
  check(bytes instanceof Uint8Array, "file", file, "text, a Uint8Array or an ArrayBuffer");
  /** @type {[State, [string, string][], string[]][]} */
  const games = JSON.parse(wasm.readGames(bytes, ...readOptions(options)));
  return games.map(([state, tags, notes]) => ({ game: gameFrom(state, tags), notes }));
}

/** @returns {GameData} */
export function dataOf(/** @type {api.Game} */ game) {
  check(game instanceof Game, "game", game, "a Game");
  const { rules, start, moves } = /** @type {Game} */ (game)[STATE];
  const tags = Object.entries(game.tags);
  for (const [name, value] of tags) check(typeof value === "string", `tag ${name}`, value, "text");
  return { rules, start, moves, tags: tags.flat() };
}

/** @type {(state: State, tags: [string, string][]) => Game} */
function gameFrom(state, tags) {
  const game = new Game();
  game[STATE] = state;
  game.tags = Object.fromEntries(tags);
  return game;
}

/** @returns {[rules: string, numbering?: string]} */
function readOptions(/** @type {api.ReadOptions} */ options) {
  checkOptions(options, ["rules", "numbering"]);
  checkTypes("string", options);
  return [options.rules ?? "abapa", options.numbering];
}
