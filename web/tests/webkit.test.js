// The site's main jobs in WebKit, the engine of Safari. Playwright can drive only its own build of
// that, so this speaks WebDriver to WebKitGTK's, on a display of Xvfb's.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { after, before, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pageOf } from "./jobs/page.js";
import { DRAWN, LONG_GAME, THROWN_WIN } from "./support/games.js";
import { scratch, startSite } from "./support/hosts.js";

const PATIENCE = Number(process.env.PATIENCE ?? 60_000);
/** WebDriver's code for that key. */
const END = "\ue010";
const programs = [];
let host, session;

before(async () => {
  host = await startSite();
  const display = start("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24"]);
  const [number] = await once(display.stdout, "data");
  const port = await freePort();
  const env = { ...process.env, DISPLAY: `:${Number(number)}`, HOME: scratch };
  // There is no GPU, and without one this way of drawing is much the faster.
  start("WebKitWebDriver", [`--port=${port}`], { ...env, WEBKIT_DISABLE_COMPOSITING_MODE: "1" });
  const driver = `http://127.0.0.1:${port}`;
  await until(() => send("GET", `${driver}/status`));
  const { sessionId } = await send("POST", `${driver}/session`, { capabilities: {} });
  session = `${driver}/session/${sessionId}`;
  await command("window/rect", { width: 1280, height: 880 });
  await open(`${host.address}icon.svg`);
  const settings = JSON.stringify({ version: 1, value: { pace: 0, effort: 8 } });
  await run("localStorage['bonduc:settings'] = arguments[0]", settings);
});

after(async () => {
  if (session) await send("DELETE", session);
  for (const program of programs) program.kill();
  host?.stop();
});

it("webkit plays, and keeps the game", async () => {
  await open(host.address);
  // A reload while the service worker registers would leave WebKit without one.
  await until(async () => assert.ok(await run("return !!navigator.serviceWorker.controller")));
  await sow("F");
  await sees("Bonduc played");
  await command("refresh");
  await sees("Bonduc played");
});

it("webkit analyses from the book, and takes a pasted game", async () => {
  await open(`${host.address}#/analyse?position=4-4-4-4-4-4-4-4-4-4-4-4-0-0-S`);
  await sees("From the book", ".card");
  await paste(DRAWN);
  await sees("26.", ".moves");
  await type(END);
  await sees("A draw, 24–24");
});

it("webkit reviews a game, and retries its mistake", async () => {
  await open(`${host.address}#/review`);
  await click("//a[@aria-current and .='Review']");
  await paste(`[South "Ama"]\n[FEN "${THROWN_WIN}"]\nE`);
  // The game of the last test has mistakes to retry too.
  await sees("Ama", ".seat");
  await click(`//button[@aria-label="Retry South's mistakes"]`);
  await sees("was played here");
  await sow("F");
  await sees("Well found");
});

it("webkit sets a puzzle and a lesson", async () => {
  await click("//a[.='Train']");
  await sees("Only one move wins");
  await sow("F");
  await sees("1 of 540 puzzles solved", ".card");
  await click("//a[.='Learn']");
  await sees("1. The goal", "h3");
  await sow("F");
  await sees("Two more make 25");
});

it("webkit works offline", async () => {
  host.stop();
  await command("refresh");
  await sees("1. The goal", "h3");
});

it("webkit steps fast through the page of a review", async () => {
  await open(pageOf(LONG_GAME, "300"));
  await sees("South", ".seat");
  // Keys from WebDriver would each wait for a frame.
  const step = `for (let ply = 0; ply < arguments[0]; ply++)
    await dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));`;
  await run(`return (async () => { ${step} })()`, LONG_GAME.length);
  await until(async () => assert.ok((await run("return location.hash")).endsWith(LONG_GAME)));
  assert.equal(await run("return document.querySelector('.notices').textContent"), "");
});

function open(url) {
  return command("url", { url });
}

function run(script, ...args) {
  return command("execute/sync", { script, args });
}

function sees(text, selector = ".caption") {
  const read = "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)";
  return until(async () => {
    const found = (await run(read, selector)).join("\n");
    assert.ok(found.includes(text), `no ${text} in ${found}`);
  });
}

function sow(letter) {
  return click(`//*[contains(@class, 'playable') and starts-with(@aria-label, 'Pit ${letter},')]`);
}

/** WebDriver refuses a click on what is covered or takes no input, so this waits for that too. */
function click(xpath) {
  return until(async () => {
    const [element] = Object.values(await command("element", { using: "xpath", value: xpath }));
    await command(`element/${element}/click`);
  });
}

function type(value) {
  const actions = ["keyDown", "keyUp"].map((type) => ({ type, value }));
  return command("actions", { actions: [{ type: "key", id: "keyboard", actions }] });
}

function paste(text) {
  const script = `const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", arguments[0]);
    document.body.dispatchEvent(Object.assign(new Event("paste", { bubbles: true }), { clipboardData }));`;
  return run(script, text);
}

async function until(attempt) {
  for (const deadline = Date.now() + PATIENCE; ; await sleep(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

function command(name, fields = {}) {
  return send("POST", `${session}/${name}`, fields);
}

async function send(method, url, fields) {
  const response = await fetch(url, { method, body: JSON.stringify(fields) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${url}: ${value.error}: ${value.message}`);
  return value;
}

function start(name, words, env = process.env) {
  programs.push(spawn(name, words, { env, stdio: ["ignore", "pipe", "ignore"] }));
  return programs.at(-1);
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
