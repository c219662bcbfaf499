import { DRAWN } from "../support/games.js";
import { tour } from "../support/tour.js";
import { DESKTOP, SIDEWAYS, TABLET, UPRIGHT } from "../support/user.js";
import { pageOf } from "./page.js";

export function tests(test) {
  for (const [viewport, theme, locale, only] of [
    [DESKTOP, "light", "en", ["chromium", "native"]],
    [UPRIGHT, "dark", "fr", ["chromium", "site"]],
    [SIDEWAYS, "light", "es", ["chromium", "site"]],
    [TABLET, "dark", "pt", ["chromium", "native"]],
    [UPRIGHT, "light", "en", ["firefox", "site"]],
  ]) {
    const title = `passes the audit on every screen at ${viewport.width}×${viewport.height}, ${theme}, ${locale}`;
    test(
      title,
      async (arrive) => {
        const user = await arrive("", { viewport, locale, settings: { theme } });
        await tour(user, (name) => user.audit(name));
        await (await arrive(pageOf(DRAWN, "300"), { viewport, locale })).audit("page");
      },
      only,
    );
  }
}
