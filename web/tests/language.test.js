// Holds each language's file to what the board and the core say.

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { runInNewContext } from "node:vm";
import { LANGUAGES } from "./support/languages.js";
import { appMessages, coreMessages, wording } from "./support/messages.js";

const choice = path.join(import.meta.dirname, "../app/language-choice.js");

function chosen({ search = "", setting, languages = [] }) {
  const stored = JSON.stringify({ value: { language: setting } });
  const page = { location: { search }, navigator: { languages }, window: {} };
  runInNewContext(fs.readFileSync(choice, "utf8"), {
    ...page,
    localStorage: { getItem: () => stored },
  });
  return page.window.bonducLanguage;
}

function valuesIn(message) {
  return [...new Set(message.match(/(?<=\{)\w+/g))].sort();
}

test("the address goes before the setting, and that before the browser", () => {
  const languages = ["wo", "constructor", "PT-cv", "en"];
  assert.equal(chosen({ languages }).code, "pt");
  assert.equal(chosen({ languages, setting: "es" }).code, "es");
  assert.equal(chosen({ languages, setting: "es", search: "?lang=fr" }).code, "fr");
  assert.equal(chosen({ languages: ["wo"], search: "?lang=xx" }).code, "en");
  assert.deepEqual(Object.keys(chosen({}).names), ["en", ...Object.keys(LANGUAGES)]);
});

const [inApp, inCore] = [appMessages(), coreMessages()];

for (const [code, file] of Object.entries(LANGUAGES)) {
  const { app, core } = file;

  test(`${code} has every message of the board, and no other`, () => {
    assert.deepEqual(Object.keys(app).sort(), inApp);
  });

  test(`${code} has every message of the core, and no other`, () => {
    const translated = new Set(Object.keys(core).map(wording));
    assert.deepEqual(
      inCore.sentences.filter((it) => !translated.has(it)),
      [],
    );
    assert.deepEqual(
      [...translated].filter((it) => !inCore.all.has(it)),
      [],
    );
  });

  test(`${code} keeps the values of each message`, () => {
    for (const [english, translation] of Object.entries({ ...app, ...core })) {
      assert.ok(translation.trim(), english);
      assert.deepEqual(valuesIn(translation), valuesIn(english), english);
    }
  });
}

test("a message of the core is translated with those inside it, but no user's text", async () => {
  globalThis.bonducLanguage = { code: "fr", names: {}, file: LANGUAGES.fr };
  const { fromCore, t } = await import("../app/ui/language.js");
  const plain = (text) => fromCore(text).replaceAll("\u00a0", " ");
  assert.equal(
    plain("line 2: illegal move F (move 3): it is North's turn"),
    "ligne 2 : coup illégal F (coup 3) : c’est à Nord de jouer",
  );
  assert.equal(
    plain('line 1: "line 5: {n} the pit is empty" is not a move'),
    'ligne 1 : "line 5: {n} the pit is empty" n’est pas un coup',
  );
  const seeds = [0, 2, 1234.5].map((n) => t("{n} {n|seed|seeds}", { n }));
  assert.deepEqual(seeds, ["0 graine", "2 graines", "1\u202f234,5 graines"]);
});

test("a game's date is shown in the language, unless it is no whole and real day", async () => {
  globalThis.bonducLanguage = { code: "fr", names: {}, file: LANGUAGES.fr };
  const { day } = await import("../app/ui/language.js");
  for (const tag of ["2026.03.01", "2026-03-01", " 2026/03/01"])
    assert.equal(day(tag), "1 mars 2026");
  for (const tag of ["2026.??.??", "2026.02.30", "01/03/2026", "2026", ""])
    assert.equal(day(tag), tag);
});
