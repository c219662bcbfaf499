import assert from "node:assert/strict";
import fs from "node:fs";
import { THROWN_WIN } from "../support/games.js";

const file = new URL("../../../assets/puzzles.jsonl", import.meta.url);
const puzzles = fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse);

async function shown(user) {
  const counts = await user.counts();
  return puzzles.find(({ position }) => position.startsWith(`${counts}-`));
}

/** Opens Train at a puzzle, by its line in the file, as if the last visit had ended there. */
function arriveAt(arrive, number, { verdicts = {}, ...options } = {}) {
  const { rules, position } = puzzles[number - 1];
  const item = JSON.stringify({
    version: 1,
    value: { open: `${rules} ${position}`, verdicts },
  });
  const script = `if (location.host) localStorage["bonduc:training"] ??= ${JSON.stringify(item)}`;
  return arrive("#/train", { script, ...options });
}

function play(user, letter) {
  return user.pit(letter).and(user.page.locator(".playable")).click();
}

async function solve(user, { line, turns }) {
  const asked = turns.findLastIndex(({ only }) => only) + 1;
  for (let turn = 0; turn < asked; turn++) {
    await play(user, line[2 * turn]);
    if (turn + 1 < asked) await user.hasSown(line[2 * turn + 1]);
  }
  await user.button("Next").waitFor();
}

async function moveOn(user, button = "Next") {
  const before = await shown(user);
  await user.press(button);
  await user.sees("to play and", user.card("Puzzle"));
  await user.isReady();
  assert.notEqual(await shown(user), before);
}

/** The heading and the count. */
function hasResult(user, heading, solved, missed) {
  const words = new RegExp(
    `^Puzzle${heading}[A-Z].*\\D${solved} of .* solved, ${missed} to try again`,
  );
  return user.sees(words, user.card("Puzzle"));
}

/** Runs in the page: what is wrong with the task that each puzzle makes, if the engine disagrees. */
async function faultsOfTasks(puzzles) {
  const { taskOf } = await import(new URL("screens/puzzle-box.js", location.href));
  return puzzles.flatMap((puzzle, index) => {
    const { turns, knownValues } = taskOf(puzzle, 0);
    const moves = [puzzle.move, ...puzzle.wrong.map(({ move }) => move)];
    const legal = moves.map((move, from) => ({ move, from }));
    const estimates = legal.map((step) => ({ ...step, best: step.from === 1 }));
    const [right, ...wrong] = knownValues("", legal, estimates).map(({ tone }) => tone);
    const isTrue = ({ prompt, accepted }) => !prompt.includes("Only one") || accepted.length === 1;
    const faults = [
      !turns.every(isTrue) && "a false goal",
      puzzle.turns.slice(turns.length).some(({ only }) => only) && "an only move is not asked",
      (right !== "best" || wrong.some((tone) => tone !== "blunder")) && "another move looks good",
    ];
    return faults.filter(Boolean).map((fault) => `puzzle ${index + 1}: ${fault}`);
  });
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
    await user.isReady();
    const puzzle = await shown(user);
    assert.deepEqual([puzzle.grade, puzzle.theme], ["hard", "tempo"]);
    await user.pit(puzzle.wrong[0].move).click();
    await user.sees("Try again");
    await user.press("Try again");
    await solve(user, puzzle);
    await hasResult(user, "To try again later", 0, 1);
  });

  test("keeps each puzzle's result through reloads, help and other tabs", async (arrive) => {
    const user = await arrive("#/train");
    const other = await user.openTab("#/train");
    await user.page.bringToFront();
    await solve(user, await shown(user));
    await user.reload();
    await user.press("Explore");
    await hasResult(user, "Solved", 1, 0);

    await moveOn(user);
    const hinted = await shown(user);
    await user.press("Hint");
    await user.reload();
    await solve(user, hinted);
    await hasResult(user, "To try again later", 1, 1);

    await moveOn(user);
    const seen = await shown(user);
    await user.press("Solution");
    await user.reload();
    await user.sees(`The move is ${seen.move}`);
    await hasResult(user, "To try again later", 1, 2);

    await other.page.bringToFront();
    await other.sees("1 of 540 puzzles solved, 2 to try again", other.card("Puzzle"));
    await other.press("Solution");
    await hasResult(other, "Solved before", 1, 2);
    await other.page.getByLabel("Difficulty").selectOption("Easy");
    await other.page.close();
    await user.reload();
    await hasResult(user, "To try again later", 1, 2);
    assert.equal(await user.page.getByLabel("Difficulty").inputValue(), "0");
  });

  test("keeps three solves of one tab when another changes a filter", async (arrive) => {
    const earlier = puzzles.slice(-7).map(({ rules, position }) => [`${rules} ${position}`, true]);
    const user = await arriveAt(arrive, 1, { verdicts: Object.fromEntries(earlier) });
    const other = await user.openTab("#/train");
    await other.sees("7 of 540", other.card("Puzzle"));
    await user.page.bringToFront();
    for (let solved = 0; solved < 3; solved++) {
      await solve(user, await shown(user));
      await moveOn(user);
    }
    await other.page.bringToFront();
    await other.page.getByLabel("Difficulty").selectOption("Hard");
    await user.reload();
    await user.sees("10 of 540", user.card("Puzzle"));
    await other.page.getByLabel("Difficulty").selectOption("Any");
    await other.sees("10 of 540", other.card("Puzzle"));
  });

  test("asks each turn of a puzzle truly, and goes on after another good move", async (arrive) => {
    const user = await arriveAt(arrive, 19);
    assert.deepEqual(await user.page.evaluate(faultsOfTasks, puzzles), []);
    await user.pit("F").dblclick();
    await user.sees("Find a move that wins");
    await play(user, "C");
    await user.hasSown("d");
    await user.reload();
    await play(user, "B");
    await user.sees("Only one move wins");
    await play(user, "C");
    await hasResult(user, "Solved", 1, 0);

    await user.button("Next").dblclick();
    await user.sees("to play and", user.card("Puzzle"));
    await user.isReady();
    assert.equal(await shown(user), puzzles[19]);
  });

  test("gives no help while a puzzle's reply is pending", async (arrive) => {
    const user = await arriveAt(arrive, 28, { settings: { pace: 60_000 } });
    await play(user, "c");
    for (const name of ["Hint", "Solution", "Explore"])
      await user.button(name).click({ force: true });
    // Each tap on the board ends a sowing.
    const skip = () => user.page.locator(".store").first().click({ force: true });
    await skip();
    await user.hasSown("C");
    await skip();
    await user.sees("Find a move that wins");
    await hasResult(user, "North to play and win", 0, 0);
    await play(user, "e");
    await skip();
    await user.press("Try again");
    await user.sees("Find a move that wins");
    await user.press("Hint");
    await user.sees("Try b");
  });

  test("shows what a puzzle proves, above the tables", async (arrive) => {
    const user = await arriveAt(arrive, 530);
    await user.press("Explore");
    await user.page.locator(`.pit[aria-label^="Pit e,"][aria-label*="puzzle's move, 0"]`).waitFor();
    assert.equal(await user.page.locator(".badge.blunder").count(), 5);
  });

  test("keeps the results of Retry through a reload", async (arrive) => {
    const user = await arrive("#/review");
    await user.paste(`${THROWN_WIN} E`);
    await user.press("Retry South's mistakes", "Hint");
    await user.reload();
    await play(user, "F");
    await user.sees("Well found, with some help");
    await user.sees("0 put right", user.card("Mistakes"));
    await user.press("1. E");
    await play(user, "F");
    await user.sees("1 put right", user.card("Mistakes"));
    await user.reload();
    await user.sees("Well found.");
    await user.sees("1 put right", user.card("Mistakes"));
  });

  test("finds puzzles in the user's own games", async (arrive) => {
    const user = await arrive("#/train");
    await user.page.getByLabel("My games").check();
    await user.sees("No puzzles yet");
    await user.paste("F f");
    await user.card("Verdict").waitFor();
    await user.visit("Train");
    await user.sees("None found in 1 reviewed game");

    // The search for the next game's puzzles is cut short by a reload.
    await user.page.evaluate(() => {
      const { stringify } = JSON;
      const fail = () => {
        throw new DOMException("", "AbortError");
      };
      JSON.stringify = (value) => (value?.request === "find" ? fail() : stringify(value));
    });
    const seeds = ({ position }) =>
      position
        .split("-")
        .slice(0, 12)
        .reduce((sum, n) => sum + Number(n), 0);
    const puzzle = puzzles.find((it) => seeds(it) <= 13);
    await user.paste(`[South "Ama"]\n[FEN "${puzzle.position}"]\n${puzzle.wrong[0].move}`);
    await user.sees("Ama", ".player");
    await user.visit("Train");
    await user.reload();
    await user.sees("From Ama v North", user.card("Puzzle"));
    await user.press("Solution");
    await user.sees(`The move is ${puzzle.move}`);
    await user.press("Analyse");
    await user.isOn("analyse");
    assert.equal(await user.moves(), puzzle.line);
  });
}
