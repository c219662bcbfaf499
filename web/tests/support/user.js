// Somebody at the board, who sees and does only what a person could.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import axe from "axe-core";
import { chromium, firefox } from "playwright-core";
import { app } from "./hosts.js";
import { LANGUAGES } from "./languages.js";

export const DESKTOP = { width: 1280, height: 800 };
export const UPRIGHT = { width: 360, height: 640 };
export const TABLET = { width: 768, height: 1024 };
export const SIDEWAYS = { width: 640, height: 360 };
const PATIENCE = Number(process.env.PATIENCE ?? 60_000);
/** Milliseconds. `LAG=100 npm test` fails the tests that pass only because the core is quick. */
const LAG = Number(process.env.LAG ?? 0);

function onPath(name) {
  return execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
}

/** CHROMIUM and FIREFOX name the programs, if they are not on the PATH under Debian's names. */
export const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium") }),
  // Playwright is pinned: from 1.65 it sends a command that Firefox ESR 153 doesn't know.
  firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr"),
    }),
};

/** Runs in the page. In Firefox, Playwright's `pageerror` includes the refusals that it handled. */
function logFaults() {
  const log = (event) => {
    const cause = event.reason ?? event.error ?? event.message;
    setTimeout(() => event.defaultPrevented || console.log(`fault: ${cause} ${cause?.stack}`));
  };
  for (const type of ["error", "unhandledrejection"]) addEventListener(type, log);
}

/** Runs in the page: no notice fades and no download gives up, however slow the machine is. */
function dropLongTimers() {
  const { setTimeout } = window;
  window.setTimeout = (run, wait, ...rest) => (wait >= 5000 ? 0 : setTimeout(run, wait, ...rest));
}

/** Runs in the page: each request reaches the core late, and the book and the tables later still. */
function lag(milliseconds) {
  const { fetch, setTimeout } = window;
  const { postMessage } = Worker.prototype;
  const wait = () => new Promise((resume) => setTimeout(resume, milliseconds));
  window.fetch = async (...words) => {
    for (let turns = /\.(book|tb)$/.test(words[0]) ? 5 : 1; turns > 0; turns--) await wait();
    return fetch(...words);
  };
  Worker.prototype.postMessage = function (...words) {
    wait().then(() => postMessage.apply(this, words));
  };
}

/** Playwright ignores the case of a string, and so finds "All proven" in "Not all proven yet". */
function withItsCase(text) {
  if (text instanceof RegExp) return text;
  return new RegExp(text.replace(/[^\w\s]/g, "\\$&").replace(/\s+/g, "\\s+"));
}

export class User {
  faults = [];

  /** Nothing is animated and reviews are quick, unless `settings` say otherwise. `script` runs first. */
  static async arrive(browser, address, { settings, script, ...options } = {}) {
    const user = Object.assign(new User(), { language: LANGUAGES[options.locale?.slice(0, 2)] });
    user.context = await browser.newContext({
      viewport: DESKTOP,
      serviceWorkers: "block",
      ...options,
    });
    user.context.setDefaultTimeout(PATIENCE);
    await user.context.addInitScript(
      (value) => {
        if (!location.protocol.startsWith("http")) return;
        localStorage["bonduc:settings"] ??= JSON.stringify({ version: 1, value });
      },
      { pace: 0, effort: 8, hasSound: false, ...settings },
    );
    if (process.env.FROM_DISK && !/club|^file/.test(address)) {
      await user.context.route(/(\.js|\.json|\.css|\d\/(#.*)?)$/, (route) => {
        const name = new URL(route.request().url()).pathname.slice(1) || "index.html";
        return route.fulfill({ path: path.join(app, name) });
      });
    }
    await user.context.addInitScript(logFaults);
    await user.context.addInitScript(dropLongTimers);
    if (LAG) await user.context.addInitScript(lag, LAG);
    if (script) await user.context.addInitScript(script);
    return user.#open(address);
  }

  /** The same person in a second tab. */
  openTab(route = "") {
    const { context, faults } = this;
    return Object.assign(new User(), { context, faults }).#open(
      new URL(route, this.page.url()).href,
    );
  }

  async #open(address) {
    this.page = await this.context.newPage();
    this.page.on("console", (it) => it.text().startsWith("fault: ") && this.faults.push(it.text()));
    await this.page.goto(address);
    await this.pit("A").waitFor();
    return this;
  }

  async leave() {
    await this.context.close();
    assert.deepEqual(this.faults, []);
  }

  /** A message of the board as this user reads it. Any words may stand for a value that isn't given. */
  reads(message, values = {}) {
    const text = this.language?.app[message] ?? message.replace(/#\w+$/, "");
    const filled = text.replace(/\{(\w+)\}/g, (all, name) => values[name] ?? all);
    if (!filled.includes("{")) return filled;
    return new RegExp(filled.replace(/[.?()+]/g, "\\$&").replace(/\{.*?\}/g, ".*"));
  }

  pit(pit) {
    return this.page.locator(`.pit[aria-label^="${this.reads("Pit {pit}", { pit })},"]`);
  }

  card(name) {
    return this.page.locator(`[data-card="${name}"]`);
  }

  /** The one in the dialog, if that is open. */
  button(name) {
    const place = this.page.locator("dialog[open], body:not(:has(dialog[open]))");
    return place.getByRole("button", { name: this.reads(name), exact: true });
  }

  async press(...names) {
    for (const name of names) await this.button(name).click();
  }

  async type(...keys) {
    for (const key of keys) {
      await this.#takesInput();
      await this.page.keyboard.press(key);
    }
  }

  #takesInput() {
    return this.page.locator('.table:not([style*="pointer-events"])').waitFor();
  }

  /** Waits until a tap on a pit would sow it. */
  async isReady() {
    await this.#takesInput();
    await this.page.locator('.board[aria-busy="false"] .pit.playable').first().waitFor();
  }

  async newGame(...choices) {
    await this.press("New game#short");
    for (const choice of choices)
      await this.page.getByLabel(this.reads(choice), { exact: true }).check();
    await this.press("Start");
    await this.#takesInput();
  }

  async visit(section) {
    const link = this.page.getByRole("link", { name: this.reads(section) });
    await link.click();
    await link.and(this.page.locator("[aria-current]")).waitFor();
    await this.isOn(section.toLowerCase());
    await this.#takesInput();
  }

  isOn(screen) {
    return this.page.locator(`body[data-screen="${screen}"]`).waitFor();
  }

  async reload() {
    await this.page.reload();
    await this.pit("A").waitFor();
  }

  /** Waits until an element has some text, and says what it had if it never does. */
  async sees(text, selector = ".caption") {
    const place = typeof selector === "string" ? this.page.locator(selector) : selector;
    try {
      await place
        .filter({ hasText: withItsCase(text) })
        .first()
        .waitFor();
    } catch {
      assert.fail(`no ${text} in ${JSON.stringify(await place.allInnerTexts())}`);
    }
  }

  /** Plays moves for both sides. Not for a move that gets a reply, which takes its ring away. */
  async sow(letters) {
    for (const letter of letters) {
      await this.page.locator('.board[aria-busy="false"]').waitFor();
      await this.pit(letter).click();
      await this.hasSown(letter);
    }
  }

  hasSown(letter) {
    return this.pit(letter).and(this.page.locator(".origin")).waitFor();
  }

  /** Waits until the list of moves is this. */
  async lists(moves) {
    const deadline = Date.now() + PATIENCE;
    const listed = () => this.moves().catch(() => undefined);
    while ((await listed()) !== moves && Date.now() < deadline) await this.page.waitForTimeout(20);
    assert.equal(await listed(), moves);
  }

  /** All that the browser keeps, which no person sees. */
  stored() {
    return this.page.evaluate(() => ({ ...localStorage }));
  }

  /** The seeds that the board shows, as a position is written. */
  counts() {
    return this.page.$$eval(".hollow", (hollows) =>
      hollows.map((it) => /([\d.]+) seed/.exec(it.getAttribute("aria-label"))[1]).join("-"),
    );
  }

  /** The list of moves, with variations in brackets. */
  moves() {
    return this.page.$eval(".moves", (list) => {
      const text = (it) =>
        it.matches(".variation") ? `(${all(it)})` : it.matches("b") ? it.textContent : all(it);
      const all = (parent) => [...parent.children].map(text).join("");
      return all(list);
    });
  }

  /** Pastes on the page itself. */
  paste(text) {
    return this.#give("paste", "clipboardData", { text });
  }

  drop(bytes) {
    return this.#give("drop", "dataTransfer", { bytes: [...bytes] });
  }

  #give(type, field, content) {
    const give = ([type, field, { text, bytes }]) => {
      const data = new DataTransfer();
      if (bytes) data.items.add(new File([new Uint8Array(bytes)], "games"));
      else data.setData("text/plain", text);
      const event = Object.assign(new Event(type, { bubbles: true }), { [field]: data });
      document.body.dispatchEvent(event);
    };
    return this.page.evaluate(give, [type, field, content]);
  }

  /** Notes what axe-core finds on the screen, what doesn't fit, and targets under 44 pixels. */
  async audit(name) {
    if (!(await this.page.evaluate(() => "axe" in window))) await this.page.evaluate(axe.source);
    const found = await this.page.evaluate(async () => {
      const { violations } = await window.axe.run({ resultTypes: ["violations"] });
      const faults = violations.flatMap(({ id, nodes }) =>
        nodes.map(({ html, failureSummary }) => `${id}: ${html} ${failureSummary}`),
      );
      const targets = "button, a, select, input, textarea, [role=slider]";
      for (const target of document.querySelectorAll(targets)) {
        const { width, height } = target.getBoundingClientRect();
        if (width && Math.min(width, height) < 43.5) faults.push(`small: ${target.outerHTML}`);
      }
      for (const part of document.querySelectorAll(".board, .seat, .controls button, .side")) {
        const { left, top, right, bottom } = part.getBoundingClientRect();
        const isInView = left >= 0 && top >= 0 && right <= innerWidth && bottom <= innerHeight;
        if (!isInView) faults.push(`out of view: ${part.className}`);
      }
      for (const part of document.querySelectorAll("nav a, .button, .tabs button, .badge, .body")) {
        if (part.scrollWidth > part.clientWidth + 1) faults.push(`too wide: ${part.textContent}`);
      }
      const caption = document.querySelector(".caption");
      if (caption.scrollHeight > caption.clientHeight + 1)
        faults.push(`cut: ${caption.textContent}`);
      return faults;
    });
    this.faults.push(...found.map((fault) => `${name}: ${fault}`));
  }

  async download(name) {
    const [file] = await Promise.all([this.page.waitForEvent("download"), this.press(name)]);
    return fs.readFileSync(await file.path(), "utf8");
  }
}
