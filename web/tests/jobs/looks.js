import { DRAWN } from "../support/games.js";
import { tour } from "../support/tour.js";
import { DESKTOP, SIDEWAYS, UPRIGHT } from "../support/user.js";
import { pageOf } from "./page.js";

export function tests(test) {
  for (const [viewport, theme, only] of [
    [DESKTOP, "light", ["chromium", "native"]],
    [UPRIGHT, "dark", ["chromium", "site"]],
    [SIDEWAYS, "light", ["chromium", "site"]],
    [UPRIGHT, "light", ["firefox", "site"]],
  ]) {
    const title = `passes the audit on every screen at ${viewport.width}×${viewport.height}, ${theme}`;
    test(
      title,
      async (arrive) => {
        const user = await arrive("", { viewport, settings: { theme } });
        await tour(user, (name) => user.audit(name));
        await (await arrive(pageOf(DRAWN, "300"), { viewport })).audit("page");
      },
      only,
    );
  }
}
