// The core as WebAssembly, with a worker for each lane.

import { Refusal } from "./core.js";

/** @typedef {{resolve: (answer: string) => void, reject: (error: unknown) => void} & AskOptions} Job */

/** A worker, which answers in the order of asking. */
class Runner {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Job[]} */
  #jobs = [];
  isEnded = false;

  constructor(/** @type {WebAssembly.Module} */ module) {
    this.#worker.postMessage({ module });
    this.#worker.onmessage = ({ data }) => {
      if (typeof data === "number") this.#jobs[0]?.onProgress?.(data);
      else if ("answer" in data) this.#jobs.shift()?.resolve(data.answer);
      else this.end(new Refusal(`The engine failed: ${data.failure}`));
    };
    this.#worker.onerror = () => this.end(new Refusal("The engine could not be loaded."));
  }

  /** @type {(request: ArrayBuffer, options: AskOptions) => Promise<string>} */
  ask = (request, options) =>
    new Promise((resolve, reject) => {
      this.#jobs.push({ resolve, reject, ...options });
      this.#worker.postMessage({ request }, [request]);
    });

  /** Hands over the book or a table. */
  give(/** @type {{name: string, bytes: ArrayBuffer}} */ file) {
    this.#worker.postMessage({ file });
  }

  end(/** @type {unknown} */ reason) {
    this.isEnded = true;
    this.#worker.terminate();
    for (const job of this.#jobs.splice(0)) job.reject(reason);
  }
}

/**
 * @param {string[]} extras the book and the larger tables, which `loadExtras` fetches
 * @returns {Promise<{transport: Transport, loadExtras: () => Promise<void>}>}
 */
export async function workerTransport(extras) {
  const response = await fetch("engine/bonduc_bg.wasm");
  const module = await WebAssembly.compile(await response.arrayBuffer());
  /** @type {{name: string, bytes: ArrayBuffer}[]} */
  const files = [];
  /** @type {Map<Lane | symbol, Runner>} */
  const runners = new Map();

  const runnerFor = (/** @type {Lane | symbol} */ lane) => {
    const known = runners.get(lane);
    if (known && !known.isEnded) return known;
    const runner = new Runner(module);
    for (const file of files) runner.give(file);
    runners.set(lane, runner);
    return runner;
  };

  /** @type {Promise<void> | undefined} */
  let loading;
  const load = async () => {
    for (const name of extras.slice(files.length)) {
      const response = await fetch(`engine/${name}`);
      if (!response.ok) throw new Refusal(`${name} is missing`);
      const file = { name, bytes: await response.arrayBuffer() };
      files.push(file);
      for (const runner of runners.values()) runner.give(file);
    }
  };
  const loadExtras = () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw new Refusal(`The engine goes on without its book or tables: ${error.message}`);
    });
    return loading;
  };

  /** @type {Transport} */
  const transport = async (body, lane, options) => {
    const request =
      typeof body === "string" ? new TextEncoder().encode(body).buffer : await body.arrayBuffer();
    if (lane !== "long") return runnerFor(lane).ask(request, options);
    // A worker hears nothing while it thinks. So long work gets its own, which can be ended.
    await loading?.catch(() => {});
    options.signal?.throwIfAborted();
    const own = Symbol();
    const runner = runnerFor(own);
    const abort = () => runner.end(options.signal?.reason);
    options.signal?.addEventListener("abort", abort);
    return runner.ask(request, options).finally(() => {
      options.signal?.removeEventListener("abort", abort);
      runner.end(undefined);
      runners.delete(own);
    });
  };
  runnerFor("deep");
  return { transport, loadExtras };
}
