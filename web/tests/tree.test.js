// The parts of the board that need no browser: merging trees of moves, and rounding chances.

import assert from "node:assert/strict";
import { test } from "node:test";
import { scatter } from "../app/board/shapes.js";
import { forFile, fromFile, indexAfter, merge, movesTo } from "../app/state/tree.js";
import { percents } from "../app/ui/words.js";

/** A tree of some lines, in which `F:so` is the move F with the comment "so". */
function treeWith(lines, played) {
  const entries = lines.flatMap((line) => {
    const [moves, comment] = line.split(":");
    const last = moves.length - 1;
    return [...moves].map((move, at) => ({ ply: at + 1, move, ...(at === last && { comment }) }));
  });
  const tree = { rules: "abapa", tags: [], played, entries: [{ ply: 0 }, ...entries] };
  return merge(tree, tree, tree);
}

function linesOf(tree) {
  const line = ({ comment }, index) => movesTo(tree, index) + (comment ? `:${comment}` : "");
  return tree.entries.map(line).slice(1);
}

test("a merge keeps what either side added, and drops only what one deleted and the other left", () => {
  let draws = 0;
  const below = (limit) => Math.floor(limit * scatter(++draws));
  const anyLine = () => Array.from({ length: 1 + below(4) }, () => "AB"[below(2)]).join("");
  for (let round = 0; round < 300; round++) {
    const common = [anyLine(), anyLine(), anyLine()];
    const edit = (who) => [...common.filter(() => below(4)), anyLine(), `${anyLine()}:${who}`];
    const trees = [common, edit("ours"), edit("theirs")].map((lines) => treeWith(lines));
    const [base, ours, theirs] = trees.map(linesOf);
    const wanted = [...ours, ...theirs].filter(
      (line) => !base.includes(line) || (ours.includes(line) && theirs.includes(line)),
    );
    const merged = linesOf(merge(...trees));
    const movesOf = (line) => line.split(":")[0];
    for (const line of wanted) {
      const found = merged.find((it) => movesOf(it) === movesOf(line));
      assert.ok(found?.includes(line.split(":")[1] ?? ""), `${line} in round ${round}`);
    }
    for (const line of merged) assert.ok(wanted.some((it) => it.startsWith(movesOf(line))));
    assert.deepEqual(merge(trees[1], trees[0], trees[1]), trees[0], "undoing gives the old tree");
  }
});

test("moves that were tried at the end go through a file without joining the game", () => {
  const tree = treeWith(["FfBe", "FfC", "Fc:other", "Ff:resigns"], "Ff");
  const file = forFile(tree);
  assert.deepEqual(linesOf(file), ["F", "Ff:resigns", "Ff", "FfB", "FfBe", "FfC", "Fc:other"]);
  assert.deepEqual(fromFile(file), tree);
  assert.equal(indexAfter(file, "FfC"), 6);
});

test("percents add up to 100, and keep 100 for a certainty", () => {
  for (let win = 0; win <= 1000; win += win < 20 || win > 970 ? 1 : 7) {
    for (let draw = 0; win + draw <= 1000; draw++) {
      const chances = [win, draw, 1000 - win - draw];
      const shown = percents({ win: win / 1000, draw: draw / 1000, loss: chances[2] / 1000 });
      const isFair = (percent, at) =>
        Math.abs(10 * percent - chances[at]) < 10 && (percent === 100) === (chances[at] === 1000);
      assert.ok(shown[0] + shown[1] + shown[2] === 100 && shown.every(isFair), `${chances}`);
    }
  }
});
