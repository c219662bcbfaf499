import assert from "node:assert/strict";
import fs from "node:fs";
import { deflateSync } from "node:zlib";
import { bonduc } from "../support/hosts.js";

const NAME = '<img src=x onerror="throw 1">';
const COMMENT = "</p><script>throw 2</script> (so) [x]";
const GAME = `[South "${NAME.replaceAll('"', '\\"')}"]\n1. F f ( 1... c! { ${COMMENT} } 2. A ( 2. B e ) ) 2. B *`;
/** As version 1 shared it. */
const LINK_1 =
  "#/analyse?game=eJyLDkssykzMK1FQ8i9PLEpVcExKLEhUiuWKdi1LBYnag9jBmSWpUKZLIpwZlF-alwJTkV9akgFl--UXwdlBqcWlOUBjtIAcLkM9BTeFNAUNBUM9PT2FZEUFIz0FRwVNEOWkoMUFACgfJNM&at=5";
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
      [() => user.drop([0, 159, 146, 150, 0, 1]), "It is not text"],
      [() => user.paste(link("eJzz")), "damaged"],
      [() => user.paste(link(bomb)), "more than 2 MiB"],
      [() => user.page.evaluate(dropZeros, 40 << 20), "too large"],
    ]) {
      await give();
      await user.sees(message, ".notice");
      await user.press("Dismiss");
      await hasTheGame(user);
    }
  });

  test(
    "opens what version 1 stored, and leaves a later version's alone",
    async (arrive) => {
      const stored = JSON.parse(fs.readFileSync(new URL("../storage-1.json", import.meta.url)));
      const later = '{"version":3,"value":"not for us"}';
      const user = await arrive("#/learn");
      await user.page.evaluate((items) => Object.assign(localStorage, items), {
        ...stored,
        "bonduc:lesson": later,
      });
      await user.reload();
      await user.sees("A newer Bonduc", ".notice");
      assert.equal(await user.page.evaluate(() => localStorage["bonduc:lesson"]), later);
      await user.visit("Play");
      await user.lists("Dd");
      await user.visit("Review");
      await user.sees("Ama", ".player");
      assert.equal(await user.moves(), "C(A!)");
      await user.visit("Train");
      await user.sees("From Ama v Kofi", user.card("Puzzle"));
      await user.visit("Review");
      assert.match(await user.pit("A").getAttribute("aria-label"), /\+10 seeds, a proven win/);
      await user.page.goto(new URL(LINK_1, user.page.url()).href);
      await user.sees("Variation from 1… c");
      await user.lists("Ff(c!A)B");
    },
    ["site"],
  );

  test(
    "starts afresh where what it kept is damaged",
    async (arrive) => {
      const user = await arrive("#/learn");
      const item = (value) => JSON.stringify({ version: 1, value });
      const damaged = item({
        id: "x",
        series: { terms: {}, seed: 1, winners: [] },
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

  test("merges what two tabs do to one game, and writes nothing for looking", async (arrive) => {
    const user = await arrive("#/analyse", { settings: { showsValues: false } });
    await user.sow("F");
    const other = await user.openTab("#/analyse");
    await other.sow("a");
    await user.page.bringToFront();
    await user.lists("Fa");
    await user.sow("bA");
    await other.lists("Fa(bA)");
    await other.page.bringToFront();
    await other.type("Control+z");
    await user.lists("FbA");

    const stored = await other.stored();
    await other.type("End", "ArrowLeft", "f");
    for (const section of ["Play", "Train", "Learn", "Analyse"]) await other.visit(section);
    await other.reload();
    assert.deepEqual(await other.stored(), stored);
    await other.press("Open");
    assert.equal(await other.page.locator(".entry").count(), 1);
  });

  test("keeps one game when a tab adds a comment and another steps back", async (arrive) => {
    const user = await arrive("#/analyse");
    await user.sow("Ff");
    const other = await user.openTab("#/analyse");
    await user.page.bringToFront();
    await user.press("Comment");
    await user.page.getByRole("textbox").fill("sound");
    await user.press("Done");
    await other.page.bringToFront();
    await other.press("Back");
    await other.hasSown("F");
    const third = await user.openTab("#/analyse");
    await third.sees("sound", ".comment");
    await third.press("Open");
    assert.equal(await third.page.locator(".entry").count(), 1);
  });

  test("keeps a comment on a move that another tab has deleted meanwhile", async (arrive) => {
    const user = await arrive("#/analyse", { settings: { showsValues: false } });
    await user.sow("Ff");
    await user.press("Comment");
    const other = await user.openTab("#/analyse");
    await other.press("Delete");
    await user.lists("F");
    await user.page.getByRole("textbox").fill("sound");
    await other.sees("sound", ".comment");
    await other.lists("Ff");
  });

  test(
    "keeps what two tabs write before either has heard of the other",
    async (arrive) => {
      const user = await arrive("#/analyse", { settings: { showsValues: false } });
      await user.sow("F");
      const other = await user.openTab("#/analyse");
      await other.lists("F");
      await other.page.evaluate(lagUntilNextWrite);
      await user.page.bringToFront();
      await user.sow("a");
      await other.page.bringToFront();
      await other.sow("b");
      for (const tab of [user, other]) await tab.lists("Fb(a)");

      const start = Date.now() + 1000;
      await Promise.all([user, other].map(({ page }, tab) => page.evaluate(race, [start, tab])));
      await user.page.waitForFunction(
        () => Object.keys(JSON.parse(localStorage["bonduc:race"]).value).length === 100,
      );
    },
    ["chromium", "native"],
  );

  test(
    "saves everything, and restores it without losing what is there",
    async (arrive) => {
      const user = await withTheGame(arrive);
      await user.visit("Play");
      await user.newGame("A friend here");
      await user.sow("Dd");
      await user.press("Settings");
      const backup = await user.download("Save everything");

      const other = await arrive();
      await other.newGame("A friend here");
      await other.sow("C");
      const stored = await other.stored();
      await other.press("Settings");
      const restore = async (text, message) => {
        const file = { name: "all.json", mimeType: "application/json", buffer: Buffer.from(text) };
        await other.page.getByLabel("Restore").setInputFiles(file);
        await other.sees(message, ".notice");
      };
      await restore("1. F f", "not from “Save everything”");
      await restore(backup.slice(0, -20), "cut short");
      await restore(backup.replace('"version":1', '"version":2'), "a newer Bonduc");
      await restore(backup.replaceAll('"entries"', '"x"'), /“game:.*” is damaged/);
      assert.deepEqual(await other.stored(), stored);
      await restore(`\ufeff${JSON.stringify(JSON.parse(backup), null, 2)}\r\n`, "2 new games");
      await restore(backup, "0 new games");
      await restore(backup.replace("(so)", "(not so)"), "1 new game");
      await other.press("Close");
      await other.lists("C");
      await other.press("New game");
      await other.page.locator(".entry", { hasText: "2 moves" }).click();
      await other.lists("Dd");
      await other.visit("Analyse");
      await hasTheGame(other);
    },
    ["chromium", "native"],
  );

  test(
    "goes on, and says so, when the storage is full or switched off",
    async (arrive) => {
      const user = await arrive("#/analyse");
      const review = { "bonduc:review:x": '{"version":2,"value":[]}' };
      await user.page.evaluate((item) => Object.assign(localStorage, item), review);
      await user.page.evaluate(fillStorage);
      await user.sow("Ff");
      await user.sees("not being kept", ".notice");
      assert.ok("bonduc:review:x" in (await user.stored()), "dropped, though it made no room");
      assert.match(await user.download("Save everything"), /"move":"f"/);
      await user.page.evaluate(() => localStorage.removeItem("filler"));
      await user.sow("B");
      await user.reload();
      await user.lists("FfB");

      const refused = await arrive("#/play?level=0", { script: refuseStorage });
      await refused.pit("F").click();
      await refused.sees("Bonduc played");
      await refused.sees("not being kept", ".notice");
    },
    ["chromium", "native"],
  );
}

function dropZeros(size) {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(size)], "huge"));
  document.body.dispatchEvent(
    Object.assign(new Event("drop", { bubbles: true }), { dataTransfer }),
  );
}

/** The tab goes on seeing the storage as it is now, as a browser's does for a moment. */
function lagUntilNextWrite() {
  const stale = { ...localStorage };
  const { getItem, setItem } = Storage.prototype;
  Storage.prototype.getItem = function (key) {
    return this === localStorage ? (stale[key] ?? null) : getItem.call(this, key);
  };
  Storage.prototype.setItem = function (key, text) {
    if (this === localStorage) Object.assign(Storage.prototype, { getItem, setItem });
    setItem.call(this, key, text);
  };
}

/** From a given time on, adds 50 fields to one item as fast as a tab can. */
async function race([start, tab]) {
  const { Store } = await import(new URL("state/storage.js", location.href));
  const store = new Store(console.log);
  for (let field = 0; field < 50; field++) {
    await new Promise((resume) => setTimeout(resume, start - Date.now()));
    store.update("race", (now) => ({ ...now, [`${tab} ${field}`]: true }));
  }
}

function fillStorage() {
  for (let size = 1 << 23; size >= 1; size /= 2) {
    try {
      localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
    } catch {
      // Half as much may still fit.
    }
  }
}

function refuseStorage() {
  const get = () => {
    throw new DOMException("Access is denied", "SecurityError");
  };
  for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get });
}
