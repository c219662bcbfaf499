import assert from "node:assert/strict";
import { startNative, startSite } from "../support/hosts.js";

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

  test(
    "is playable on 2.5 MB, before the book and the larger tables come",
    async (arrive) => {
      const host = await startSite();
      host.holdBack = (name) => /\.(book|tb)$/.test(name);
      try {
        const user = await arrive(host.address);
        await user.pit("F").click();
        await user.sees(/Bonduc played/);
        const bytes = host.bytesSent();
        assert.ok(bytes > 1e6 && bytes <= 2.5e6, `${bytes} bytes`);
      } finally {
        host.stop();
      }
    },
    ["site"],
  );

  test(
    "can be installed, and works offline after one visit",
    async (arrive) => {
      const host = await startSite();
      try {
        const user = await arrive(host.address);
        await user.page.waitForFunction(() => navigator.serviceWorker.controller);
        if (user.context.browser().browserType().name() === "chromium") {
          const tools = await user.context.newCDPSession(user.page);
          const { installabilityErrors } = await tools.send("Page.getInstallabilityErrors");
          assert.deepEqual(
            installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
            [],
          );
        }
        host.stop();
        await user.reload();
        await user.visit("Analyse");
        await user.sees("Book", user.card("Lines").locator(".figure"));
        await user.press("Settings");
        await user.sees("exact endgames up to 13 seeds", "dialog");
      } finally {
        host.stop();
      }
    },
    ["site"],
  );
}
