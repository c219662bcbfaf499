// The npm package as a web developer uses it: in a page, and from TypeScript.

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { after, it } from "node:test";
import { bonduc, examples, project, root, run } from "../../bindings/wasm/tests/installed.js";
import { BROWSERS } from "./support/user.js";

const TYPES = { ".html": "text/html", ".js": "text/javascript" };

fs.writeFileSync(path.join(project, "index.html"), examples("docs/javascript.md", "html")[0]);
const server = http.createServer((request, response) => {
  const file = path.join(project, new URL(request.url, "http://localhost").pathname);
  if (!fs.existsSync(file)) return response.writeHead(404).end();
  const type = TYPES[path.extname(file)] ?? "application/octet-stream";
  response.writeHead(200, { "content-type": type }).end(fs.readFileSync(file));
});
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => server.close().closeAllConnections());

/** Runs in the page. */
async function stopAndGoOn() {
  const { Engine, Game } = await import("/node_modules/bonduc/browser.js");
  const [engine, stop] = [await Engine.start(), new AbortController()];
  const options = { milliseconds: Infinity, signal: stop.signal, onUpdate: () => stop.abort() };
  const error = await engine.analyse(new Game("AaBbCcDd"), options).catch(({ name }) => name);
  return [error, (await engine.play(new Game())).source];
}

for (const [name, launch] of Object.entries(BROWSERS)) {
  it(`${name} runs the package's example for a page, and stops a call`, async () => {
    const browser = await launch();
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
      await page.getByText(/^North plays [a-f]$/).waitFor({ timeout: 120_000 });
      assert.deepEqual(await page.evaluate(stopAndGoOn), ["AbortError", "book"]);
    } finally {
      await browser.close();
    }
  });
}

it("the package's types fit its examples, and have just the fields of its answers", async () => {
  const [engine, game] = [await bonduc.Engine.start(), new bonduc.Game("DdFbEeBcCbAaFa")];
  game.tags.Result = "25-23";
  const answers = {
    ValuedMove: await engine.play(game, { nodes: 1000 }),
    Analysis: await engine.analyse(game, { nodes: 1000 }),
    Review: await engine.review(game, { nodes: 1000 }),
    Outcome: new bonduc.Game("0-0-0-0-0-0-1-0-0-0-0-0-24-23-S").outcome,
  };
  const typed = Object.entries(answers).map(
    ([type, answer]) => `(${JSON.stringify(answer)}) satisfies import("bonduc").${type};`,
  );
  const code = [...examples("docs/javascript.md", "js"), ...typed].join("\n");
  fs.writeFileSync(path.join(project, "example.ts"), code);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  try {
    run(path.join(root, "web/node_modules/.bin/tsc"), ...flags, "example.ts");
  } catch (error) {
    assert.fail(error.stdout);
  }
});
