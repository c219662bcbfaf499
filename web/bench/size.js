// What the site sends before it can be played, and in all.

import { isExtra, startSite } from "../tests/support/hosts.js";
import { User } from "../tests/support/user.js";

async function megabytesUntil(browser, intercept, finish) {
  const host = Object.assign(await startSite(), { intercept });
  const user = await User.arrive(browser, host.address, { serviceWorkers: "allow" });
  await finish(user);
  await user.leave();
  host.stop();
  return (host.bytesSent() / 1e6).toFixed(2);
}

export async function size(browser) {
  const first = await megabytesUntil(browser, isExtra, async (user) => {
    await user.pit("F").click();
    await user.sees("Bonduc played");
  });
  const isKept = (user) => user.page.waitForFunction(() => navigator.serviceWorker.controller);
  const all = await megabytesUntil(browser, () => false, isKept);
  console.log(`with gzip: ${first} MB to the engine's first reply, ${all} MB to work offline`);
}
