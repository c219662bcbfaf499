// Builds the static site: node web/tools/build-site.js [FOLDER]
// It needs Rust's wasm32-unknown-unknown target, and wasm-bindgen at the version in Cargo.lock.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";

const root = path.resolve(import.meta.dirname, "../..");
const site = path.resolve(process.argv[2] ?? path.join(root, "target/site"));
const engine = path.join(site, "engine");
/** The tables up to this many seeds are in the module itself. */
const LIGHT_SEEDS = 8;

function run(/** @type {string} */ program, /** @type {string[]} */ ...words) {
  return execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: [0, "pipe", 2] });
}

/** @type {(file: string, old: string, text: string) => void} */
function fillIn(file, old, text) {
  const template = fs.readFileSync(path.join(site, file), "utf8");
  if (!template.includes(old)) throw new Error(`${file} no longer has ${old}`);
  fs.writeFileSync(path.join(site, file), template.replace(old, text));
}

if (fs.existsSync(site) && fs.readdirSync(site).length > 0) {
  if (!fs.existsSync(path.join(engine, "bonduc.js"))) {
    console.error(`error: ${site} holds something other than this site`);
    process.exit(1);
  }
  for (const name of ["engine", ...fs.readdirSync(path.join(root, "web/app"))]) {
    fs.rmSync(path.join(site, name), { recursive: true, force: true });
  }
}

const TARGET = "wasm32-unknown-unknown";
run("cargo", "build", "--release", "--package=bonduc-wasm", "--target", TARGET);
const { target_directory } = JSON.parse(
  run("cargo", "metadata", "--format-version=1", "--no-deps"),
);
const module = path.join(target_directory, TARGET, "release/bonduc_wasm.wasm");
const flags = ["--target=web", "--out-name=bonduc", "--no-typescript", "--remove-name-section"];
run("wasm-bindgen", ...flags, "--out-dir", engine, module);

const app = path.join(root, "web/app");
const isServed = (/** @type {string} */ file) => file !== path.join(app, "page");
fs.cpSync(app, site, { recursive: true, filter: isServed });
const isLarge = (/** @type {string} */ name) =>
  Number(/^abapa-(\d+)/.exec(name)?.[1]) > LIGHT_SEEDS;
const tables = fs.readdirSync(path.join(root, "assets/tables")).filter(isLarge).sort();
const extras = ["books/bonduc.book", ...tables.map((name) => `assets/tables/${name}`)];
for (const file of extras)
  fs.copyFileSync(path.join(root, file), path.join(engine, path.basename(file)));
const names = extras.map((file) => path.basename(file)).join(" ");
fillIn("index.html", 'name="engine-extras" content=""', `name="engine-extras" content="${names}"`);

const own = new Set(["engine", ...fs.readdirSync(app)]);
const files = fs
  .readdirSync(site, { recursive: true, encoding: "utf8" })
  .filter((file) => own.has(file.split(path.sep)[0]) && fs.statSync(path.join(site, file)).isFile())
  .map((file) => file.replaceAll(path.sep, "/"))
  .sort();

// Without these the browser would learn of the modules one level of imports at a time.
const isModule = (/** @type {string} */ file) => /^(?!engine).*\/.*(?<!worker)\.js$/.test(file);
const hints = files.filter(isModule).map((file) => `<link rel="modulepreload" href="${file}">`);
hints.unshift('<link rel="preload" href="engine/bonduc_bg.wasm" as="fetch" crossorigin>');
fillIn("index.html", "</head>", `${hints.join("\n")}\n</head>`);

const hash = createHash("sha256");
for (const file of files) hash.update(file).update(fs.readFileSync(path.join(site, file)));
fillIn("service-worker.js", '"unbuilt"', `"${hash.digest("hex").slice(0, 16)}"`);
fillIn("service-worker.js", "FILES = []", `FILES = ${JSON.stringify(files)}`);

console.log(site);
