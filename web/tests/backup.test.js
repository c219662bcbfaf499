// Fuzzes the reader of the file that "Save everything" writes.

import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { scatter } from "../app/board/shapes.js";
import { Refusal } from "../app/core/core.js";
import { Shelf } from "../app/state/shelf.js";
import { Store } from "../app/state/storage.js";

const VERSION_1 = JSON.parse(fs.readFileSync(new URL("storage-1.json", import.meta.url)));
const INSERTS = ["", '"', "0", "9", "null", "{", "}", "[", "]", ",", "x", "\0"];

/** A store and a shelf over a stand-in for a browser's storage. */
function browserWith(items) {
  const storage = Object.create({
    getItem: (key) => storage[key] ?? null,
    setItem: (key, text) => Object.assign(storage, { [key]: text }),
  });
  Object.assign(globalThis, { localStorage: Object.assign(storage, items), addEventListener() {} });
  globalThis.navigator ??= {};
  const store = new Store(assert.fail);
  return { storage, store, shelf: new Shelf(undefined, store, () => {}) };
}

test("a damaged backup is refused or restored, and what was there stays either way", () => {
  const backup = browserWith(VERSION_1).store.backup();
  let [draws, refusals] = [0, 0];
  const below = (limit) => Math.floor(limit * scatter(++draws));
  for (let round = 0; round < 1000; round++) {
    const at = below(backup.length);
    const mutant =
      backup.slice(0, at) + INSERTS[below(INSERTS.length)] + backup.slice(at + below(3));
    const here = round % 2 ? VERSION_1 : {};
    const { storage, store, shelf } = browserWith(here);
    try {
      store.restore(mutant);
    } catch (error) {
      assert.ok(error instanceof Refusal, `${error.stack} ${mutant}`);
      assert.deepEqual({ ...storage }, here);
      refusals++;
    }
    assert.deepEqual({ ...storage, ...here }, { ...storage });
    assert.ok(shelf.list().every(({ tree, time }) => tree.entries.length > 0 && time >= 0));
  }
  assert.ok(refusals > 200 && refusals < 900, `${refusals}`);
});

test("a match of version 1 is restored beside another game, even between two of its games", () => {
  const item = JSON.parse(VERSION_1["bonduc:play"]);
  item.value.series.winners = [0, 1];
  item.value.tree.entries.length = 1;
  const backup = browserWith({ "bonduc:play": JSON.stringify(item) }).store.backup();
  const { store, shelf } = browserWith({ "bonduc:play": VERSION_1["bonduc:play"] });
  store.restore(backup);
  assert.deepEqual(shelf.list()[0]?.sitting.winners, [0, 1]);
});
