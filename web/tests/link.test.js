// Fuzzes the reader of links. The core's own tests fuzz the game that is inside.

import assert from "node:assert/strict";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { scatter } from "../app/board/shapes.js";
import { Refusal } from "../app/core/core.js";
import { unpack } from "../app/state/link.js";
import { LONG_GAME } from "./support/games.js";

const INSERTS = ["", "A", "z", "-", "_", "=", "%", " ", "é", "\0"];

test("a damaged link gives the same game or a refusal, and never another game", async () => {
  const link = deflateSync(LONG_GAME).toString("base64url");
  assert.equal(await (await unpack(link)).text(), LONG_GAME);
  let [draws, refusals] = [0, 0];
  const below = (limit) => Math.floor(limit * scatter(++draws));
  for (let round = 0; round < 500; round++) {
    const at = below(link.length);
    const mutant = link.slice(0, at) + INSERTS[below(INSERTS.length)] + link.slice(at + below(4));
    const result = await unpack(mutant).catch((error) => error);
    if (result instanceof Refusal) refusals++;
    else assert.equal(await result.text(), LONG_GAME, mutant);
  }
  assert.ok(refusals > 250);
});
