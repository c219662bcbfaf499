// Measures the board in Chromium: node bench/main.js [answers] [speed] [size] [memory]
// docs/performance.md has the results. BONDUC should name a release build.

import { startNative, startSite } from "../tests/support/hosts.js";
import { BROWSERS } from "../tests/support/user.js";
import { answers } from "./answers.js";
import { memory } from "./memory.js";
import { size } from "./size.js";
import { speed } from "./speed.js";

const PARTS = { answers, speed, size, memory };
const wanted = process.argv.length > 2 ? process.argv.slice(2) : ["answers", "speed", "size"];
if (!wanted.every((name) => Object.hasOwn(PARTS, name))) {
  console.error(`error: the parts are ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const browser = await BROWSERS.chromium();
const hosts = { native: await startNative(), site: await startSite() };
try {
  for (const name of wanted) await PARTS[name](browser, hosts);
} finally {
  await browser.close();
  for (const host of Object.values(hosts)) await host.stop();
}
