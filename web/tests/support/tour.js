// A walk through every screen and dialog.

import { DRAWN } from "./games.js";

/** Calls `stop` with the name of each, while it shows. */
export async function tour(user, stop) {
  const { page } = user;
  const tab = async (name) => {
    if (await page.locator(".tabs").count()) await page.locator(".tabs").getByText(name).click();
  };
  const dialog = async (opener, name) => {
    await user.press(opener);
    await page.locator("dialog[open]").waitFor();
    await stop(name);
    await user.press("Close");
  };

  await user.pit("F").click();
  await user.sees("Bonduc played");
  await stop("play");
  await dialog("New game", "new-game");
  await user.press("Resign", "Resign");
  await stop("result");
  await dialog("Settings", "settings");

  await user.visit("Review");
  await stop("open");
  await user.paste(`[South "Ama Mensah"]\n[North "Kofi Boateng"]\n${DRAWN}`);
  await user.sees("Ama Mensah", ".seat");
  await page.locator('[data-card="Verdict"]').waitFor();
  await user.type("m", "m", "m");
  await stop("review");
  await dialog("This game", "menu");
  await user.press("Better line");
  await user.sees("Variation from");
  await stop("variation");
  await user.press("Back to the game");
  for (const name of (await page.locator(".tabs").count()) ? ["Moves", "Graph", "Summary"] : []) {
    await tab(name);
    await stop(`review-${name.toLowerCase()}`);
  }
  await user.press("Retry South's mistakes");
  await user.sees("Find a better move");
  await stop("retry");

  await user.visit("Analyse");
  await page.locator(".badge").first().waitFor();
  await stop("analyse");
  await dialog("What the values mean", "key");
  await tab("Moves");
  await dialog("Comment", "comment");
  await tab("Game");
  await dialog("Share", "share");
  await user.press("Set up a position");
  await user.isOn("setup");
  await stop("setup");

  await user.visit("Train");
  await stop("train");
  await user.visit("Learn");
  await stop("learn");
}
