import assert from "node:assert/strict";
import { DRAWN } from "../support/games.js";
import { pageOf } from "./page.js";

export function tests(test) {
  test("speaks the browser's language or the chosen one, even for the core", async (arrive) => {
    const user = await arrive("#/analyse", { locale: "fr-SN" });
    const fetched = () =>
      performance
        .getEntriesByType("resource")
        .flatMap(({ name }) => name.match(/\w+\.json$/) ?? []);
    assert.deepEqual(await user.page.evaluate(fetched), ["fr.json"]);
    assert.equal(await user.page.getAttribute("html", "lang"), "fr");
    await user.page.locator(".badge").first().waitFor();
    await user.page.getByLabel(/^Trou F, 4 graines, .*nulle prouvée/).waitFor();
    await user.pit("b").click();
    await user.sees("b est un trou de Nord, et c’est à Sud de jouer.");
    await user.paste("1. F f 2. F");
    await user.sees("coup illégal F (coup 3) : le trou est vide", ".notice");
    await user.sow("F");
    await user.page.getByLabel(/^Trou f, 4 graines, .*\d,\d, gain/).waitFor();

    await user.press("Settings");
    await user.page.getByLabel("Langue").selectOption("Português");
    await user.sees("Sul jogou F");
    const other = await user.page.context().newPage();
    await other.goto(user.page.url());
    await other.getByRole("link", { name: "Jogar" }).waitFor();
  });

  test(
    "page speaks the browser's language or the chosen one",
    async (arrive) => {
      const user = await arrive(pageOf(DRAWN, "300"), { locale: "es-ES" });
      await user.sees("La partida terminó 24-24 por falta de jugada legal.", user.card("Summary"));
      await user.type("End");
      await user.sees("se queda el resto. Tablas, 24–24.");
      await user.press("Language", "English");
      await user.sees("keeps the rest. A draw, 24–24.");
    },
    ["chromium", "native"],
  );
}
