// The package in Node.

import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { load } from "./platform.js";

/** Node's worker, with the handlers of a browser's. */
class WebWorker extends Worker {
  /** @type {(event: unknown) => void} */
  onmessage = () => {};
  /** @type {(event: unknown) => void} */
  onerror = () => {};

  constructor() {
    // A worker refuses some of the flags that it would inherit, such as --input-type.
    super(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    this.on("message", (data) => this.onmessage({ data }));
    this.on("error", (error) => this.onerror(error));
  }
}

await load({ read: (file) => readFile(file), startWorker: () => new WebWorker() });

export { Engine } from "./engine.js";
export { Game, readGames } from "./game.js";
