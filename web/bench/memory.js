// The memory of both builds during a long analysis. It reads /proc, so it needs Linux.

import fs from "node:fs";
import { LONG_GAME } from "../tests/support/games.js";
import { BROWSERS, User } from "../tests/support/user.js";

const MINUTES = Number(process.env.MINUTES ?? 60);
/** The share of the time before each reading in which the engine is on. */
const DUTY = Number(process.env.DUTY ?? 1);
const READINGS = 12;
const STEP_MILLISECONDS = 300;

/** Without mapped files, which the system can drop. */
function ownMegabytes(pid) {
  return /RssAnon:\s*(\d+)/.exec(fs.readFileSync(`/proc/${pid}/status`, "utf8"))[1] / 1024;
}

/** Steps through a game, over and over, with the engine thinking about each position. */
async function analyseAtLength(build, host) {
  // A browser of its own, so that all its pages' processes belong to this build.
  const browser = await BROWSERS.chromium();
  const user = await User.arrive(browser, `${host.address}#/analyse`);
  const browserTools = await browser.newBrowserCDPSession();
  const pageTools = await user.context.newCDPSession(user.page);
  await user.paste(LONG_GAME);
  await user.sees("74.", ".moves");
  const start = Date.now();
  for (let reading = 1, step = 1; reading <= READINGS; reading++) {
    const minutes = (MINUTES * reading) / READINGS;
    const end = start + minutes * 60_000;
    const rest = ((1 - DUTY) * MINUTES * 60_000) / READINGS;
    while (Date.now() < end - rest) {
      await user.type(step++ % LONG_GAME.length ? "ArrowRight" : "Home");
      await user.page.waitForTimeout(STEP_MILLISECONDS);
    }
    await user.press("Engine");
    await user.page.waitForTimeout(Math.max(end - Date.now(), 0));
    await user.press("Engine");
    await pageTools.send("HeapProfiler.collectGarbage");
    const heap = (await pageTools.send("Runtime.getHeapUsage")).usedSize / 2 ** 20;
    const { processInfo } = await browserTools.send("SystemInfo.getProcessInfo");
    const pages = processInfo.filter(({ type }) => type === "renderer");
    const tab = pages.reduce((sum, { id }) => sum + ownMegabytes(id), 0);
    const server = host.pid ? `, bonduc gui ${ownMegabytes(host.pid).toFixed(0)}` : "";
    const sizes = `heap ${heap.toFixed(1)}, tab ${tab.toFixed(0)}${server}`;
    console.log(
      `${build}: after ${minutes.toFixed(0)} minutes and ${step - 1} positions, MiB: ${sizes}`,
    );
  }
  await user.leave();
  await browser.close();
}

export async function memory(_browser, hosts) {
  await Promise.all(Object.entries(hosts).map(([build, host]) => analyseAtLength(build, host)));
}
