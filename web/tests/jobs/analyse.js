import assert from "node:assert/strict";
import { ABOVE_THE_TABLES, START, THROWN_WIN, WIN_IN_ONE } from "../support/games.js";

/**
 * What a slice of thought proves depends on the machine and on the search. So with this script a test
 * decides: unless `mayProve(request)`, an analysis has only the proofs that the board handed back.
 */
function provesOnlyIf(mayProve) {
  const withhold = (mayProve) => {
    const { parse, stringify } = JSON;
    let asked;
    JSON.stringify = (value, ...rest) => {
      if (value?.request === "analyse") asked = value;
      return stringify(value, ...rest);
    };
    JSON.parse = (...words) => {
      const value = parse(...words);
      if (value?.answer?.settled === undefined || mayProve(asked)) return value;
      value.answer.settled = false;
      for (const valued of value.answer.moves) {
        if (!asked.proven.some(({ move }) => move === valued.move)) valued.proven_result = null;
      }
      return value;
    };
  };
  return `(${withhold})(${mayProve})`;
}

export function tests(test) {
  test("values every pit, and says how sure each value is", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.sees("From the book", user.card("Lines"));
    assert.equal(await user.button("Prove it").getAttribute("aria-disabled"), "true");
    assert.equal(await user.page.locator(".badge").count(), 6);
    await user.card("Book").locator(".value", { hasText: /^F/ }).click();
    await user.sees("South played F");
    await user.sees("For North", user.card("Book"));
    await user.sees("Book", user.card("Lines").locator(".figure"));
    await user.press("Search");
    await user.sees("Estimate", user.card("Lines"));

    await user.paste("1-5-5-3-0-10-0-0-2-0-1-1-7-13-S");
    await user.sees("For South", user.card("Lines"));
    await user.sees(/Depth (9|\d\d)/, user.card("Lines"));
    for (const chances of await user.page.locator(".chances").allInnerTexts()) {
      assert.equal(
        chances.match(/\d+/g).reduce((sum, part) => sum + Number(part), 0),
        100,
      );
    }

    await user.paste(THROWN_WIN);
    await user.sees("All proven", user.card("Lines"));
    assert.match(await user.pit("F").getAttribute("aria-label"), /best move.*a proven win/);
    assert.match(await user.pit("E").getAttribute("aria-label"), /a proven draw/);
  });

  test(
    "finishes a proof that outlasts a slice of thought",
    async (arrive) => {
      const script = provesOnlyIf(({ milliseconds }) => milliseconds >= localStorage.proofTakes);
      const user = await arrive(`#/analyse?position=${THROWN_WIN}`, { script });
      await user.sees("Not all proven yet", user.card("Lines"));
      await user.page.evaluate(() => (localStorage.proofTakes = 2000));
      await user.reload();
      await user.sees("All proven", user.card("Lines"));
    },
    ["chromium"],
  );

  test(
    "keeps a proof through deeper searches and a reload",
    async (arrive) => {
      const script = provesOnlyIf(() => !localStorage.hasProved && (localStorage.hasProved = true));
      const user = await arrive(`#/analyse?position=${WIN_IN_ONE}`, { script });
      const proven = user.page.locator(".value", { hasText: "Proven" });
      await proven.first().waitFor();
      const count = await proven.count();
      for (let slice = 0; slice < 4; slice++) {
        await user.page.waitForResponse(/api\/deep/);
        assert.equal(await proven.count(), count);
      }
      await user.reload();
      await user.page.locator(".badge").first().waitFor();
      assert.equal(await proven.count(), count);
    },
    ["chromium", "native"],
  );

  test("proves a result on request, and stops a proof that is out of reach", async (arrive) => {
    const script = provesOnlyIf(() => false);
    const user = await arrive(`#/analyse?position=${ABOVE_THE_TABLES}`, { script });
    await user.press("Prove it");
    await user.sees("Proven: a draw", user.card("Lines"));
    await user.page.locator(".pit[aria-label*='a proven draw']").first().waitFor();
    await user.reload();
    await user.sees("Proven: a draw", user.card("Lines"));
    assert.ok(await user.page.locator(".pit[aria-label*='a proven draw']").count());

    await user.paste("3-4-5-4-4-4-4-4-4-4-5-3-0-0-S");
    await user.press("Prove it");
    await user.card("Lines").getByRole("progressbar").waitFor();
    await user.audit("proving");
    await user.press("Stop");
    await user.button("Prove it").waitFor();
  });

  test("shows the score of a move that ends the game, and explains a grand slam", async (arrive) => {
    const user = await arrive("#/analyse?position=0-0-0-0-0-1-1-0-0-0-3-4-24-15-S");
    await user.sees("26–15", ".badge");
    await user.paste("0-0-0-0-3-2-1-1-0-0-0-0-20-21-S");
    await user.page.locator(".store[aria-label*=' 21 ']").waitFor();
    await user.sow("F");
    await user.sees("Grand slam: nothing is captured");

    const awari = await arrive("#/analyse?position=1-0-0-0-3-2-1-1-0-0-0-0-20-20-S&rules=awari");
    await awari.pit("F").click();
    await awari.sees("F is a grand slam");
  });

  test("keeps a tree of variations: promote, delete and comment", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.sow("FfB");
    await user.type("ArrowLeft", "ArrowLeft");
    await user.sow("cA");
    await user.sees("Variation from 1… c");
    assert.equal(await user.moves(), "Ff(cA)B");
    await user.press("Promote");
    assert.equal(await user.moves(), "Fc(fB)A");
    await user.press("Comment");
    await user.page.getByRole("textbox").fill("quiet");
    await user.page.getByLabel("!?").check();
    await user.press("Done");
    await user.sees("quiet", ".comment");
    await user.press("1… f");
    await user.press("Delete");
    assert.equal(await user.moves(), "FcA!?");
    await user.press("1. F");
    await user.sow("f");
    await user.press("Undo");
    await user.lists("Fc(fB)A!?");

    await user.reload();
    for (const moves of ["Fc(f)A!?", "FcA!?", "Fc(fB)A!?", "Fc(fB)A", "Ff(cA)B", "Ff(c)B", "FfB"]) {
      await user.type("Control+z");
      await user.lists(moves);
    }
    await user.press("Redo a change", "Redo a change");
    await user.lists("Ff(cA)B");
  });

  test("works by the keyboard alone, and keeps the focus", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.pit("A").focus();
    await user.type("Tab", "Enter");
    await user.sees("South played B");
    await user.type("6");
    await user.sees("North played f");
    await user.type("Home");
    assert.equal(await user.counts(), START);
    await user.button("1. B").focus();
    await user.type("Enter", "ArrowRight");
    assert.equal(await user.page.locator(":focus").getAttribute("aria-label"), "1… f");
  });

  test("sets up a position by hand, and plays on from it", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.press("Set up a position");
    await user.press("Empty");
    for (const letter of "EFaf") await user.pit(letter).click();
    await user.press("Done");
    await user.sees("4 seeds, not 48", ".notice");
    await user.press("Put the rest in the stores");
    await user.reload();
    await user.press("Done");
    await user.isOn("analyse");
    assert.equal(`${await user.counts()}-S`, THROWN_WIN);
    await user.press("Play from here", "Start");
    await user.page.locator(".store[aria-label*=' 22 ']").first().waitFor();
    await user.pit("F").click();
    await user.sees("You win 26–22");
  });
}
