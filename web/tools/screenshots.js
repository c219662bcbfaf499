// Pictures of every screen, at each size and in both themes: node tools/screenshots.js FOLDER [WORD] [LANGUAGE]
// With WORD, only those sets whose name has it, such as "upright" or "desktop-dark".

import path from "node:path";
import { startNative } from "../tests/support/hosts.js";
import { tour } from "../tests/support/tour.js";
import { BROWSERS, DESKTOP, SIDEWAYS, TABLET, UPRIGHT, User } from "../tests/support/user.js";

const [folder = "screenshots", word = "", locale = "en"] = process.argv.slice(2);
const [browser, host] = [await BROWSERS.chromium(), await startNative()];
const sizes = { desktop: DESKTOP, upright: UPRIGHT, sideways: SIDEWAYS, tablet: TABLET };
for (const [size, viewport] of Object.entries(sizes)) {
  for (const theme of ["light", "dark"].filter((it) => `${size}-${it}`.includes(word))) {
    const deviceScaleFactor = viewport === DESKTOP ? 1 : 2;
    const options = { viewport, locale, deviceScaleFactor, settings: { theme } };
    const user = await User.arrive(browser, host.address, options);
    await tour(user, async (screen) => {
      await user.page.mouse.move(0, 0);
      await user.page.screenshot({
        animations: "disabled",
        path: path.join(folder, `${size}-${theme}-${screen}.png`),
      });
    });
    await user.leave();
  }
}
await browser.close();
await host.stop();
