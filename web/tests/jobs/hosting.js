import assert from "node:assert/strict";
import fs from "node:fs";
import { isExtra, startNative, startSite } from "../support/hosts.js";

/** As the first one that was released: it keeps the page just as the host gave it. */
const FIRST_SERVICE_WORKER = `
  const cacheName = "bonduc " + registration.scope + " first";
  oninstall = (event) => event.waitUntil(caches.open(cacheName).then((it) => it.add("index.html")));
  onactivate = (event) => event.waitUntil(clients.claim());
  onfetch = (event) => {
    const file = event.request.url.replace(/[?#].*/, "").replace(/[/]$/, "/index.html");
    event.respondWith(caches.match(file, { cacheName }).then((it) => it ?? fetch(event.request)));
  };`;

/** As Cloudflare Pages does. */
function redirectIndex(name, response) {
  return name === "index.html" && response.writeHead(308, { location: "./" }).end();
}

export function tests(test) {
  test(
    "opens the game it is given, says when the program stops, and goes on after",
    async (arrive) => {
      let host = await startNative(["FfB", "--port", "0"]);
      try {
        const user = await arrive(host.address);
        await user.type("End");
        await user.sow("c");
        await host.stop();
        await user.sees("Bonduc has stopped", ".banner");
        await user.type("ArrowLeft");
        assert.equal(await user.moves(), "FfBc");
        host = await startNative(["--port", new URL(host.address).port]);
        await user.sow("d");
        await user.reload();
        assert.equal(await user.moves(), "FfBc(d)");
      } finally {
        await host.stop();
      }
    },
    ["native"],
  );

  /** Each of these has a host of its own, which it can break. */
  const testSite = (title, run, only = ["chromium"]) => {
    const hosted = async (arrive) => {
      const host = await startSite();
      await run(() => arrive(host.address, { serviceWorkers: "allow" }), host).finally(host.stop);
    };
    test(title, hosted, ["site", ...only]);
  };

  testSite(
    "is playable on 2.6 MB, before the book and the larger tables come",
    async (arrive, host) => {
      host.intercept = isExtra;
      const user = await arrive();
      await user.pit("F").click();
      await user.sees(/Bonduc played/);
      const bytes = host.bytesSent();
      assert.ok(bytes > 1e6 && bytes <= 2.6e6, `${bytes} bytes`);
    },
  );

  testSite(
    "says when it works offline, and does, on a host that redirects index.html",
    async (arrive, host) => {
      host.intercept = redirectIndex;
      const user = await arrive();
      await user.sees("Ready to use offline", ".download p");
      if (user.context.browser().browserType().name() === "chromium") {
        const tools = await user.context.newCDPSession(user.page);
        const { installabilityErrors } = await tools.send("Page.getInstallabilityErrors");
        const errors = installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito");
        assert.deepEqual(errors, []);
      }
      host.stop();
      await user.reload();
      await user.visit("Analyse");
      await user.sees("From the book", user.card("Lines"));
      await user.press("Settings");
      await user.sees("exact endgames up to 13 seeds", "dialog");
    },
    [],
  );

  testSite(
    "lets a visitor back in whom the first service worker shut out",
    async (arrive, host) => {
      host.intercept = (name, response) =>
        name === "service-worker.js"
          ? response.writeHead(200, { "content-type": "text/javascript" }).end(FIRST_SERVICE_WORKER)
          : redirectIndex(name, response);
      const user = await arrive();
      await user.sees("Ready to use offline", ".download p");
      const visit = () => user.page.goto(host.address).then(Boolean, () => false);
      assert.equal(await visit(), false);

      // A failed visit still makes the browser look for a new service worker, a little later.
      host.intercept = redirectIndex;
      for (let visits = 0; !(await visit()); visits++) {
        assert.ok(visits < 30, "it is still shut out");
        await user.page.waitForTimeout(2000);
      }
      await user.pit("A").waitFor();
    },
  );

  testSite("shows a download's progress, and tries each failed one again", async (arrive, host) => {
    host.intercept = isExtra;
    const user = await arrive();
    const fail = (part) => (name, response) => name.endsWith(part) && response.writeHead(503).end();

    host.intercept = fail("play.js");
    await user.page.reload();
    await user.sees("The board could not be downloaded", "#loading");

    let hangUp;
    host.intercept = (name, response, file) => {
      if (!name.endsWith(".wasm")) return false;
      const bytes = fs.readFileSync(file);
      response.write(bytes.subarray(0, bytes.length / 2));
      return (hangUp = () => response.destroy());
    };
    await user.press("Try again");
    await user.page.locator("#loading progress[value^='0.5'], [value^='0.499']").waitFor();
    hangUp();
    await user.sees("could not be downloaded: the connection failed", "#loading");

    host.intercept = fail("abapa-11.tb");
    await user.press("Try again");
    await user.sees("the server answered 503. The engine goes on without", ".download p");
    await user.pit("F").click();
    await user.sees("Bonduc played");

    host.intercept = fail("puzzles.jsonl");
    await user.visit("Train");
    await user.sees("The puzzles could not be downloaded");

    host.intercept = fail("icon-512.png");
    await user.page.locator(".controls").getByText("Try again").click();
    await user.sees("Only one move");
    await user.press("Try again");
    await user.sees("could not be kept for use offline", ".download p");
    host.intercept = () => false;
    await user.press("Try again");
    await user.sees("Ready to use offline", ".download p");
    await user.press("Settings");
    await user.sees("exact endgames up to 13 seeds", "dialog");
  });

  testSite("says so if the browser never starts its service worker", async (arrive, host) => {
    host.intercept = isExtra;
    const user = await arrive();
    await user.page.clock.install();
    await user.page.addInitScript(() => {
      navigator.serviceWorker.register = () => new Promise(() => (window.isRegistering = true));
    });
    host.intercept = () => false;
    await user.page.reload();
    await user.page.waitForFunction(() => window.isRegistering);
    await user.page.clock.fastForward("01:00");
    await user.sees("could not be kept for use offline", ".download p");
  });

  testSite("says so if the browser is too old, or can't run the engine", async (arrive, host) => {
    host.intercept = isExtra;
    const user = await arrive();
    for (const [lack, words] of [
      ["WebAssembly.compile = async () => { throw new WebAssembly.CompileError() }", "Safari 16.4"],
      ["delete window.WebAssembly", "needs WebAssembly, which is switched off"],
      ["CSS.supports = () => false", "This browser is too old"],
    ]) {
      await user.page.addInitScript(lack);
      await user.page.reload();
      await user.sees(words, "#loading");
    }
  });
}
