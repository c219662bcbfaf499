// Needs the package in target/npm and the native program in target/debug, as .ci/wasm builds them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { bonduc, examples, installed, project, root, run } from "./installed.js";

const { Engine, Game, readGames } = bonduc;
const program = process.env.BONDUC ?? path.join(root, "target/debug/bonduc");
const native = (...words) => JSON.parse(run(program, ...words, "--json", "--threads", "1"));

const LOOP = "0-0-0-0-0-1-0-0-0-0-0-1-24-22-S";
const OVER = "1-0-0-0-0-0-1-0-0-0-0-0-26-20-S";
const FOREVER = { milliseconds: Infinity };

const engine = await Engine.start();
after(() => engine.close());

describe("the docs", () => {
  it("have examples that run, and end without closing the engine", () => {
    for (const [page, output] of [
      ["docs/javascript.md", /^Result: \d+-\d+$[^]*^Stopped at depth \d+$/m],
      ["bindings/wasm/README.md", /^[a-f] -?[\d.]+\n$/],
    ]) {
      const code = examples(page, "js").join("\n");
      assert.match(run(process.execPath, "--input-type=module", "--eval", code), output);
    }
  });
});

describe("a game", () => {
  it("plays, takes back and copies", () => {
    const game = new Game("DdFb");
    const copy = game.copy();
    game.play("E");
    assert.deepEqual([game.stores, game.turn, game.outcome], [[3, 0], "north", null]);
    assert.equal(game.position, [...game.pits, ...game.stores, "N"].join("-"));
    assert.deepEqual(new Game(String(game)).moves, [..."DdFbE"]);
    assert.deepEqual(copy.moves, [..."DdFb"]);
    assert.equal(game.undo(), "E");
    assert.equal(game.position, copy.position);
    assert.equal(new Proxy(game, {}).position, copy.position);
  });

  it("ends by repetition, under its own rules", () => {
    for (const name of ["abapa", "awari"]) {
      const game = new Game(LOOP, { rules: name });
      while (!game.outcome) game.play(game.legalMoves[0]);
      assert.deepEqual(game.outcome, {
        winner: "south",
        ending: "repetition",
        south: 25,
        north: 23,
      });
      assert.deepEqual([game.moves.length, game.legalMoves, game.rules], [12, [], name]);
    }
  });

  it("goes to a file and comes back", () => {
    const game = new Game("FfB", { rules: "awari" });
    game.tags.South = 'Ama "é"';
    const text = `${game.toOgn()}\n${new Game("A").toOgn()}`;
    assert.equal(JSON.parse(JSON.stringify({ game })).game, game.toOgn());
    for (const file of [
      text,
      new TextEncoder().encode(text).buffer,
      Buffer.from(`\ufeff${text}`, "utf16le"),
    ]) {
      const [first, second] = readGames(file).map((read) => read.game);
      assert.deepEqual([first.rules, first.tags.South], ["awari", game.tags.South]);
      assert.deepEqual([first.moves, second.moves], [game.moves, ["A"]]);
    }
    const [{ notes }] = readGames(Buffer.from('[South "Léo Méité"]\n1. F f *', "latin1"));
    assert.match(notes[0], /not Unicode/);
  });

  it("says what is wrong with bad input, and stays as it was", () => {
    const game = new Game("Aa");
    for (const [mistake, words] of [
      [() => game.play("A"), /illegal move "A" in 0-5-.*: the pit is empty/],
      [() => game.play("b"), /South's turn/],
      [() => game.play("BB"), /expected A to F/],
      [() => game.play(1), /move is 1: expected a letter/],
      [() => game.play(), /move is undefined/],
      [() => new Game(OVER).play("A"), /the game is over/],
      [() => new Game().undo(), /no move to undo/],
      [() => new Game("4-4-4"), /4-4-4/],
      [() => new Game(null), /text is null/],
      [() => new Game("", { rules: "kalah" }), /unknown rules "kalah"/],
      [() => new Game("", { rule: "awari" }), /unknown option "rule"/],
      [() => new Game("startpos 1 6"), /0-11|0 to 11/],
      [() => Object.assign(new Game(), { tags: { Round: 3 } }).toOgn(), /tag Round is 3/],
      [() => readGames("1. F f\n2. F"), /line 2/],
      [() => readGames([]), /expected text, a Uint8Array/],
    ]) {
      assert.throws(mistake, words);
    }
    assert.deepEqual(game.moves, ["A", "a"]);
  });
});

describe("the engine", () => {
  it("analyses as the program does", async () => {
    const updates = [];
    const onUpdate = ({ depth }) => updates.push(depth);
    const analysis = await engine.analyse(new Game("AaBbCcDd"), { nodes: 20_000, onUpdate });
    assert.deepEqual(analysis, native("analyse", "--moves", "AaBbCcDd", "--nodes", "20000"));
    assert.ok(updates.length > 1 && updates[0] < updates.at(-1), String(updates));
  });

  it("takes a time with a fraction, and a time of day as its seed", async () => {
    const game = new Game("AaBb");
    const { move } = await engine.play(game, { milliseconds: 100 / 3, seed: 1_800_000_000_000 });
    assert.ok(game.legalMoves.includes(move));
  });

  it("heeds a game's history", async () => {
    const { line } = await engine.play(new Game(`${LOOP} FfAaBbCcDdE`));
    assert.equal(line, "e");
    assert.equal((await engine.analyse(new Game(`${LOOP} FfAaBbCcDdEe`))).result, "25-23");
  });

  it("reviews as the program does", async () => {
    const [shares, game] = [[], new Game("DdFbEeBcCbAaFa")];
    const onProgress = (share) => shares.push(share);
    const { ogn, ...review } = await engine.review(game, { nodes: 2000, onProgress });
    assert.deepEqual(review, native("review", String(game), "--nodes", "2000"));
    assert.deepEqual([shares.length, shares.at(-1)], [game.moves.length, 1]);
    assert.deepEqual(readGames(ogn)[0].game.moves, game.moves);
    assert.match(ogn, /\?/);
  });

  it("plays at a level, the same game for the same seed", async () => {
    const playOut = async (seed) => {
      const game = new Game();
      while (!game.outcome) {
        const level = game.turn === "south" ? 0 : 8;
        game.play((await engine.play(game, { level, seed })).move);
      }
      assert.equal(game.outcome.winner, "north");
      return String(game);
    };
    assert.equal(await playOut(0), await playOut(0));
    assert.notEqual(await playOut(0), await playOut(1));
  });

  it("has the book and the tables, unless it is told not to", async () => {
    const light = await Engine.start({ book: false, tables: false, hash: 1 });
    const games = [new Game(), new Game("1-0-3-0-1-1-3-1-0-2-1-0-18-17-S")];
    const sources = (it) =>
      Promise.all(games.map(async (game) => (await it.play(game, { depth: 2 })).source));
    assert.deepEqual(await sources(engine), ["book", "tables"]);
    assert.deepEqual(await sources(light), ["search", "search"]);
    const left = light.analyse(new Game(), FOREVER);
    light.close();
    await assert.rejects(left, /the engine is closed/);
    await assert.rejects(light.play(new Game()), /the engine is closed/);
  });

  it("stops a call that runs or waits, and goes on with the next", async () => {
    const [running, waiting] = [new AbortController(), new AbortController()];
    const game = new Game("AaBbCcDd");
    const onUpdate = () => [waiting, running].forEach((it) => it.abort());
    const calls = await Promise.allSettled([
      engine.analyse(game, { ...FOREVER, signal: running.signal, onUpdate }),
      engine.review(game, { ...FOREVER, signal: waiting.signal }),
      engine.play(game, { ...FOREVER, signal: AbortSignal.abort("early") }),
      engine.analyse(game, { ...FOREVER, onUpdate: () => assert.fail("the listener's own") }),
      engine.play(game, { ...FOREVER, signal: AbortSignal.timeout(1) }),
      engine.play(new Game()),
    ]);
    assert.deepEqual(
      calls.map(({ reason, value }) => reason?.name ?? reason ?? value.source),
      ["AbortError", "AbortError", "early", "AssertionError", "TimeoutError", "book"],
    );
  });

  it("says what is wrong with bad input, and stays sound", async () => {
    const game = new Game();
    for (const [mistake, words] of [
      [() => engine.play("FfB"), /game is "FfB": expected a Game/],
      [() => engine.play(new Game(OVER)), /the game is over/],
      [() => engine.play(game, 100), /options is 100/],
      [() => engine.play(game, { level: 11 }), /level is 11: expected a whole number from 0 to 10/],
      [() => engine.play(game, { time: 1 }), /unknown option "time"/],
      [() => engine.play(game, { seed: 0.5 }), /seed is 0.5/],
      [() => engine.analyse(game, { depth: "9" }), /depth is "9"/],
      [() => engine.analyse(game, { nodes: 0 }), /nodes is 0/],
      [() => engine.analyse(game, { milliseconds: NaN }), /milliseconds is NaN/],
      [() => engine.review(game, { signal: new AbortController() }), /expected an AbortSignal/],
      [() => engine.review(game, { onProgress: true }), /expected a function/],
      [() => Engine.start({ hash: 0 }), /hash is 0/],
      [async () => new Engine(), /Engine.start/],
    ]) {
      await assert.rejects(mistake, words);
    }
    assert.equal((await engine.analyse(new Game("AaBbCcDd"), { depth: 3 })).depth, 3);
  });
});

describe("the module", async () => {
  const file = (name) => pathToFileURL(path.join(installed, name));
  const [{ Thread }, { platform }, { TABLES }] = await Promise.all(
    ["thread.js", "platform.js", "files.js"].map((name) => import(file(name))),
  );
  const thread = new Thread(platform.startWorker, platform.module);
  for (const table of TABLES) await thread.setUp("addTable", fs.readFileSync(table));
  after(() => thread.close());

  it("has kernels that agree with plain arithmetic", async () => {
    assert.deepEqual(await thread.call("checkKernels", []), ["portable", "simd128"]);
  });

  it("searches the same nodes as the native engine", async () => {
    const { stderr } = spawnSync(program, ["bench", "--depth", 14], { encoding: "utf8" });
    const expected = [...stderr.matchAll(/(\d+) nodes/g)].map(([, nodes]) => Number(nodes));
    assert.deepEqual([...(await thread.call("bench", [14]))], expected);
  });

  it("proves in the same nodes as the native engine", async () => {
    const start = "1-0-2-1-3-1-2-0-1-3-1-1-16-16-S";
    const game = { rules: "abapa", start, moves: "" };
    const request = JSON.stringify({ request: "prove", game, milliseconds: 60_000 });
    const { answer } = JSON.parse(await thread.call("answer", [Buffer.from(request)]));
    assert.ok(answer.proof);
    assert.equal(answer.nodes, native("solve", start, "--result", "--infinite").nodes);
  });

  it("refuses a damaged file, and is replaced after a crash", async () => {
    await assert.rejects(thread.setUp("addTable", new Uint8Array(99)), /abapa-14/);
    await assert.rejects(thread.setUp("setBook", new Uint8Array(99)), /book/);
    // An exception that passes through Rust leaves the engine borrowed for good.
    await assert.rejects(thread.call("analyse", [null, null]));
    const { answer } = JSON.parse(
      await thread.call("answer", [Buffer.from('{"request":"about"}')]),
    );
    assert.equal(answer.table_seeds, 13);
  });
});

describe("the build", () => {
  it("leaves a folder of other files alone", () => {
    const build = () => run(process.execPath, path.join(root, "bindings/wasm/build.js"), project);
    assert.throws(build, /holds something other than this package/);
  });
});
