// Builds the static site: node web/tools/build-site.js [--keep-engine] [FOLDER]
// Its engine is the npm package, which it builds into target/npm with bindings/wasm/build.js.
// With --keep-engine it needs no Rust, and renews only the app around the engine that is there.

import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";

const { values: flags, positionals } = parseArgs({
  options: { "keep-engine": { type: "boolean" } },
  allowPositionals: true,
});
const root = path.resolve(import.meta.dirname, "../..");
const app = path.join(root, "web/app");
const site = path.resolve(positionals[0] ?? path.join(root, "target/site"));
const engine = path.join(site, "engine");
const npm = path.join(root, "target/npm");
/** What the board takes of the npm package, before its book and its tables. */
const ENGINE_CODE = ["thread.js", "worker.js", "bonduc.wasm"];

const isEmpty = !fs.existsSync(site) || fs.readdirSync(site).length === 0;
if (!isEmpty && !fs.existsSync(path.join(engine, "worker.js"))) {
  fail(`${site} holds something other than this site`);
}
if (!flags["keep-engine"]) buildEngine();
if (!fs.existsSync(path.join(engine, "thread.js"))) fail(`${site} has no engine to keep`);
const engineFiles = [...ENGINE_CODE, ...bookAndTables(fs.readdirSync(engine))];
fs.copyFileSync(path.join(root, "assets/puzzles.jsonl"), path.join(engine, "puzzles.jsonl"));
copyApp();
const files = servedFiles();
fillInPage();
fillInServiceWorker();
console.log(site);

function buildEngine() {
  const build = path.join(root, "bindings/wasm/build.js");
  if (spawnSync(process.execPath, [build, npm], { stdio: [0, "ignore", 2] }).status !== 0) {
    process.exit(1);
  }
  const { files } = JSON.parse(fs.readFileSync(path.join(npm, "package.json"), "utf8"));
  fs.rmSync(engine, { recursive: true, force: true });
  for (const name of [...ENGINE_CODE, ...bookAndTables(files)]) {
    fs.cpSync(path.join(npm, name), path.join(engine, name));
  }
}

/** In the order in which the engine takes them. */
function bookAndTables(/** @type {string[]} */ names) {
  return [".book", ".tb"].flatMap((kind) => names.filter((name) => name.endsWith(kind)).sort());
}

function copyApp() {
  for (const name of fs.readdirSync(app)) {
    fs.rmSync(path.join(site, name), { recursive: true, force: true });
  }
  const isServed = (/** @type {string} */ file) => file !== path.join(app, "page");
  fs.cpSync(app, site, { recursive: true, filter: isServed });
  for (const name of fs.readdirSync(app, { recursive: true, encoding: "utf8" })) {
    const file = path.join(site, name);
    if (/\.(js|css)$/.test(name) && fs.existsSync(file)) {
      fs.writeFileSync(file, withoutComments(fs.readFileSync(file, "utf8")));
    }
  }
}

/** They and the indents are a quarter of the app's download. Each line keeps its number. */
function withoutComments(/** @type {string} */ code) {
  const comments = /\/\*[* ][^]*?\*\/|^ *\/\/.*/gm;
  return code.replace(comments, (it) => it.replace(/.+/g, "")).replace(/^ +/gm, "");
}

/** The folder may hold files of its owner's too, such as a CNAME. */
function servedFiles() {
  const own = new Set(["engine", ...fs.readdirSync(app)]);
  return fs
    .readdirSync(site, { recursive: true, encoding: "utf8" })
    .filter((file) => own.has(file.split(path.sep)[0]))
    .filter((file) => fs.statSync(path.join(site, file)).isFile())
    .map((file) => file.replaceAll(path.sep, "/"))
    .sort();
}

function fillInPage() {
  // A host that compresses a file doesn't tell its size, which the progress bar needs.
  const sizes = engineFiles.map((name) => `${name}:${fs.statSync(path.join(engine, name)).size}`);
  const meta = 'name="engine-files" content=';
  fillIn("index.html", `${meta}""`, `${meta}"${sizes.join(" ")}"`);

  // Without these the browser would learn of the modules one level of imports at a time.
  const isModule = (/** @type {string} */ file) =>
    /^(?!engine).*(?<!worker|guard|choice)\.js$/.test(file);
  const hints = files.filter(isModule).map((file) => `<link rel="modulepreload" href="${file}">`);
  fillIn("index.html", "</head>", `${hints.join("\n")}\n</head>`);
}

function fillInServiceWorker() {
  const hash = createHash("sha256");
  for (const file of files) hash.update(file).update(fs.readFileSync(path.join(site, file)));
  fillIn("service-worker.js", '"unbuilt"', `"${hash.digest("hex").slice(0, 16)}"`);
  fillIn("service-worker.js", "FILES = []", `FILES = ${JSON.stringify(files)}`);
}

/** @type {(file: string, old: string, text: string) => void} */
function fillIn(file, old, text) {
  const template = fs.readFileSync(path.join(site, file), "utf8");
  if (!template.includes(old)) fail(`${file} no longer has ${old}`);
  fs.writeFileSync(path.join(site, file), template.replace(old, text));
}

function fail(/** @type {string} */ words) {
  console.error(`error: ${words}`);
  process.exit(1);
}
