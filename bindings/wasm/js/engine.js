// The engine, which thinks in a worker. index.d.ts says what each part is for.

/** @import * as api from "./index.js" */
import { check, checkOptions, checkRange, checkTypes } from "./checks.js";
import { BOOK, TABLES } from "./files.js";
import { dataOf } from "./game.js";
import { platform } from "./platform.js";
import { Thread } from "./thread.js";

const FULL_STRENGTH = 10;
const MOVE_MILLISECONDS = 1000;
const REVIEW_MILLISECONDS = 200;
const LARGEST_U32 = 2 ** 32 - 1;

export class Engine {
  #thread;

  constructor(/** @type {Thread} */ thread) {
    if (!(thread instanceof Thread)) throw new TypeError("an engine comes of await Engine.start()");
    this.#thread = thread;
  }

  static async start(/** @type {api.EngineOptions} */ options = {}) {
    checkOptions(options, ["book", "tables", "hash"]);
    const { book = true, tables = true, hash = 16 } = options;
    checkTypes("boolean", { book, tables });
    checkRange("hash", hash, 1, 1024);
    const thread = new Thread(platform.startWorker, platform.module);
    try {
      const files = [...(book ? [BOOK] : []), ...(tables ? TABLES : [])];
      const [contents] = await Promise.all([
        Promise.all(files.map(platform.read)),
        thread.setUp("setOption", "Hash", String(hash)),
      ]);
      for (const [index, bytes] of contents.entries()) {
        await thread.setUp(files[index] === BOOK ? "setBook" : "addTable", bytes);
      }
    } catch (error) {
      thread.close();
      throw error;
    }
    return new Engine(thread);
  }

  /** @type {api.Engine["play"]} */
  play = async (game, options = {}) => {
    const limit = limitOf(options, MOVE_MILLISECONDS, ["level", "seed"]);
    const { level = FULL_STRENGTH, seed, signal } = options;
    checkRange("level", level, 0, FULL_STRENGTH);
    checkRange("seed", seed, 0, Number.MAX_SAFE_INTEGER);
    const args = [dataOf(game), limit, level, seed && seed % 2 ** 32];
    return JSON.parse(await this.#thread.call("play", args, { signal }));
  };

  /** @type {api.Engine["analyse"]} */
  analyse = async (game, options = {}) => {
    const args = [dataOf(game), limitOf(options, MOVE_MILLISECONDS, ["onUpdate"])];
    const { signal, onUpdate } = options;
    checkTypes("function", { onUpdate });
    const onNews = (/** @type {string} */ update) => onUpdate?.(JSON.parse(update));
    return JSON.parse(await this.#thread.call("analyse", args, { signal, onNews }));
  };

  /** @type {api.Engine["review"]} */
  review = async (game, options = {}) => {
    const args = [dataOf(game), limitOf(options, REVIEW_MILLISECONDS, ["onProgress"])];
    const { signal, onProgress } = options;
    checkTypes("function", { onProgress });
    const [review, ogn] = await this.#thread.call("review", args, { signal, onNews: onProgress });
    return { ...JSON.parse(review), ogn };
  };

  close = () => this.#thread.close();
}

/** @type {(options: api.CallOptions, usualMilliseconds: number, others: string[]) => object} */
function limitOf(options, usualMilliseconds, others) {
  checkOptions(options, ["milliseconds", "depth", "nodes", "signal", ...others]);
  const { depth, nodes, signal } = options;
  check(signal === undefined || signal instanceof AbortSignal, "signal", signal, "an AbortSignal");
  const { milliseconds = depth || nodes ? Infinity : usualMilliseconds } = options;
  // A time that comes of a clock or a division has a fraction.
  const whole = Number.isFinite(milliseconds) ? Math.floor(milliseconds) : milliseconds;
  const limit = { milliseconds: whole === Infinity ? undefined : whole, depth, nodes };
  checkRange("milliseconds", limit.milliseconds, 0, LARGEST_U32);
  checkRange("depth", depth, 1, LARGEST_U32);
  checkRange("nodes", nodes, 1, Number.MAX_SAFE_INTEGER);
  return limit;
}
