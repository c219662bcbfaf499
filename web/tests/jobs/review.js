import assert from "node:assert/strict";
import { DRAWN, THROWN_WIN } from "../support/games.js";
import { bonduc } from "../support/hosts.js";

export function tests(test) {
  test("reviews one game of several, with its marks, graph and better lines", async (arrive) => {
    const user = await arrive("#/review");
    const file = `[South "Ama"]\n[North "Kofi"]\n${DRAWN} 24-24\n\n[Event "Misprint"]\nF f F *\n\n[Event "Short"]\nF b *`;
    await user.page.getByLabel("Paste a game").fill(file);
    await user.press("Open");
    await user.sees("the pit is empty", ".faulty");
    await user.page.getByRole("button", { name: "1. Ama v Kofi" }).click();
    await user.sees(/Ama.*blunder/, ".player");
    assert.ok((await user.page.locator(".dot").count()) > 3);

    await user.press("Next mistake");
    await user.sees(/was better/);
    await user.press("Better line");
    await user.sees("Variation from");
    await user.type("ArrowRight");
    await user.page.locator(".badge").first().waitFor();
    await user.type("Escape");
    await user.sees(/was better/);
    await user.reload();
    await user.sees(/was better/);
  });

  test("has the user find a better move, and explore without leaving", async (arrive) => {
    const user = await arrive("#/review");
    await user.drop(Buffer.from(`\ufeff${THROWN_WIN} E\r\n`, "utf16le"));
    await user.press("Retry South's mistakes");
    await user.sees("1. E?? was played here");
    assert.equal(await user.page.locator(".badge").count(), 0);
    await user.pit("E").click();
    await user.sees("That is the move of the game");
    await user.press("Explore");
    await user.page.locator(".badge").first().waitFor();
    await user.press("Explore");
    await user.pit("F").click();
    await user.sees("Well found");
    await user.press("Done");
    await user.sees("1. E is a blunder", "h3");
  });

  test("keeps the game as played apart from what is tried at its end", async (arrive) => {
    const user = await arrive("#/review");
    await user.paste('[Winner "South"]\n1. F f 2. B');
    await user.sees("a win for South", user.card("Summary"));
    await user.type("End");
    await user.sow("eA");
    await user.reload();
    await user.lists("FfB(eA)");
    await user.type("ArrowLeft");
    await user.sees(/2… e after the game's last move.*For North.*seeds/, user.card("Verdict"));
    await user.sees("a win for South", user.card("Summary"));

    await user.press("This game");
    const saved = await user.download("Save");
    assert.equal(bonduc("convert", saved, "--to", "moves").trim(), "FfB");
    await user.press("Promote");
    await user.lists("FfBeA");
    await user.sees("The game ended here. Winner: South", ".comment");
    await user.press("Undo");
    await user.sees("a win for South", user.card("Summary"));

    const friend = await arrive("#/analyse");
    await friend.paste(saved);
    await friend.lists("FfB(eA)");
  });

  test("gives no mark to a move that wins outright, where another takes more", async (arrive) => {
    const user = await arrive("#/review");
    await user.paste("1-0-1-0-2-1-2-2-3-0-0-0-23-13-S F");
    await user.card("Verdict").waitFor();
    await user.type("End");
    await user.sees("1. F is the best move", "h3");
  });

  test("lets Back leave a retry that has no mistakes", async (arrive) => {
    const user = await arrive(`#/analyse?position=${THROWN_WIN}`);
    await user.sow("F");
    await user.page.goto(user.page.url().replace("analyse", "retry?side=0"));
    await user.sees("South made no mistake", ".notice");
    await user.page.goBack();
    await user.isOn("analyse");
  });

  test("shows a review's progress, and cancels it", async (arrive) => {
    const user = await arrive("#/review", { settings: { effort: 1000 } });
    await user.page.locator("input[type=file]").setInputFiles({
      name: "game.ogn",
      mimeType: "text/plain",
      buffer: Buffer.from(DRAWN),
    });
    await user.page.locator("[role=progressbar]:not([aria-valuenow='0'])").waitFor();
    await user.press("Cancel");
    await user.sees("no review yet", "h3");
  });
}
