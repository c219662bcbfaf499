// The core as WebAssembly: the npm package's engine, with a thread for each lane.

/** @import { Thread } from "../../../bindings/wasm/js/thread.js" */
import { t } from "../ui/language.js";
import { Refusal } from "./core.js";

/** @typedef {{name: string, bytes: ArrayBuffer}} DataFile the book or a table */

export class Workers {
  /** @type {DataFile[]} */
  #files = [];
  #newThread;
  #lanes;

  /** From the package's thread.js and worker.js. */
  static async start(
    /** @type {ArrayBuffer[]} */ scripts,
    /** @type {WebAssembly.Module} */ module,
  ) {
    const [thread, worker] = scripts.map((script) =>
      URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
    );
    const { Thread } = await import(thread);
    return new Workers(() => new Thread(() => new Worker(worker), module));
  }

  constructor(/** @type {() => Thread} */ newThread) {
    this.#newThread = newThread;
    this.#lanes = { quick: newThread(), deep: newThread() };
  }

  /** Hands a file to every thread, and to those that start later. */
  async give(/** @type {DataFile} */ file) {
    await handOver(file, this.#lanes.quick);
    this.#files.push(file);
    handOver(file, this.#lanes.deep).catch(() => {});
  }

  /** @type {Transport} */
  ask = async (body, lane, { signal, onProgress }) => {
    const request =
      typeof body === "string" ? new TextEncoder().encode(body) : await body.arrayBuffer();
    // To stop a thread costs its memory of earlier searches. So only long work, on its own, can be.
    const isLong = lane === "long";
    const thread = isLong ? this.#newThread() : this.#lanes[lane];
    const options = { signal: isLong ? signal : undefined, onNews: onProgress };
    try {
      const given = isLong ? this.#files.map((file) => handOver(file, thread)) : [];
      const answer = thread.call("answer", [new Uint8Array(request)], options);
      return (await Promise.all([answer, ...given]))[0];
    } catch (error) {
      options.signal?.throwIfAborted();
      const cause = /** @type {Error} */ (error).message;
      throw new Refusal(t("The engine failed: {cause}", { cause }));
    } finally {
      if (isLong) thread.close();
    }
  };
}

function handOver(/** @type {DataFile} */ { name, bytes }, /** @type {Thread} */ thread) {
  return thread.setUp(name.endsWith(".book") ? "setBook" : "addTable", new Uint8Array(bytes));
}
