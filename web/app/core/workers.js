// The core as WebAssembly, with a worker for each lane.

import { Refusal } from "./core.js";

/** @typedef {{resolve: (answer: string) => void, reject: (error: unknown) => void} & AskOptions} Job */
/** @typedef {{name: string, bytes: ArrayBuffer}} DataFile the book or a table */

export class Workers {
  /** @type {DataFile[]} */
  #files = [];
  /** @type {Map<Lane | symbol, EngineWorker>} */
  #running = new Map();
  #script;
  #module;

  constructor(/** @type {ArrayBuffer} */ script, /** @type {WebAssembly.Module} */ module) {
    this.#script = URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    this.#module = module;
    this.#workerFor("deep");
  }

  /** Hands a file to every worker, and to those that start later. */
  give(/** @type {DataFile} */ file) {
    this.#files.push(file);
    for (const worker of this.#running.values()) worker.give(file);
  }

  /** @type {Transport} */
  ask = async (body, lane, options) => {
    const request =
      typeof body === "string" ? new TextEncoder().encode(body).buffer : await body.arrayBuffer();
    if (lane !== "long") return this.#workerFor(lane).ask(request, options);
    // A worker hears nothing while it thinks. So long work gets its own, which can be ended.
    options.signal?.throwIfAborted();
    const own = Symbol();
    const worker = this.#workerFor(own);
    const abort = () => worker.end(options.signal?.reason);
    options.signal?.addEventListener("abort", abort);
    return worker.ask(request, options).finally(() => {
      options.signal?.removeEventListener("abort", abort);
      worker.end(undefined);
      this.#running.delete(own);
    });
  };

  #workerFor(/** @type {Lane | symbol} */ lane) {
    const known = this.#running.get(lane);
    if (known && !known.isEnded) return known;
    const worker = new EngineWorker(this.#script, this.#module);
    for (const file of this.#files) worker.give(file);
    this.#running.set(lane, worker);
    return worker;
  }
}

/** A worker, which answers in the order of asking. */
class EngineWorker {
  #worker;
  /** @type {Job[]} */
  #jobs = [];
  isEnded = false;

  constructor(/** @type {string} */ script, /** @type {WebAssembly.Module} */ module) {
    this.#worker = new Worker(script);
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

  give(/** @type {DataFile} */ file) {
    this.#worker.postMessage({ file });
  }

  end(/** @type {unknown} */ reason) {
    this.isEnded = true;
    this.#worker.terminate();
    for (const job of this.#jobs.splice(0)) job.reject(reason);
  }
}
