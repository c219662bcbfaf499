import assert from "node:assert/strict";
import fs from "node:fs";

const file = new URL("../../../assets/puzzles.jsonl", import.meta.url);
const puzzles = fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

async function shown(user) {
  const counts = await user.counts();
  return puzzles.find(({ position }) => position.startsWith(`${counts}-`));
}

async function solve(user, { line, turns }) {
  const asked = turns.findLastIndex(({ only }) => only) + 1;
  for (let turn = 0; turn < asked; turn++) {
    await user
      .pit(line[2 * turn])
      .and(user.page.locator(".playable"))
      .click();
    if (turn + 1 < asked)
      await user
        .pit(line[2 * turn + 1])
        .and(user.page.locator(".origin"))
        .waitFor();
  }
  await user.sees("Solved");
}

export function tests(test) {
  test("sets puzzles by difficulty and theme, and keeps the progress", async (arrive) => {
    const user = await arrive("#/train");
    await solve(user, await shown(user));
    await user.reload();
    await user.sees(
      `1 of ${puzzles.length.toLocaleString("en")} puzzles solved`,
      user.card("Puzzle"),
    );

    await user.page.getByLabel("Difficulty").selectOption("Hard");
    await user.page.getByLabel("Theme").selectOption("Tempo");
    const count = puzzles.filter(
      ({ grade, theme }) => grade === "hard" && theme === "tempo",
    ).length;
    await user.sees(`0 of ${count} puzzle`, user.card("Puzzle"));
    const puzzle = await shown(user);
    assert.deepEqual([puzzle.grade, puzzle.theme], ["hard", "tempo"]);
    await user.pit(puzzle.wrong[0].move).click();
    await user.sees("Try again");
    await user.press("Try again");
    await solve(user, puzzle);
    await user.sees("1 to try again", user.card("Puzzle"));
  });

  test("finds puzzles in the user's own games", async (arrive) => {
    const user = await arrive("#/train");
    await user.page.getByLabel("My games").check();
    await user.sees("No puzzles yet");
    const seeds = ({ position }) =>
      position
        .split("-")
        .slice(0, 12)
        .reduce((sum, n) => sum + Number(n), 0);
    const puzzle = puzzles.find((it) => seeds(it) <= 13);
    await user.paste(`[South "Ama"]\n[FEN "${puzzle.position}"]\n${puzzle.wrong[0].move}`);
    await user.sees("Ama", ".player");
    await user.visit("Train");
    await user.sees("From Ama v North", user.card("Puzzle"));
    await user.press("Solution");
    await user.sees(`The move is ${puzzle.move}`);
    await user.press("Analyse");
    await user.isOn("analyse");
    assert.equal(await user.moves(), puzzle.line);
  });
}
