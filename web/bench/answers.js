// How soon a click is answered, and how soon values follow, while the engine thinks.

import { LONG_GAME } from "../tests/support/games.js";
import { User } from "../tests/support/user.js";

const PLIES = 30;
/** Long enough for the sowing to end, and for the engine to be in its longest slices. */
const THOUGHT_MILLISECONDS = 1200;

/** Runs in the page: the times from the next click to the ends of the frames that answer it. */
function timeNextClick(letter) {
  const painted = (isShown) =>
    new Promise((resolve) => {
      const check = () => {
        if (isShown()) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(check);
      };
      requestAnimationFrame(check);
    });
  const hasMoved = () => document.querySelector(`.pit.origin[aria-label^="Pit ${letter},"]`);
  const hasValues = () => hasMoved() && document.querySelector(".badge");
  window.times = new Promise((resolve) => {
    const time = async ({ timeStamp }) => {
      const ends = await Promise.all([painted(hasMoved), painted(hasValues)]);
      resolve(ends.map((end) => end - timeStamp));
    };
    addEventListener("click", time, { once: true, capture: true });
  });
}

function spread(times) {
  const at = (share) => times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1];
  const [median, most, worst] = [0.5, 0.95, 1].map((share) => at(share).toFixed(0));
  return `median ${median} ms, 95% within ${most} ms, worst ${worst} ms`;
}

export async function answers(browser, hosts) {
  for (const [build, host] of Object.entries(hosts)) {
    const settings = { pace: 70 };
    const user = await User.arrive(browser, `${host.address}#/analyse`, { settings });
    await user.sees("Book", user.card("Lines").locator(".figure"));
    const [clicks, values] = [[], []];
    for (const letter of LONG_GAME.slice(0, PLIES)) {
      await user.pit(letter).hover();
      await user.page.waitForTimeout(THOUGHT_MILLISECONDS);
      await user.page.evaluate(timeNextClick, letter);
      await user.page.mouse.down();
      await user.page.mouse.up();
      const [click, value] = await user.page.evaluate(() => window.times);
      clicks.push(click);
      values.push(value);
    }
    await user.leave();
    console.log(`${build}: the move shows: ${spread(clicks)}`);
    console.log(`${build}: first values show: ${spread(values)}`);
  }
}
