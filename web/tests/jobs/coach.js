// One player over many games, and handing work to a pupil.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { THROWN_WIN } from "../support/games.js";
import { bonduc, scratch } from "../support/hosts.js";
import { UPRIGHT } from "../support/user.js";

const [PUZZLE] = bonduc("puzzles", "--json")
  .trim()
  .split("\n")
  .map(JSON.parse)
  .filter(({ position, turns }) => {
    const seeds = position
      .split("-")
      .slice(0, 12)
      .reduce((sum, count) => sum + Number(count), 0);
    return seeds <= 13 && position.endsWith("S") && turns.findLastIndex(({ only }) => only) === 0;
  });

function game(south, north, date, position, moves) {
  return `[South "${south}"]\n[North "${north}"]\n[Date "${date}"]\n[FEN "${position}"]\n${moves}\n\n`;
}

const CLUB = [
  game("Ama", "Kofi", "2026.03.01", THROWN_WIN, "E 1/2-1/2"),
  game("Ama", "Esi", "2026.01.01", PUZZLE.position, `${PUZZLE.wrong[0].move} 0-1`),
  game("Kofi", "Ama", "2026.02.01", THROWN_WIN, "F 1-0"),
].join("");

async function linkIn(user) {
  await user.page.locator(".copy button:not([aria-disabled])").waitFor();
  return user.page.getByLabel("Link for the pupil").inputValue();
}

export function tests(test) {
  test("sums up a pupil's games, and hands over the missed moves in the pupil's language", async (arrive) => {
    const coach = await arrive("#/review");
    for (const added of [3, 0]) {
      await coach.paste(CLUB);
      await coach.press("Add all to my games");
      await coach.sees(`Added ${added} games`, ".notice");
    }
    await coach.sees("3 games: 0 won, 1 drawn, 2 lost", coach.card("Player"));
    await coach.press("Review 3 games");
    await coach.button("Puzzles from missed moves").waitFor();
    await coach.reload();
    await coach.sees(/Mar 1, 2026 · Draw · \d+% accurate.*Feb 1.*Jan 1/, coach.card("Games"));
    await coach.sees(/Capture\d errors? in/, coach.card("Weak spots"));
    await coach.card("Worst moves").locator(".entry", { hasText: "Ama v Kofi" }).click();
    await coach.sees("1. E is a blunder", coach.card("Verdict"));
    await coach.page.goBack();
    await coach.press("Puzzles from missed moves");
    await coach.sees("Missed moves: Ama", coach.card("Puzzle"));
    await coach.press("Hand over");

    const pupil = await arrive(await linkIn(coach), { locale: "fr-CI", viewport: UPRIGHT });
    await pupil.sees(/Tiré de Ama v \w+, 2026\.0.\.01, coup 1/, pupil.card("Problème"));
    if (!(await pupil.card("Problème").innerText()).includes("Esi")) await pupil.press("Skip");
    await pupil.sees("Esi", pupil.card("Problème"));
    await pupil.sow(PUZZLE.move);
    await pupil.reload();
    await pupil.sees(/1 problème résolu sur [12],/, pupil.card("Problème"));
  });

  test("opens a file of `puzzles --out`, once, and says what is wrong with a damaged one", async (arrive) => {
    const file = path.join(scratch, "tempo.jsonl");
    bonduc("puzzles", "--theme", "tempo", "--count", "7", "--out", file);
    const user = await arrive("#/review");
    await user.page.getByLabel("Choose a file").setInputFiles(file);
    await user.sees(/tempo.*0 of 7 puzzles solved/, user.card("Puzzle"));
    await user.drop(fs.readFileSync(file).subarray(0, -40));
    await user.sees("Line 7: not a Bonduc puzzle, or cut short", ".notice");
    await user.press("Hand over");
    await linkIn(user);
    const puzzlesIn = (text) => text.trim().split("\n").map(JSON.parse);
    const saved = await user.download("Save as a file");
    assert.deepEqual(puzzlesIn(saved), puzzlesIn(fs.readFileSync(file, "utf8")));
    await user.press("Try it yourself");
    await user.page.locator("dialog[open]").waitFor({ state: "detached" });
    await user.isReady();
    assert.equal(
      await user.page.getByRole("combobox", { name: "Set" }).locator("option").count(),
      1,
    );
    await user.press("Delete the set");
    await user.sees("0 of 540", user.card("Puzzle"));
    await user.press("Undo");
    await user.page.getByLabel("Sets").check();
    await user.sees("0 of 7", user.card("Puzzle"));
  });

  test("lets a pupil open a file in Train, and says when all of it is done", async (arrive) => {
    const pupil = await arrive("#/train", { locale: "fr", viewport: UPRIGHT });
    const tab = (name) => pupil.page.locator(".tabs").getByText(name, { exact: true }).click();
    await tab("Choisir");
    const buffer = Buffer.from(JSON.stringify(PUZZLE));
    await pupil.page
      .getByLabel("Ouvrir une série")
      .setInputFiles({ name: "Devoirs.jsonl", mimeType: "text/plain", buffer });
    await pupil.button("Delete the set").waitFor();
    await tab("Problème");
    await pupil.sees(/Devoirs.*0 problème résolu sur 1/, pupil.card("Problème"));
    await pupil.isReady();
    await pupil.sow(PUZZLE.move);
    await pupil.sees("Toute la série est faite", pupil.card("Problème"));
  });

  test("drills a repertoire from a link or a file", async (arrive) => {
    const coach = await arrive("#/analyse");
    await coach.paste("1. F f (1... c?) 2. B (2. C e { Keep a back. }) d *");
    await coach.sees("Keep a back", ".comment");
    await coach.press("Share", "Hand over as a drill");
    await coach.page.getByRole("radio", { name: "North" }).check();
    const pupil = await arrive(await linkIn(coach));
    await pupil.sees("0 of 2 lines known", pupil.card("Puzzle"));
    await pupil.sow("c");
    await pupil.sees("c is not in your repertoire");
    await pupil.press("Skip");
    await pupil.lists("F");
    await pupil.pit("f").click();
    await pupil.hasSown("C");
    await pupil.sow("e");
    await pupil.sees(/Keep a back.*1 of 2 lines known, 1 to try again/, pupil.card("Puzzle"));

    const other = await arrive();
    await other.drop(Buffer.from(await coach.download("Save as a file")));
    await other.sees("0 of 2 lines known", other.card("Puzzle"));
    await other.drop(
      Buffer.from(
        `[Drill "North"]\n${bonduc("book", "show", "F", "--repertoire", "north", "--length", "2")}`,
      ),
    );
    await other.sees(/0 of (?!2 )\d+ lines known/, other.card("Puzzle"));
  });

  test("corrects a mistyped game, and names it by its moves", async (arrive) => {
    const user = await arrive("#/review");
    await user.paste("1. F f 2. F e 3. C 1-0");
    await user.press("Correct it");
    await user.page.locator("dialog textarea").fill("1. F f 2. A e 3. C 1-0");
    await user.press("Open", "This game", "Correct the moves");
    const moves = user.page.locator("dialog textarea");
    await moves.fill((await moves.inputValue()).replace("A", "B"));
    await user.press("Done", "Review it");
    await user.sees("a win for South", user.card("Summary"));
    assert.equal(await user.moves(), "FfB(AeC)eC");
    await user.press("This game", "Open");
    await user.sees("F f B e C", ".entry b");
  });
}
