import assert from "node:assert/strict";
import { DRAWN, START, THROWN_WIN } from "../support/games.js";
import { UPRIGHT } from "../support/user.js";

/** Always the first pit that can be sown, until the game ends. */
async function playToTheEnd(user) {
  const next = user.page.locator('.pit.playable, [data-card="Result"]').first();
  let isOver = false;
  while (!isOver) isOver = await next.evaluate((found) => found.matches(".card") || found.click());
}

/** On an upright phone, with no scrolling. */
async function assertIsInSight(button) {
  const { y, height } = await button.boundingBox();
  assert.ok(y + height <= UPRIGHT.height - 6, `it ends at ${y + height}`);
}

export function tests(test) {
  test("plays a whole game against the engine, and goes on to retry its mistakes", async (arrive) => {
    const user = await arrive("#/play?level=8&seed=1");
    await playToTheEnd(user);
    await user.pit("A").click();
    await user.sees(/Bonduc wins \d+–\d+/);
    await user.press("Retry my mistakes");
    await user.sees("Find a better move for South");
  });

  test("shares out the seeds of a game between two people, and reviews it", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.sow("F");
    await user.visit("Play");
    await user.newGame("A friend here");
    await user.sow(DRAWN);
    await user.sees(/keeps the rest\. A draw, 24–24/);
    assert.equal(await user.counts(), `${"0-".repeat(12)}24-24`);
    await user.visit("Review");
    await user.sees("Player 1", ".player");
  });

  test("previews, refuses, hints and takes back", async (arrive) => {
    const user = await arrive("#/play?level=0&seed=1");
    await user.page.locator(".pit.playable").first().waitFor();
    await user.pit("E").hover();
    await user.sees("E sows 4 seeds, ends in c and captures nothing");
    assert.match(await user.pit("c").getAttribute("class"), /landing/);
    await user.pit("b").click();
    await user.sees("b is North's pit, and it is South's turn");
    await user.press("Hint");
    await user.sees(/^Try [A-F]\. It /);
    assert.equal(await user.page.locator(".pit.hinted").count(), 1);
    await user.pit("F").click();
    await user.sees(/Bonduc played [a-f]\. Your move/);
    await user.press("Take back");
    await user.sees("No moves yet", ".moves");
    assert.equal(await user.counts(), START);
    await user.reload();
    await user.press("Redo");
    await user.sees(/Bonduc played [a-f]\. Your move/);
  });

  test("lets the engine start, under Awari", async (arrive) => {
    const user = await arrive();
    await user.newGame("North", "Awari");
    await user.sees(/Bonduc played [A-F]\. Your move/);
    await user.sees("You play North. Awari rules", user.card("Game"));
    const [own, other] = [await user.pit("a").boundingBox(), await user.pit("A").boundingBox()];
    assert.ok(own.y > other.y);
  });

  test("stops only when the engine loses nothing by it", async (arrive) => {
    for (const [position, pit, answer] of [
      ["3-0-0-0-0-0-0-0-0-0-1-1-22-21-S", "A", /You agreed to stop.* You win 25–23/],
      ["0-0-0-0-0-9-1-0-0-0-0-0-16-22-S", "F", /Bonduc plays on/],
    ]) {
      const user = await arrive(`#/analyse?position=${position}`);
      await user.press("Play from here", "Start");
      await user.page.locator(".store[aria-label*=' 22 ']").waitFor();
      await user.press("Stop");
      // The pointer is left on a pit, whose preview must not cover the answer.
      await user.button("Offer to stop").waitFor();
      const { x, y } = await user.pit(pit).boundingBox();
      await user.page.mouse.move(x + 20, y + 20);
      await user.button("Offer to stop").press("Enter");
      await user.sees(answer);
    }
  });

  test("keeps the score of a best of five, and changes sides", async (arrive) => {
    const user = await arrive();
    await user.newGame("Best of five");
    const sides = [];
    for (const lost of [1, 2, 3]) {
      await user.sees(`0–${lost - 1}`, user.card("Game"));
      sides.push(/You play (\w+)/.exec(await user.card("Game").innerText())[1]);
      await user.press("Resign", "Resign");
      await user.sees(`0–${lost}`, user.card("Result"));
      await user.reload();
      if (lost < 3) await user.press("Next game");
    }
    await user.sees("The match goes to Bonduc", ".score");
    assert.ok(sides[0] !== sides[1] && sides[0] === sides[2], sides.join());
  });

  test("names the players of a match, and keeps each at their edge of the board", async (arrive) => {
    const user = await arrive();
    await user.press("New game");
    for (const choice of ["A friend here", "Best of five"])
      await user.page.getByLabel(choice).check();
    await user.page.getByLabel("Player 1").fill("Ama");
    await user.page.getByLabel("Player 2").fill("Kofi");
    await user.press("Start");
    await user.sees("Ama", ".seat.near");
    await user.press("Stop", "We both agree", "Next game");
    await user.sees("Game 2: the sides change");
    await user.sees("Ama", ".seat.near");
    await user.press("Resign", "Ama resigns");
    await user.sees(/Ama0–1KofiGame 2\..*1\. Draw2\. Kofi/, ".score");
  });

  test("tells of a win, with a sound, only when the seeds have landed", async (arrive) => {
    const script = () => {
      const { start } = OscillatorNode.prototype;
      Object.defineProperty(AudioContext.prototype, "state", { value: "running" });
      window.notes = [];
      OscillatorNode.prototype.start = function (time) {
        window.notes.push(this.frequency.value);
        start.call(this, time);
      };
    };
    const settings = { pace: 60_000, hasSound: true };
    const user = await arrive(`#/analyse?position=${THROWN_WIN.replace("22-22", "23-21")}`, {
      settings,
      script,
    });
    await user.press("Play from here", "Start", "Hint");
    await user.sees("Try F. It wins the game.");
    await user.sow("F");
    await user.sees(/^You played F and captured 2\.$/);
    assert.equal(await user.page.locator(".ending, [data-card=Result]").count(), 0);
    assert.deepEqual(await user.page.evaluate(() => window.notes), []);
    await user.pit("A").click();
    await user.sees("You win 25–21", ".ending");
    assert.equal(await user.page.evaluate(() => window.notes.length), 4);

    await user.press("Settings");
    await user.page.getByLabel("Off").check();
    await user.press("Close", "Take back", "Resign", "Resign");
    await user.sees("Bonduc wins", ".ending");
    assert.equal(await user.page.evaluate(() => window.notes.length), 4);
  });

  test("suggests another level after two like results, in sight on a phone", async (arrive) => {
    const user = await arrive("#/play?level=5", { viewport: UPRIGHT, locale: "fr" });
    await user.press("Resign", "Resign", "Play again");
    await user.isReady();
    await user.pit("F").click();
    await user.sees("Bonduc a joué");
    await user.press("Resign", "Resign");
    await assertIsInSight(user.button("Essayer le niveau 4"));
    await user.press("Essayer le niveau 4");
    await user.sees("Vous contre le niveau 4", "h3");
  });

  test("keeps a match that a new game replaces, and takes it up again", async (arrive) => {
    const user = await arrive();
    await user.press("New game");
    await user.page.getByLabel("A friend here").check();
    assert.ok(await user.page.getByLabel("Abapa").isChecked());
    await user.type("Escape");
    await user.newGame("A friend here", "Best of five");
    await user.press("Resign", "Player 2 resigns", "Next game");
    await user.sow("Ff");
    const score = await user.page.locator(".score").innerText();
    await user.page.goto(`${user.page.url()}?level=0`);
    await user.sees("Your unfinished match is kept", ".notice");
    await user.reload();
    await user.sees("You against level 0", "h3");
    await user.press("New game");
    await user.page.locator(".entry", { hasText: "Best of five, game 2 · 2 moves" }).click();
    await user.lists("Ff");
    assert.match(score, /1–0|0–1/);
    assert.equal(await user.page.locator(".score").innerText(), score);
  });

  test("resigns in the last position when the engine has replied meanwhile", async (arrive) => {
    const user = await arrive("#/play?level=0&seed=1");
    // The engine replies after a timer, so not while the page's time stands still.
    await user.page.clock.pauseAt(Date.now() + 3_600_000);
    await user.sow("F");
    await user.press("Resign");
    await user.sees("Bonduc is thinking");
    await user.page.clock.resume();
    await user.sees("Bonduc played");
    const counts = await user.counts();
    await user.press("Resign");
    await user.sees("South resigned");
    assert.equal(await user.counts(), counts);
  });

  test("never takes a game back for a tab that hears of it late", async (arrive) => {
    const user = await arrive();
    await user.newGame("A friend here");
    await user.sow("F");
    const stale = await user.stored();
    const other = await user.openTab();
    await other.sow("f");
    await user.lists("Ff");
    // As if this tab had never heard of that move, and had played it too, and the next.
    const playOn = (items) => {
      const item = JSON.parse(items["bonduc:play"]);
      item.value.game.moves += "fB";
      localStorage["bonduc:play"] = JSON.stringify(item);
    };
    await user.page.evaluate(playOn, stale);
    await other.lists("FfB");
  });

  test("resigns for nobody else when a friend has moved in another tab", async (arrive) => {
    const user = await arrive();
    await user.newGame("A friend here");
    const other = await user.openTab();
    await user.press("Resign");
    await other.sow("F");
    await user.lists("F");
    await user.press("Player 1 resigns");
    await other.sees("South resigned. Player 2 wins");
  });

  test("takes a tap or a key while seeds move, or a double tap, for nothing more", async (arrive) => {
    const user = await arrive("#/analyse", { settings: { pace: 60_000 } });
    await user.sow("F");
    await user.pit("f").click();
    await user.isReady();
    assert.equal(await user.moves(), "F");
    await user.type("6");
    await user.hasSown("f");
    await user.type("2");
    await user.isReady();
    assert.equal(await user.moves(), "Ff");
    await user.button("Delete").dblclick();
    await user.lists("F");

    await user.pit("a").focus();
    await user.pit("b").hover();
    await user.type("?");
    await user.page.locator("dialog[open]").waitFor();
    await user.type("Escape");
    await user.sow("b");
  });

  test(
    "sows seed by seed, unless motion is to be reduced",
    async (arrive) => {
      const countsSeen = async (options) => {
        const user = await arrive("#/analyse", { settings: { pace: 60 }, ...options });
        const seen = user.page.evaluate(async () => {
          const seen = new Set();
          const counts = () =>
            [...document.querySelectorAll(".count.pit")].map((it) => it.lastChild.data);
          await new Promise((done) => {
            const note = () => seen.add(counts().slice(0, 5).join("")).has("05555") && done();
            new MutationObserver(note).observe(document.body, {
              subtree: true,
              characterData: true,
            });
          });
          return [...seen].filter((counts) => counts !== "44444");
        });
        await user.pit("A").click();
        return seen;
      };
      assert.deepEqual(await countsSeen({}), ["04444", "05444", "05544", "05554", "05555"]);
      assert.deepEqual(await countsSeen({ reducedMotion: "reduce" }), ["05555"]);
    },
    ["chromium", "site"],
  );

  test(
    "shows a held pit's move without playing it",
    async (arrive) => {
      const user = await arrive("#/analyse", { viewport: UPRIGHT, hasTouch: true, isMobile: true });
      await user.page.locator(".pit.playable").first().waitFor();
      const screen = await user.context.newCDPSession(user.page);
      const { x, y } = await user.pit("C").boundingBox();
      const touchPoints = [{ x: x + 20, y: y + 20 }];
      await screen.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints });
      await user.sees("C sows 4 seeds");
      await user.page.waitForTimeout(550);
      await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
      await user.pit("D").tap();
      await user.sees("South played D");
    },
    ["chromium", "site"],
  );

  test("teaches the rules in a lesson", async (arrive) => {
    const user = await arrive("#/learn");
    for (const [title, wrong, right, praise] of [
      ["1. The goal", "A", "F", "Two more make 25"],
      ["2. Sowing", "", "C", "North's turn"],
      ["3. Capturing", "A", "E", "both are yours"],
      ["4. A run", "", "F", "Ten seeds"],
      ["5. A large pit", "", "F", "second lap"],
      ["6. The grand slam", "", "F", "grand slam"],
      ["7. Feeding", "A", "D", "North can play"],
      ["8. How a game ends", "B", "D", "you win"],
    ]) {
      await user.sees(title, "h3");
      if (wrong) {
        await user.pit(wrong).click();
        await user.sees(/Try again|must be given some/);
        if (await user.button("Again").isEnabled()) await user.press("Again");
      }
      await user.pit(right).click();
      await user.sees(praise);
      await user.press(title.startsWith("8") ? "Play a game" : "Next");
    }
    await user.sees("You against level 0", "h3");
  });

  test("keeps the next game in sight on a phone, however long the names", async (arrive) => {
    const user = await arrive("", { viewport: UPRIGHT });
    await user.press("New game#short");
    await user.page.getByLabel("A friend here").check();
    await user.page.getByLabel("Player 1").fill("Marie-Christine N’Guessan Kouamé");
    await user.page.getByLabel("Best of five").check();
    await user.press("Start", "Resign", "Player 2 resigns");
    await assertIsInSight(user.button("Next game"));
  });
}
