import assert from "node:assert/strict";
import fs from "node:fs";
import { deflateSync } from "node:zlib";
import { bonduc } from "../support/hosts.js";

const NAME = '<img src=x onerror="throw 1">';
const COMMENT = "</p><script>throw 2</script> (so) [x]";
const GAME = `[South "${NAME.replaceAll('"', '\\"')}"]\n1. F f ( 1... c! { ${COMMENT} } 2. A ( 2. B e ) ) 2. B *`;
const TREE = "Ff(c!A(Be))B";

async function hasTheGame(user) {
  await user.sees(COMMENT, ".comment");
  await user.sees(NAME, ".seat b");
  assert.equal(await user.moves(), TREE);
}

async function withTheGame(arrive) {
  const user = await arrive("#/analyse");
  await user.paste(GAME);
  await hasTheGame(user);
  return user;
}

export function tests(test) {
  test("loses nothing to a reload or a link, and keeps names as text", async (arrive) => {
    const user = await withTheGame(arrive);
    await user.press("2… e");
    const counts = await user.counts();
    await user.reload();
    await hasTheGame(user);
    assert.equal(await user.counts(), counts);

    await user.press("Share");
    const friend = await arrive(await user.page.getByLabel("Link to the game").inputValue());
    await hasTheGame(friend);
    assert.equal(await friend.counts(), counts);
    await friend.paste(await user.page.getByLabel("Link to this position").inputValue());
    await friend.sees("No moves yet", ".moves");
    assert.equal(await friend.counts(), counts);
    await friend.press("Open");
    await friend.page.locator(".entry", { hasText: NAME }).click();
    await hasTheGame(friend);
  });

  test(
    "saves the whole tree in a file that Aualé can open",
    async (arrive) => {
      const saved = await (await withTheGame(arrive)).download("Save");
      // Aualé ends a variation at the first ), and takes every other letter for a move.
      const mainLine = saved.split("\n\n")[1].replace(/\([^)]*\)|\{[^}]*\}/g, "");
      assert.equal(mainLine.replace(/[^A-Fa-f]/g, ""), "FfB");
      assert.equal(bonduc("convert", saved, "--to", "moves").trim(), "FfB");
      const user = await arrive("#/analyse");
      await user.paste(saved);
      await hasTheGame(user);
    },
    ["chromium"],
  );

  test("answers bad and huge input with a message, and keeps the work", async (arrive) => {
    const user = await withTheGame(arrive);
    const bomb = deflateSync(Buffer.alloc(3 << 20, " ")).toString("base64url");
    const link = (game) => `${user.page.url()}?game=${game}`;
    for (const [give, message] of [
      [() => user.paste("1. F f 2. F"), "the pit is empty"],
      [() => user.drop([0, 159, 146, 150, 0, 1]), /line 1/i],
      [() => user.paste(link("eJzz")), "damaged"],
      [() => user.paste(link(bomb)), "more than 2 MiB"],
      [() => user.page.evaluate(dropZeros, 40 << 20), "too large"],
    ]) {
      await give();
      await user.sees(message, ".notice");
      await hasTheGame(user);
    }
  });

  test(
    "opens what version 1 stored, and leaves a later version's alone",
    async (arrive) => {
      const stored = JSON.parse(fs.readFileSync(new URL("../storage-1.json", import.meta.url)));
      const later = '{"version":2,"value":"not for us"}';
      const user = await arrive("#/learn");
      await user.page.evaluate((items) => Object.assign(localStorage, items), {
        ...stored,
        "bonduc:lesson": later,
      });
      await user.reload();
      await user.sees("A newer Bonduc", ".notice");
      assert.equal(await user.page.evaluate(() => localStorage["bonduc:lesson"]), later);
      await user.visit("Play");
      assert.equal(await user.moves(), "Dd");
      await user.visit("Review");
      await user.sees("Ama", ".player");
      assert.equal(await user.moves(), "C(A!)");
      await user.visit("Train");
      await user.sees("From Ama v Kofi", user.card("Puzzle"));
    },
    ["site"],
  );

  test(
    "starts afresh where what it kept is damaged",
    async (arrive) => {
      const user = await arrive("#/learn");
      const item = (value) => JSON.stringify({ version: 1, value });
      const damaged = item({
        tree: { rules: "abapa", tags: [], entries: [{ ply: 0 }, { ply: 7 }] },
      });
      await user.page.evaluate((items) => Object.assign(localStorage, items), {
        "bonduc:play": damaged,
        "bonduc:game:x": damaged,
        "bonduc:open": item("x"),
      });
      await user.visit("Play");
      await user.sees("is damaged", ".notice");
      await user.visit("Analyse");
      await user.sow("F");
    },
    ["chromium", "site"],
  );

  test(
    "keeps both versions of a game that two tabs change",
    async (arrive) => {
      const user = await arrive("#/analyse");
      await user.sow("F");
      const other = await user.context.newPage();
      await other.goto(user.page.url());
      await other.locator('.pit[aria-label^="Pit a,"]').click();
      await other.getByText("North played a").waitFor();
      await user.sow("bA");
      await user.press("Open");
      const games = await user.page.locator(".entry small").allInnerTexts();
      assert.deepEqual(
        games.map((text) => text.split(" ")[0]),
        ["3", "2"],
      );
    },
    ["chromium", "site"],
  );
}

function dropZeros(size) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(size)], "huge"));
  document.body.dispatchEvent(
    Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }),
  );
}
