// The memory of both builds during a long analysis. It reads /proc, so it needs Linux.
//
// While Playwright is attached, Chromium keeps a log of every request in the tab's own process, which
// looks like a leak. So the page steps by itself, and Playwright attaches only for each reading.

import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { LONG_GAME } from "../tests/support/games.js";
import { scratch } from "../tests/support/hosts.js";
import { User } from "../tests/support/user.js";

const MINUTES = Number(process.env.MINUTES ?? 60);
const READINGS = 12;
/** Each position shows for this long. */
const STEP_MILLISECONDS = Number(process.env.STEP ?? 2000);
/** After this long the tab seems hidden, so the engine rests and leaves the machine to other work. */
const THINK_MILLISECONDS = Number(process.env.THINK ?? STEP_MILLISECONDS);
const BUILDS = process.env.BUILDS?.split(",") ?? ["native", "site"];

/** Of Chromium's allocators: the scripts' heaps, the DOM's, and the browser's own. */
const PARTS = ["v8/main", "v8/workers", "blink_gc", "partition_alloc", "malloc"];

/** Without mapped files, which the system can drop. */
function ownMegabytes(pid) {
  return /RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

/** A browser that outlives a connection to it. All its pages' processes belong to one build. */
async function startChromium(build) {
  const flags = ["--headless", "--disable-gpu", "--disable-background-networking"];
  flags.push("--remote-debugging-port=0", `--user-data-dir=${path.join(scratch, build)}`);
  if (process.getuid?.() === 0) flags.push("--no-sandbox");
  const program = spawn(process.env.CHROMIUM ?? "chromium", [
    ...flags,
    "--window-size=1280,800",
    "about:blank",
  ]);
  for await (const line of createInterface(program.stderr)) {
    const [address] = /ws:\S+/.exec(line) ?? [];
    if (address) return program.stderr.resume() && { program, address };
  }
  throw new Error("Chromium ended");
}

async function whileAttached(address, work) {
  const browser = await chromium.connectOverCDP(address);
  await work(browser, browser.contexts()[0].pages()[0]).finally(() => browser.close());
}

/** Runs in the page: steps through a game, over and over. */
function keepStepping([plies, milliseconds, thinking]) {
  let steppedAt = (window.steps = 0);
  Object.defineProperty(document, "hidden", { get: () => Date.now() - steppedAt > thinking });
  const key = () => (++window.steps % plies ? "ArrowRight" : "Home");
  setInterval(() => {
    steppedAt = Date.now();
    dispatchEvent(new KeyboardEvent("keydown", { key: key() }));
  }, milliseconds);
}

async function analyseAtLength(build, host) {
  const { program, address } = await startChromium(build);
  try {
    await whileAttached(address, async (_, page) => {
      const user = Object.assign(new User(), { page });
      await page.goto(`${host.address}#/analyse`);
      await user.isOn("analyse");
      await user.paste(LONG_GAME);
      await user.sees("74.", ".moves");
      await page.evaluate(keepStepping, [LONG_GAME.length, STEP_MILLISECONDS, THINK_MILLISECONDS]);
    });
    for (let reading = 1; reading <= READINGS; reading++) {
      await sleep((MINUTES * 60_000) / READINGS);
      await whileAttached(address, async (browser, page) => {
        const minutes = ((MINUTES * reading) / READINGS).toFixed(0);
        const steps = await page.evaluate(() => window.steps);
        const sizes = await megabytes(browser, page, host);
        console.log(`${build}: after ${minutes} minutes and ${steps} positions, MiB: ${sizes}`);
      });
    }
  } finally {
    program.kill();
    await once(program, "exit");
  }
}

/** What each of Chromium's allocators holds in each process, in MiB. */
async function allocators(browserTools) {
  const events = [];
  browserTools.on("Tracing.dataCollected", ({ value }) => events.push(...value));
  const traceConfig = {
    includedCategories: ["disabled-by-default-memory-infra"],
    excludedCategories: ["*"],
    memoryDumpConfig: { triggers: [] },
  };
  await browserTools.send("Tracing.start", { traceConfig });
  await browserTools.send("Tracing.requestMemoryDump", { levelOfDetail: "light" });
  await Promise.all([
    once(browserTools, "Tracing.tracingComplete"),
    browserTools.send("Tracing.end"),
  ]);
  return events.flatMap(({ pid, args }) =>
    Object.entries(args?.dumps?.allocators ?? {}).map(([name, { attrs }]) => ({
      pid,
      name,
      size: Number.parseInt(attrs?.size?.value ?? "0", 16) / 2 ** 20,
    })),
  );
}

async function megabytes(browser, page, host) {
  const pageTools = await page.context().newCDPSession(page);
  await pageTools.send("HeapProfiler.collectGarbage");
  const heap = (await pageTools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
  const { nodes } = await pageTools.send("Memory.getDOMCounters");
  const browserTools = await browser.newBrowserCDPSession();
  const { processInfo } = await browserTools.send("SystemInfo.getProcessInfo");
  const pids = processInfo.filter(({ type }) => type === "renderer").map(({ id }) => id);
  const tab = pids.reduce((sum, pid) => sum + ownMegabytes(pid), 0);
  const held = (await allocators(browserTools)).filter(({ pid }) => pids.includes(pid));
  const parts = PARTS.map((part) => {
    const sizes = held.filter(({ name }) => name === part).map(({ size }) => size);
    return `${part} ${sizes.reduce((sum, size) => sum + size, 0).toFixed(1)}`;
  });
  const server = host.pid ? `, bonduc gui ${ownMegabytes(host.pid).toFixed(0)}` : "";
  return `tab ${tab.toFixed(1)} (${parts.join(", ")}), live heap ${heap.toFixed(1)}${server}; ${nodes} nodes`;
}

export async function memory(_browser, hosts) {
  await Promise.all(BUILDS.map((build) => analyseAtLength(build, hosts[build])));
}
