// Builds the static site: node web/tools/build-site.js [--keep-engine] [FOLDER]
// It needs Rust's wasm32-unknown-unknown target, and wasm-bindgen at the version in Cargo.lock.
// With --keep-engine it needs neither, and renews only the app around the engine that is there.

import { execFileSync } from "node:child_process";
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
const TARGET = "wasm32-unknown-unknown";
/** The tables up to this many seeds are in the module itself. */
const LIGHT_SEEDS = 8;

const isEmpty = !fs.existsSync(site) || fs.readdirSync(site).length === 0;
if (!fs.existsSync(path.join(engine, "bonduc.js"))) {
  if (!isEmpty) fail(`${site} holds something other than this site`);
  if (flags["keep-engine"]) fail(`${site} has no engine to keep`);
}
if (!flags["keep-engine"]) buildEngine();
const engineFiles = [writeWorker(), "bonduc_bg.wasm", ...copyBookAndTables()];
copyApp();
const files = servedFiles();
fillInPage();
fillInServiceWorker();
console.log(site);

function buildEngine() {
  run("cargo", "build", "--release", "--package=bonduc-wasm", "--target", TARGET);
  const metadata = JSON.parse(run("cargo", "metadata", "--format-version=1", "--no-deps"));
  const module = path.join(metadata.target_directory, TARGET, "release/bonduc_wasm.wasm");
  const form = ["--target=no-modules", "--no-typescript", "--remove-name-section"];
  fs.rmSync(engine, { recursive: true, force: true });
  run("wasm-bindgen", ...form, "--out-name=bonduc", "--out-dir", engine, module);
}

function writeWorker() {
  const parts = [path.join(engine, "bonduc.js"), path.join(app, "core/worker.js")];
  const code = parts.map((file) => fs.readFileSync(file, "utf8")).join("\n");
  fs.writeFileSync(path.join(engine, "worker.js"), code);
  return "worker.js";
}

/** Returns their names, in the order in which the engine takes them. */
function copyBookAndTables() {
  const isLarge = (/** @type {string} */ name) =>
    Number(/^abapa-(\d+)/.exec(name)?.[1]) > LIGHT_SEEDS;
  const tables = fs.readdirSync(path.join(root, "assets/tables")).filter(isLarge).sort();
  return ["books/bonduc.book", ...tables.map((name) => `assets/tables/${name}`)].map((file) => {
    fs.copyFileSync(path.join(root, file), path.join(engine, path.basename(file)));
    return path.basename(file);
  });
}

function copyApp() {
  for (const name of fs.readdirSync(app)) {
    fs.rmSync(path.join(site, name), { recursive: true, force: true });
  }
  const isServed = (/** @type {string} */ file) => file !== path.join(app, "page");
  fs.cpSync(app, site, { recursive: true, filter: isServed });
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
  const isModule = (/** @type {string} */ file) => /^(?!engine).*(?<!worker|guard)\.js$/.test(file);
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

function run(/** @type {string} */ program, /** @type {string[]} */ ...words) {
  return execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: [0, "pipe", 2] });
}

function fail(/** @type {string} */ words) {
  console.error(`error: ${words}`);
  process.exit(1);
}
