// Games on the clock. The page's time is moved by hand, so no test waits for it.

import assert from "node:assert/strict";
import { bonduc } from "../support/hosts.js";

/** Runs in the page: its time of day stands still, at what the tests last made it. */
function script() {
  if (location.host) Date.now = () => 1.8e12 + 1000 * Number(localStorage.second ?? 0);
}

function waitUntil(user, second) {
  return user.page.evaluate((it) => (localStorage.second = it), second);
}

async function shows(user, near, far) {
  await user.sees(near, ".near .clock");
  await user.sees(far, ".far .clock");
}

export function tests(test) {
  // Playwright hears of no download in Firefox.
  test(
    "runs two friends' clocks through a reload and a pause, to a loss on time",
    async (arrive) => {
      const user = await arrive("", { script });
      await user.newGame("A friend here", "3+2");
      await shows(user, "3:00", "3:00");
      await user.sow("F");
      await waitUntil(user, 30);
      await user.reload();
      await shows(user, "3:02", "2:30");
      await user.sow("f");
      await waitUntil(user, 40);
      await user.press("Pause");
      await user.sees("The clock is paused");
      await waitUntil(user, 5000);
      await user.press("Resume");
      await user.button("Pause").waitFor();
      await shows(user, "2:52", "2:32");
      await waitUntil(user, 5172);
      await user.sees("South ran out of time. Player 2 wins.");

      await user.visit("Analyse");
      await user.sees("2:32", ".move");
      const saved = bonduc("convert", await user.download("Save"), "--to", "pgn");
      assert.match(saved, /TimeControl "180\+2"/);
      assert.match(saved, /Termination "South lost on time"/);
      assert.match(saved, /1\. \w+ \{ \[%clk 0:03:02\] \} \w+ \{ \[%clk 0:02:32\] \}/);
    },
    ["chromium"],
  );

  test("stops the clock of a game against the engine that is put aside", async (arrive) => {
    const user = await arrive("", { script });
    await user.newGame("15+5");
    await user.sees("15:00", ".clock");
    await user.isReady();
    await user.pit("F").click();
    await user.sees("Bonduc played");
    await waitUntil(user, 65);
    await shows(user, "14:00", "15:05");
    await user.newGame("None");
    await user.lists("");
    await waitUntil(user, 90_000);
    await user.press("Undo");
    await shows(user, "14:00", "15:05");
    await user.press("Take back");
    await shows(user, "15:00", "15:00");
  });
}
