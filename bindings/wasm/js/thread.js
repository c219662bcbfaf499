// An engine in a worker. The board loads this file on its own, so it must import nothing.

/** @import { Job, ThreadOptions, WebWorker } from "./internal.js" */

/** Makes calls in order. A worker hears nothing while it thinks, so to stop one is to replace it. */
export class Thread {
  /** @type {WebWorker | undefined} */
  #worker;
  /** The first is being worked on. @type {Job[]} */
  #jobs = [];
  /** @type {Job[]} */
  #setup = [];
  #isClosed = false;
  #startWorker;
  #module;

  constructor(
    /** @type {() => WebWorker} */ startWorker,
    /** @type {WebAssembly.Module} */ module,
  ) {
    this.#startWorker = startWorker;
    this.#module = module;
  }

  /** @type {(method: string, args: unknown[], options?: ThreadOptions) => Promise<any>} */
  call = async (method, args, { signal, onNews } = {}) => {
    signal?.throwIfAborted();
    if (this.#isClosed) throw new Error("the engine is closed");
    const job = /** @type {Job} */ ({ method, args, onNews });
    const answer = new Promise((resolve, reject) => Object.assign(job, { resolve, reject }));
    const abort = () => this.#drop(job, signal?.reason);
    signal?.addEventListener("abort", abort);
    if (this.#jobs.push(job) === 1) this.#send();
    return answer.finally(() => signal?.removeEventListener("abort", abort));
  };

  /** A call that each later worker gets too. @type {(method: string, ...args: unknown[]) => Promise<void>} */
  setUp = async (method, ...args) => {
    await this.call(method, args);
    this.#setup.push({ method, args, resolve() {}, reject: (error) => this.#fail(error) });
  };

  close() {
    this.#isClosed = true;
    this.#fail(new Error("the engine is closed"));
  }

  #send() {
    // Node keeps running for a worker only while it has work.
    if (this.#jobs.length === 0) return this.#worker?.unref?.();
    try {
      const worker = (this.#worker ??= this.#start());
      const [{ method, args }] = this.#jobs;
      worker.ref?.();
      worker.postMessage({ method, args });
    } catch (error) {
      this.#fail(error);
    }
  }

  #start() {
    const worker = this.#startWorker();
    worker.onmessage = ({ data }) => worker === this.#worker && this.#hear(data);
    worker.onerror = () =>
      worker === this.#worker && this.#fail(new Error("the engine's worker could not be run"));
    worker.postMessage({ module: this.#module });
    this.#jobs = [...new Set([...this.#setup, ...this.#jobs])];
    return worker;
  }

  #hear(/** @type {{news?: unknown, answer?: unknown, error?: string, isFatal?: boolean}} */ data) {
    const [job] = this.#jobs;
    if ("news" in data) {
      try {
        job.onNews?.(data.news);
      } catch (error) {
        this.#drop(job, error);
      }
    } else if (data.isFatal) {
      this.#drop(job, new Error(data.error));
    } else {
      this.#jobs.shift();
      if ("answer" in data) job.resolve(data.answer);
      else job.reject(new Error(data.error));
      this.#send();
    }
  }

  #drop(/** @type {Job} */ job, /** @type {unknown} */ reason) {
    const isRunning = job === this.#jobs[0];
    this.#jobs = this.#jobs.filter((other) => other !== job);
    job.reject(reason);
    if (!isRunning) return;
    this.#endWorker();
    this.#send();
  }

  #fail(/** @type {unknown} */ reason) {
    this.#endWorker();
    for (const job of this.#jobs.splice(0)) job.reject(reason);
  }

  #endWorker() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
