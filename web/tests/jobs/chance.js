// Random acts in two tabs, beside a plain account of what the user has done. For other or longer
// runs, set SEED and ACTS.

import assert from "node:assert/strict";
import fs from "node:fs";
import { scatter } from "../../app/board/shapes.js";

const SEED = Number(process.env.SEED ?? 1);
const ACTS = Number(process.env.ACTS ?? 40);

const PUZZLES = fs
  .readFileSync(new URL("../../../assets/puzzles.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** All that must never be lost. */
class Account {
  moves = "";
  earlierGames = [];
  wins = [0, 0];
  tried = 0;
  comments = [];
  solved = new Set();
  #draws = 1_000_000 * SEED;

  pick(choices) {
    return choices[Math.floor(choices.length * scatter(++this.#draws))];
  }

  /** One tap or two, which must come to the same. */
  tap(target) {
    return this.pick([true, false]) ? target.dblclick() : target.click();
  }

  async sowAny(user) {
    await user.isReady();
    const labels = await user.page.$$eval(".pit.playable", (all) => all.map((it) => it.ariaLabel));
    const letter = this.pick(labels)["Pit ".length];
    await this.tap(user.pit(letter));
    await user.hasSown(letter);
    return letter;
  }

  async inPlay(user) {
    await user.visit("Play");
    await user.lists(this.moves);
    await user.sees(this.wins.join("–"), ".score b");
  }

  async inAnalyse(user) {
    await user.visit("Analyse");
    // A tab that has seen a game end shows that game here.
    if (/Player/.test(await user.page.locator(".seat").first().innerText())) {
      await user.press("Open");
      await user.page.locator(".entry", { hasText: "Ama v" }).click();
      await user.sees("Ama", ".seat");
    }
    await user.page.waitForFunction(
      (count) => document.querySelectorAll(".move").length === count,
      this.tried,
    );
    for (const comment of this.comments) await user.sees(comment, ".comment");
  }

  async inTrain(user) {
    await user.visit("Train");
    await user.sees(new RegExp(`(?<!\\d)${this.solved.size} of [\\d,]+ puzzles`), ".card p");
  }
}

const KINDS = {
  async play(user, account) {
    await account.inPlay(user);
    await user.type("End");
    if (account.moves.length < 20) account.moves += await account.sowAny(user);
  },

  async resign(user, account) {
    await account.inPlay(user);
    const winner = (account.moves.length + account.earlierGames.length + account.firstSide + 1) % 2;
    if (account.wins[winner] === 2) return;
    await user.press("Resign");
    await account.tap(user.button(`Player ${2 - winner} resigns`));
    await account.tap(user.button("Next game"));
    account.wins[winner]++;
    account.earlierGames.push(account.moves);
    account.moves = "";
    await account.inPlay(user);
  },

  async startAnother(user, account) {
    await account.inPlay(user);
    if (!account.moves) return;
    await user.press("New game");
    await account.tap(user.button("Start"));
    await user.lists("");
    await user.press("Undo");
    await account.inPlay(user);
  },

  async tryAMove(user, account) {
    await account.inAnalyse(user);
    await user.type(account.pick(["End", "ArrowLeft"]));
    await account.sowAny(user);
    const count = await user.page.locator(".move").count();
    assert.ok([0, 1].includes(count - account.tried));
    account.tried = count;
  },

  async comment(user, account) {
    await account.inAnalyse(user);
    await account.tap(user.button("Comment"));
    account.comments.push(`<${account.comments.length}>`);
    const box = user.page.getByRole("textbox");
    await box.fill((await box.inputValue()) + account.comments.at(-1));
    await account.tap(user.button("Done"));
  },

  async deleteAndUndo(user, account) {
    await account.inAnalyse(user);
    await user.type("End");
    await account.tap(user.button("Delete"));
    if (account.pick([true, false])) await user.reload();
    await user.press("Undo a change");
    await account.inAnalyse(user);
  },

  async solve(user, account) {
    await account.inTrain(user);
    await account.tap(user.page.getByRole("button", { name: /^(Next|Skip)$/ }));
    await user.isReady();
    const counts = await user.counts();
    const { line, turns, position } = PUZZLES.find((it) => it.position.startsWith(`${counts}-`));
    if (turns.findLastIndex(({ only }) => only) > 0) return;
    await account.tap(user.pit(line[0]));
    await user.sees("Solved", "h3");
    account.solved.add(position);
    await account.inTrain(user);
  },

  reload: (user) => user.reload(),
  look: (user, account) => user.type(account.pick(["f", "ArrowLeft", "Home"])),

  async back(user) {
    if (await user.page.evaluate(() => navigation.canGoBack)) await user.page.goBack();
  },
};

export function tests(test) {
  const run = async (arrive) => {
    const account = new Account();
    const first = await arrive("#/analyse", { settings: { showsValues: false } });
    await first.paste('[South "Ama"]\n1. F f *');
    account.tried = 2;
    await account.inAnalyse(first);
    await first.visit("Play");
    await first.newGame("A friend here", "Best of five");
    account.firstSide = Number(/Player 2/.test(await first.page.locator(".seat.near").innerText()));
    const tabs = [first, await first.openTab()];
    await account.inAnalyse(tabs[1]);

    const done = [];
    for (let act = 0; act < ACTS; act++) {
      const [tab, kind] = [account.pick([0, 1]), account.pick(["play", ...Object.keys(KINDS)])];
      done.push(`${kind} in ${tab}`);
      await tabs[tab].page.bringToFront();
      await KINDS[kind](tabs[tab], account).catch((cause) => {
        throw new Error(`seed ${SEED}: ${done.join(", ")}`, { cause });
      });
    }

    await first.page.bringToFront();
    await first.reload();
    for (const check of ["inPlay", "inTrain", "inAnalyse"]) await account[check](first);
    for (const [index, moves] of account.earlierGames.entries()) {
      const games = Object.values(await first.stored()).map((item) => JSON.parse(item).value.tree);
      const isOfRound = (tree) => new Map(tree?.tags).get("Round") === String(index + 1);
      assert.equal(games.find(isOfRound).played, moves);
    }
  };
  test("loses no move, comment, score or solve to random acts", run, ["chromium", "native"]);
}
