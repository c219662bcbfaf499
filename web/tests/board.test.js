// Every job, on both builds in Chromium and on the site in Firefox. To spare time, only the site in
// Chromium gets all of a job's tests, unless THOROUGH is set. To run a few:
// node --test --test-name-pattern='chromium site .*lesson' tests/board.test.js

import { after, describe, it } from "node:test";
import * as analyse from "./jobs/analyse.js";
import * as chance from "./jobs/chance.js";
import * as clock from "./jobs/clock.js";
import * as coach from "./jobs/coach.js";
import * as hosting from "./jobs/hosting.js";
import * as keep from "./jobs/keep.js";
import * as language from "./jobs/language.js";
import * as learn from "./jobs/learn.js";
import * as looks from "./jobs/looks.js";
import * as page from "./jobs/page.js";
import * as play from "./jobs/play.js";
import * as review from "./jobs/review.js";
import * as train from "./jobs/train.js";
import { startNative, startSite } from "./support/hosts.js";
import { BROWSERS, User } from "./support/user.js";

const JOBS = [
  play,
  clock,
  analyse,
  review,
  coach,
  train,
  learn,
  language,
  keep,
  chance,
  page,
  hosting,
  looks,
];
const HOSTS = { native: startNative, site: startSite };

for (const [browserName, launch] of Object.entries(BROWSERS)) {
  describe(browserName, () => {
    let browser;
    const hosts = {};
    after(async () => {
      await browser?.close();
      for (const host of Object.values(hosts)) await host.stop();
    });

    for (const [build, start] of Object.entries(HOSTS)) {
      const getsAll = process.env.THOROUGH || (browserName === "chromium" && build === "site");
      let testsOfJob = 0;
      /** `only` lists the browser or the build that a test is for, if it is not for all. */
      const test = (title, run, only = []) => {
        if (!only.every((name) => name === build || name === browserName)) return;
        // Firefox is slow to drive, and the builds differ only in how they reach the engine.
        if (browserName === "firefox" && build === "native" && !only.includes(build)) return;
        if (testsOfJob++ > 0 && only.length === 0 && !getsAll) return;
        it(`${browserName} ${build} ${title}`, async () => {
          browser ??= await launch();
          hosts[build] ??= await start();
          const users = [];
          const arrive = async (route = "", options = {}) => {
            users.push(
              await User.arrive(browser, new URL(route, hosts[build].address).href, options),
            );
            return users.at(-1);
          };
          try {
            await run(arrive);
          } finally {
            await Promise.all(users.map((user) => user.leave()));
          }
        });
      };
      for (const job of JOBS) {
        testsOfJob = 0;
        job.tests(test);
      }
    }
  });
}
