// The page that `bonduc review --html` writes.

import assert from "node:assert/strict";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { DRAWN, LONG_GAME, PLAYED_ON } from "../support/games.js";
import { bonduc, scratch } from "../support/hosts.js";

let made = 0;

export function pageOf(game, nodes = "4000") {
  const file = path.join(scratch, `review-${made++}.html`);
  bonduc("review", game, "--nodes", nodes, "--html", file);
  return pathToFileURL(file).href;
}

export function tests(testBoth) {
  const test = (title, run) => testBoth(`page ${title}`, run, ["native"]);

  test("needs no network, values every pit, and says how the game ended", async (arrive) => {
    const user = await arrive(pageOf(`D! ${DRAWN.slice(1)}`));
    assert.equal(
      await user.page.evaluate(() => performance.getEntriesByType("resource").length),
      0,
    );
    assert.match(await user.moves(), /^D!d/);
    assert.equal(await user.page.locator(".badge").count(), 6);
    await user.sow("A");
    await user.sees(
      /Variation: 1\. A in place of D.*For South.*a proven loss.*Escape/,
      user.card("Verdict"),
    );
    await user.reload();
    await user.sees("Variation from 1. A");
    await user.type("Escape", "End");
    await user.sees(/keeps the rest\. A draw, 24–24/);
    assert.match(await user.counts(), /^(0-){12}24-24$/);
    await user.sees("ended 24-24 by lack of a legal move", user.card("Summary"));
    await user.page.getByRole("button", { name: /^It turned at/ }).click();
    assert.match(
      await user.page.locator(".move[aria-current]").getAttribute("aria-label"),
      /turning point/,
    );
    await user.press("Find it");
    await user.press("Solution");
    await user.sees("The move is");
    await user.reload();
    await user.sees("The move is");
  });

  test("takes any pace of stepping, where the address may change only so often", async (arrive) => {
    // Safari's limit is 100 changes in 30 seconds.
    const script = () => {
      const [replace, times] = [history.replaceState.bind(history), []];
      history.replaceState = (...words) => {
        if (times.push(Date.now()) > 100 && Date.now() - times.at(-101) < 30_000)
          throw new Error("limit");
        replace(...words);
      };
    };
    const user = await arrive(pageOf(LONG_GAME, "300"), { script });
    await user.page.evaluate(async (plies) => {
      for (let ply = 0; ply < plies; ply++) {
        await dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      }
    }, LONG_GAME.length);
    await user.page.waitForURL(`**/*at=${LONG_GAME}`);
  });

  test("keeps its place through a reload that comes before the address has changed", async (arrive) => {
    // With the time standing still, no second change of the address ever gets its turn.
    const script = () => {
      const later = setTimeout;
      performance.now = () => 0;
      window.setTimeout = (run, wait) => (wait === 400 ? 0 : later(run, wait));
    };
    const user = await arrive(pageOf(DRAWN, "300"), { script });
    await user.type("ArrowRight", "ArrowRight");
    await user.sees("North played d");
    assert.match(user.page.url(), /at=$/);
    await user.reload();
    await user.sees("North played d");
  });

  test("values a move after the end of a resigned game, as a variation", async (arrive) => {
    const user = await arrive(pageOf('[Winner "South"]\nF f C b', "300"));
    await user.type("End");
    await user.sow("A");
    await user.sees(/3\. A.*last move.*For South.*seeds/, user.card("Verdict"));
    await user.sees("a win for South", user.card("Summary"));
  });

  test("hits every dot of the graph, and stays still under the pointer", async (arrive) => {
    const user = await arrive(pageOf(LONG_GAME, "30000"));
    const graph = user.page.getByRole("slider");
    const before = await graph.boundingBox();
    const dots = await user.page.$$eval(".dot", (all) =>
      all.map((dot) => [dot.dataset.ply, dot.getBoundingClientRect().toJSON()]),
    );
    const centres = dots.map(([ply, box]) => ({
      ply,
      x: box.x + box.width / 2,
      y: box.y + box.height / 2,
    }));
    assert.ok(centres.length > 5);
    for (const dot of centres) {
      const isAlone = centres.every(
        (it) => it === dot || Math.hypot(it.x - dot.x, it.y - dot.y) > 10,
      );
      await user.page.mouse.click(dot.x + (isAlone ? 4 : 0), dot.y);
      assert.equal(await graph.getAttribute("aria-valuenow"), dot.ply);
      assert.deepEqual(await graph.boundingBox(), before);
    }

    const blunder = user.page.getByRole("button", { name: /^22\. B\b.*blunder/ });
    await blunder.scrollIntoViewIfNeeded();
    const place = await blunder.boundingBox();
    await blunder.click();
    assert.deepEqual(await blunder.boundingBox(), place);
    await user.press("Better line");
    await user.sees("Variation from 22.");
    assert.ok(/\((\w+)\)/.exec(await user.moves())[1].length >= 5);
  });

  test("keeps a recorded result, and says who is who and who moves", async (arrive) => {
    const user = await arrive(pageOf(`[Winner "South"]\n${PLAYED_ON}`, "300"));
    await user.sees("a win for South", user.card("Summary"));
    await user.type("End");
    await user.sees(/74… f is /, user.card("Verdict"));

    const tags = '[South "Ama"]\n[North "Kofi"]\n[FEN "0-0-0-0-3-2-1-1-0-0-0-1-20-20-N"]';
    const other = await arrive(pageOf(`${tags}\na`));
    await other.sees(/Kofi\s*North · to move/, ".seat");
    await other.sees(/Ama\s*South/, ".seat");
  });
}
