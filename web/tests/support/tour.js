// A walk through every screen and dialog, in any language.

import { DRAWN } from "./games.js";

const GAME = `[South "Ama Mensah"]\n[North "Kofi Boateng"]\n${DRAWN}`;
const EARLIER = `[South "Esi"]\n[North "Ama Mensah"]\n[Date "2026.03.01"]\n${DRAWN.slice(0, 16)} 1-0`;

/** Calls `stop` with the name of each, while it shows. */
export async function tour(user, stop) {
  const { page } = user;
  const sees = (message, place) => user.sees(user.reads(message), place);
  const hasTabs = async () => (await page.locator(".tabs").count()) > 0;
  const tab = async (name) => {
    if (await hasTabs())
      await page.locator(".tabs").getByText(user.reads(name), { exact: true }).click();
  };
  const tabs = async (screen, ...names) => {
    for (const name of (await hasTabs()) ? names : []) {
      await tab(name);
      await stop(`${screen}-${name.toLowerCase().replace(" ", "-")}`);
    }
  };
  const dialog = async (opener, name) => {
    await user.press(opener);
    await page.locator("dialog[open]").waitFor();
    await stop(name);
    await user.press("Close");
  };

  await user.pit("F").click();
  await sees("Your move.");
  await sees("{who} played {move}.");
  await user.press("Hint");
  await page.locator(".hinted").waitFor();
  await stop("play");
  await dialog("New game#short", "new-game");
  await user.press("Resign", "Resign");
  await page.locator(".ending").waitFor();
  await stop("result");
  await user.newGame("A friend here", "Best of five", "15+5");
  await user.press(
    "Resign",
    user.reads("{who} resigns", { who: user.reads("Player {number}", { number: 2 }) }),
  );
  await user.press("Next game");
  await user.sow("F");
  await stop("match");
  await user.press("Pause");
  await dialog("Settings", "settings");

  await user.visit("Review");
  await user.paste(GAME);
  await user.sees("Ama Mensah", ".seat");
  await page.locator('[data-card="Verdict"]').waitFor();
  await user.type("m", "m", "m");
  await stop("review");
  await dialog("This game", "menu");
  await user.press("Better line");
  await sees("Variation from {move}.");
  await stop("variation");
  await user.press("Back to the game");
  await tabs("review", "Moves", "Graph", "Summary");
  await user.press(user.reads("Retry {side}'s mistakes", { side: user.reads("South") }));
  await sees("{move} was played here. Find a better move for {side}.");
  await stop("retry");

  await user.paste(`${GAME} *\n\n${EARLIER}`);
  await user.button("Add all to my games").waitFor();
  await stop("choose");
  await user.press("Add all to my games", "Dismiss");
  await user.isOn("player");
  await page.getByRole("combobox").selectOption("Ama Mensah");
  await user.sees("Ama Mensah", ".seat");
  await user.press("Review {n} {n|game|games}");
  await user.button("Puzzles from missed moves").waitFor();
  await stop("player");
  await tabs("player", "Games", "Weak spots", "Worst moves");
  await dialog("Open games", "open");

  await user.visit("Analyse");
  await page.locator(".badge").first().waitFor();
  await stop("analyse");
  await dialog("What the values mean", "key");
  await tab("Moves");
  await dialog("Comment#verb", "comment");
  await tab("Game");
  await dialog("Share", "share");
  await user.press("Set up a position");
  await user.isOn("setup");
  await stop("setup");

  await user.visit("Train");
  await stop("train");
  await tabs("train", "Choose");
  await dialog("Hand over", "hand-over");
  await user.visit("Learn");
  await stop("learn");
}
