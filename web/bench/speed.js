// The searches of `bonduc bench`, in the site's WebAssembly module and in the native program.

import { bonduc } from "../tests/support/hosts.js";

/** Deep enough to hide the clearing of the hash table, which only the native time leaves out. */
const DEPTH = 18;
const ROUNDS = 7;

/** Runs in the page. */
async function searchInBrowser(depth) {
  const { Thread } = await import(location.href);
  // The browser optimises a module as it runs, so all rounds share one.
  const module = (window.compiled ??= await WebAssembly.compileStreaming(fetch("bonduc.wasm")));
  const thread = new Thread(() => new Worker("worker.js"), module);
  for (const seeds of ["09", "10", "11", "12", "13"]) {
    const table = await fetch(`abapa-${seeds}.tb`);
    await thread.setUp("addTable", new Uint8Array(await table.arrayBuffer()));
  }
  // The native figure leaves out the first touch of the hash table's memory too.
  await thread.call("bench", [1]);
  const start = performance.now();
  const nodes = (await thread.call("bench", [depth])).reduce((sum, count) => sum + count);
  const speed = (1000 * nodes) / (performance.now() - start);
  thread.close();
  return speed;
}

function median(numbers) {
  return numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
}

export async function speed(browser, { site }) {
  const page = await browser.newPage();
  await page.goto(`${site.address}engine/thread.js`);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const native = Number(/(\d+) nps/.exec(bonduc("bench", "--depth", DEPTH))[1]);
    rounds.push([await page.evaluate(searchInBrowser, DEPTH), native]);
  }
  await page.close();
  const [wasm, native] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
  const share = (wasm / native).toFixed(2);
  console.log(`nodes a second: ${wasm.toFixed(0)} as WebAssembly, ${native} native: ${share}`);
}
