// Connects the page to the core, and tells the user how that is going. `bonduc gui` has the core in
// its server. The static site downloads it: first the engine, then the book and the larger tables
// while the board is in use, and then it keeps all of itself for use offline.

import { coreOver } from "./core/core.js";
import { serverTransport } from "./core/server.js";
import { Workers } from "./core/workers.js";
import { h, mount, patch } from "./ui/dom.js";
import { t } from "./ui/language.js";
import { button, progress } from "./ui/parts.js";

/** @typedef {{name: string, size: number}} EngineFile */

/** A download that brings nothing for this long has failed. */
const STALL_MILLISECONDS = 30_000;
const NEWS_MILLISECONDS = 6000;
const STOPPED = t(
  "Bonduc has stopped. Your work is kept: run bonduc gui again, and this page goes on.",
);
const NO_WEBASSEMBLY = t(
  "The engine needs WebAssembly, which is switched off in this browser, as it is in Lockdown Mode.",
);
const CANT_COMPILE = t(
  "This browser can't run the engine, which needs WebAssembly with SIMD. On an iPhone, an iPad or a Mac, that takes Safari 16.4 or later.",
);

/** Covers the page until the engine has come. index.html has it, so that it shows at once. */
const panel = /** @type {HTMLElement} */ (document.getElementById("loading"));
const main = document.getElementsByTagName("main")[0];

/**
 * The core takes requests at once, and answers them when it has come. `extrasLoaded` resolves when
 * the book and the tables have come too, or have failed to for the first time.
 * @returns {{core: Core, extrasLoaded: Promise<void>}}
 */
export function connect() {
  const listed = document.querySelector("meta[name=engine-files]")?.getAttribute("content");
  if (!listed) return connectToServer();
  const files = listed.split(" ").map((entry) => entry.split(":"));
  return connectToWorkers(files.map(([name, size]) => ({ name, size: Number(size) })));
}

function connectToServer() {
  const banner = mount(main, h("div.banner", { role: "alert" }));
  const transport = serverTransport((isRunning) =>
    patch(banner, !isRunning && h("p", {}, STOPPED)),
  );
  // If the rest of the app fails as it starts, the panel stays to say so.
  const core = coreOver((...request) => transport(...request).finally(() => panel.remove()));
  core.ask("about", {});
  return { core, extrasLoaded: Promise.resolve() };
}

function connectToWorkers(/** @type {EngineFile[]} */ [thread, worker, engine, ...extras]) {
  const started = startEngine([thread, worker], engine);
  /** @type {Promise<void>} */
  const extrasLoaded = new Promise((resolve) => {
    started.then((workers) => loadTheRest(workers, extras, resolve));
  });
  const core = coreOver(async (body, lane, options) => {
    const workers = await started;
    // A review or a proof is worth the wait for the tables.
    if (lane === "long") await extrasLoaded;
    return workers.ask(body, lane, options);
  });
  return { core, extrasLoaded };
}

/** Tries until the engine answers, each time that the user asks or the connection comes back. */
async function startEngine(/** @type {EngineFile[]} */ scripts, /** @type {EngineFile} */ engine) {
  const [words] = panel.getElementsByTagName("p");
  const [bar] = panel.getElementsByTagName("progress");
  const [tryAgain] = panel.getElementsByTagName("button");
  for (;;) {
    [words.textContent, bar.hidden, tryAgain.hidden] = [t("Loading the engine…"), false, true];
    try {
      if (typeof WebAssembly === "undefined") throw new Error(NO_WEBASSEMBLY);
      const [code, bytes] = await Promise.all([
        Promise.all(scripts.map((script) => download(script, () => {}))),
        download(engine, (count) => (bar.value = count / engine.size)),
      ]);
      const module = await WebAssembly.compile(bytes).catch((error) => {
        throw error instanceof WebAssembly.CompileError ? new Error(CANT_COMPILE) : error;
      });
      const workers = await Workers.start(code, module);
      await coreOver(workers.ask).ask("about", {});
      panel.remove();
      return workers;
    } catch (error) {
      [words.textContent, bar.hidden, tryAgain.hidden] = [messageOf(error), true, false];
      await untilRetry((retry) => (tryAgain.onclick = retry));
    }
  }
}

/** @type {(workers: Workers, extras: EngineFile[], onSettled: () => void) => Promise<void>} */
async function loadTheRest(workers, extras, onSettled) {
  const status = mount(main, h("div.download", { role: "status" }));
  /** @type {(words: string, ...controls: Control[]) => void} */
  const say = (words, ...controls) => {
    const buttons = controls.map((control) => button(control));
    patch(status, h("div.notice", {}, h("p", {}, words), buttons));
  };
  const clear = () => patch(status, null);
  /** @type {(step: () => Promise<void>, loss: string) => Promise<void>} */
  const persevere = (step, loss) =>
    step().catch(async (error) => {
      onSettled();
      await untilRetry((run) => {
        const dismiss = { label: t("Dismiss"), icon: "close", bare: true, run: clear };
        say(`${messageOf(error)} ${loss}`, { label: t("Try again"), icon: "retry", run }, dismiss);
      });
      clear();
      return persevere(step, loss);
    });

  const total = extras.reduce((sum, { size }) => sum + size, 0);
  let done = 0;
  const show = (/** @type {number} */ count) =>
    patch(status, progress(t("Loading the book and the tables"), (done + count) / total));
  for (const file of extras) {
    const load = async () => workers.give({ name: file.name, bytes: await download(file, show) });
    await persevere(load, t("The engine goes on without all of its book and tables."));
    done += file.size;
  }
  onSettled();

  const keep = async () => {
    const isNews = await keepOffline();
    if (!isNews) return clear();
    say(t("Ready to use offline."));
    setTimeout(clear, NEWS_MILLISECONDS);
  };
  await persevere(keep, t("For now it needs a connection."));
}

/** Installs the service worker, and says whether that has just made the site work offline. */
async function keepOffline() {
  const registering = navigator.serviceWorker?.register("service-worker.js");
  // WebKit never answers, if the page before this one was left while it registered.
  /** @type {Promise<never>} */
  const stalled = new Promise((_, fail) => setTimeout(fail, STALL_MILLISECONDS, new TypeError()));
  const registration = await Promise.race([registering, stalled]).catch((error) => {
    // A browser that forbids it, as on plain HTTP or in some private windows, still plays online.
    if (error instanceof TypeError && !navigator.serviceWorker.controller) throw notKept();
  });
  const worker = registration?.installing;
  if (!worker || registration.active) return false;
  while (worker.state !== "activated") {
    if (worker.state === "redundant") throw notKept();
    await new Promise((resolve) => (worker.onstatechange = resolve));
  }
  return true;
}

function notKept() {
  return new Error(t("The board could not be kept for use offline."));
}

/** @type {(file: EngineFile, onProgress: (bytes: number) => void) => Promise<ArrayBuffer>} */
async function download({ name, size }, onProgress) {
  const stop = new AbortController();
  let timer = setTimeout(() => stop.abort(), STALL_MILLISECONDS);
  /** @type {(cause: string) => Error} */
  const failure = (cause) =>
    new Error(t("{name} could not be downloaded: {cause}.", { name, cause }));
  const broken = () => Promise.reject(failure(t("the connection failed")));
  try {
    // The browser's own copy may be of another version of the site.
    const options = { signal: stop.signal, cache: /** @type {const} */ ("no-cache") };
    const response = await fetch(`engine/${name}`, options).catch(broken);
    if (!response.ok || !response.body)
      throw failure(t("the server answered {status}", { status: response.status }));
    const [reader, bytes] = [response.body.getReader(), new Uint8Array(size)];
    let count = 0;
    for (;;) {
      const { value: part } = await reader.read().catch(broken);
      if (!part && count === size) return bytes.buffer;
      if (!part || count + part.length > size) {
        throw failure(t("the server has another file of that name. Reload the page"));
      }
      bytes.set(part, count);
      count += part.length;
      onProgress(count);
      clearTimeout(timer);
      timer = setTimeout(() => stop.abort(), STALL_MILLISECONDS);
    }
  } finally {
    clearTimeout(timer);
  }
}

/** Resolves when the user takes what `offer` offers, or when the connection comes back. */
function untilRetry(/** @type {(retry: () => void) => void} */ offer) {
  return new Promise((resolve) => {
    offer(() => resolve(undefined));
    addEventListener("online", resolve, { once: true });
  });
}

function messageOf(/** @type {unknown} */ error) {
  return error instanceof Error ? error.message : String(error);
}
