// Needs the module in target/wasm and the native program in target/debug, as .ci/wasm builds them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { bench, checkKernels, Engine, initSync } from "../../../target/wasm/bonduc.js";

const built = (path) => fileURLToPath(new URL(`../../../target/${path}`, import.meta.url));
initSync({ module: readFileSync(built("wasm/bonduc_bg.wasm")) });

const START = "4-4-4-4-4-4-4-4-4-4-4-4-0-0-S";
const BENCH_DEPTH = 14;
const HOUR = 3_600_000;

function withAllTables() {
  const engine = new Engine();
  for (const seeds of ["09", "10", "11", "12", "13"]) {
    engine.addTable(readFileSync(built(`../assets/tables/abapa-${seeds}.tb`)));
  }
  return engine;
}

test("each kernel agrees with plain arithmetic", () => {
  assert.deepEqual(checkKernels(), ["portable", "simd128"]);
});

test("bench searches the same nodes as the native engine", (t) => {
  const native = spawnSync(built("debug/bonduc"), ["bench", "--depth", BENCH_DEPTH], {
    encoding: "utf8",
  });
  assert.equal(native.status, 0, native.error ?? native.stderr);
  const expected = [...native.stderr.matchAll(/(\d+) nodes/g)].map(([, nodes]) => Number(nodes));
  assert.deepEqual([...bench(withAllTables(), BENCH_DEPTH)], expected);
  t.diagnostic(`${expected.reduce((sum, nodes) => sum + nodes)} nodes`);
});

test("a search stops at its depth", () => {
  const { depth, pv } = new Engine().search(START, HOUR, 8);
  assert.equal(depth, 8);
  assert.match(pv, /^[A-F][a-f]/);
});

test("a search stops by the clock", () => {
  assert.match(new Engine().search(START, 20).pv, /^[A-F]/);
});

test("a finished game has no line", () => {
  assert.equal(new Engine().search("1-0-0-0-0-0-1-0-0-0-0-0-26-20-S", HOUR), undefined);
});

test("bad input throws, and leaves the engine working", () => {
  const engine = new Engine();
  assert.throws(() => engine.search("4-4-4", HOUR), /position/);
  assert.throws(() => engine.setOption("Hash", "lots"), /Hash/);
  assert.throws(() => engine.addTable(new Uint8Array(99)), /abapa-09/);
  assert.throws(() => engine.setBook(new Uint8Array(99)), /book/);
  assert.equal(engine.search(START, HOUR, 2).depth, 2);
});

test("the prover takes the same nodes as the native one", () => {
  const start = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";
  const words = ["solve", start, "--result", "--json", "--infinite", "--threads", "1"];
  const env = { XDG_DATA_HOME: built("wasm") };
  const native = JSON.parse(spawnSync(built("debug/bonduc"), words, { env }).stdout);
  const game = { rules: "abapa", start, moves: "" };
  const request = JSON.stringify({ request: "prove", game, milliseconds: 60_000 });
  // The module posts its progress, as in a worker.
  globalThis.postMessage = () => {};
  const { answer } = JSON.parse(withAllTables().answer(new TextEncoder().encode(request)));
  assert.deepEqual([answer.proof.result, answer.nodes], ["a draw", native.nodes]);
});
