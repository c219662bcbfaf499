// The lessons, and setting up a position.

import assert from "node:assert/strict";
import { UPRIGHT } from "../support/user.js";

export function tests(test) {
  test("keeps the lessons that two tabs have done", async (arrive) => {
    const user = await arrive("#/learn");
    const other = await user.openTab("#/learn");
    await other.press("Capturing");
    await other.sow("E");
    await user.page.waitForFunction(() => localStorage["bonduc:lesson"]?.includes('"done":[1]'));
    await other.page.close();
    await user.sees("1. The goal", "h3");
    await user.sow("F");
    const { value } = JSON.parse((await user.stored())["bonduc:lesson"]);
    assert.deepEqual(value.done.sort(), [1, 7]);
  });

  test("lays out the counts as the board, and keeps what is set up", async (arrive) => {
    const user = await arrive("#/setup");
    const corner = async (element) => {
      const { x, y } = await element.boundingBox();
      return Math.round(y) * 10_000 + x;
    };
    const inReadingOrder = async (find) => {
      const places = [..."ABCDEFabcdef"].map(async (letter) => [
        await corner(find(letter)),
        letter,
      ]);
      return (await Promise.all(places)).sort(([a], [b]) => a - b).map(([, letter]) => letter);
    };
    const field = (letter) => user.page.getByLabel(letter, { exact: true });
    assert.deepEqual(await inReadingOrder(field), await inReadingOrder((it) => user.pit(it)));

    await field("f").click();
    await user.type("1", "Tab", "1", "2", "Tab", "Backspace", "Tab");
    const typed = "4-4-4-4-4-4-4-4-4-0-12-1-0-0";
    assert.equal(await user.counts(), typed);
    await user.press("Empty", "Undo");
    await user.visit("Learn");
    await user.page.goBack();
    await user.isOn("setup");
    assert.equal(await user.counts(), typed);
  });

  // In Firefox, Playwright's double click comes as two single ones.
  test(
    "takes a double tap in a lesson as one, and shows a lesson from the contents",
    async (arrive) => {
      const user = await arrive("#/learn", { viewport: UPRIGHT });
      await user.pit("F").dblclick();
      await user.sees("Two more make 25");
      await user.pit("A").click();
      await user.sees("Two more make 25");
      await user.button("Next").dblclick();
      await user.sees("2. Sowing", "h3");

      await user.press("Contents", "Feeding");
      await user.sees("you must give them some", ".rule");
      await user.reload();
      await user.sees("7. Feeding", "h3");
    },
    ["chromium"],
  );
}
