// Writes the npm package: node bindings/wasm/build.js FOLDER
// It needs Rust's wasm32-unknown-unknown target, and wasm-bindgen at the version in Cargo.lock.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";

const here = import.meta.dirname;
const root = path.resolve(here, "../..");
const TARGET = "wasm32-unknown-unknown";
const PROFILE = "wasm";
/** The tables up to this many seeds are in the module itself. */
const LIGHT_SEEDS = 8;
/** Only the type checker needs these. */
const UNSHIPPED = ["bindings.d.ts", "files.d.ts"];

const words = process.argv.slice(2);
if (words.length !== 1 || words[0].startsWith("-"))
  fail("expected the folder to write, and no more");
const folder = path.resolve(words[0]);
if (!mayWriteTo(folder)) fail(`${folder} holds something other than this package`);

// The folder is touched only once all has been built.
const draft = fs.mkdtempSync(path.join(os.tmpdir(), "bonduc-package-"));
process.on("exit", () => fs.rmSync(draft, { recursive: true, force: true }));
const metadata = JSON.parse(run("cargo", "metadata", "--format-version=1", "--no-deps"));
copySources();
buildModule();
copyBookAndTables();
writeManifest();
fs.cpSync(draft, folder, { recursive: true });
console.log(folder);

function mayWriteTo(/** @type {string} */ folder) {
  if (!fs.existsSync(folder)) return true;
  const names = fs.statSync(folder).isDirectory() ? fs.readdirSync(folder) : undefined;
  return names?.length === 0 || (names?.includes("bonduc.wasm") && names.includes("thread.js"));
}

function copySources() {
  const filter = (/** @type {string} */ file) => !UNSHIPPED.includes(path.basename(file));
  fs.cpSync(path.join(here, "js"), draft, { recursive: true, filter });
  fs.copyFileSync(path.join(root, "LICENSE"), path.join(draft, "LICENSE"));
  fs.copyFileSync(path.join(here, "README.md"), path.join(draft, "README.md"));
}

function buildModule() {
  run(
    "cargo",
    "build",
    "--locked",
    "--package=bonduc-wasm",
    "--profile",
    PROFILE,
    "--target",
    TARGET,
  );
  const module = path.join(metadata.target_directory, TARGET, PROFILE, "bonduc_wasm.wasm");
  const form = ["--target=no-modules", "--no-typescript", "--remove-name-section"];
  run("wasm-bindgen", ...form, "--out-name=bindings", "--out-dir", draft, module);
  fs.renameSync(path.join(draft, "bindings_bg.wasm"), path.join(draft, "bonduc.wasm"));

  // Its comments are for an editor, and every visitor of a page would download them.
  const bindings = read("bindings.js").replace(/^ *\/\*\*[^]*?\*\/\n/gm, "");
  write("worker.js", `${bindings}\n${read("worker.js")}`);
  write("bindings.js", `${bindings}\nexport { wasm_bindgen as wasm };\n`);
}

function copyBookAndTables() {
  const isLarge = (/** @type {string} */ name) =>
    Number(/^abapa-(\d+)/.exec(name)?.[1]) > LIGHT_SEEDS;
  const tables = fs.readdirSync(path.join(root, "assets/tables")).filter(isLarge).sort();
  for (const file of ["books/bonduc.book", ...tables.map((name) => `assets/tables/${name}`)]) {
    fs.copyFileSync(path.join(root, file), path.join(draft, path.basename(file)));
  }
  const url = (/** @type {string} */ name) => `new URL("./${name}", import.meta.url)`;
  const lines = [
    `export const MODULE = ${url("bonduc.wasm")};`,
    `export const BOOK = ${url("bonduc.book")};`,
    `export const TABLES = [\n${tables.map((name) => `  ${url(name)},\n`).join("")}];\n`,
  ];
  write("files.js", lines.join("\n"));
}

function writeManifest() {
  const { name, ...rest } = JSON.parse(fs.readFileSync(path.join(here, "package.json"), "utf8"));
  const { version } = metadata.packages.find((/** @type {any} */ it) => it.name === name);
  // The list leaves out whatever an older build has left in the folder.
  const manifest = { name, version, ...rest, files: fs.readdirSync(draft).sort() };
  write("package.json", `${JSON.stringify(manifest, null, 2)}\n`);
}

function read(/** @type {string} */ name) {
  return fs.readFileSync(path.join(draft, name), "utf8");
}

function write(/** @type {string} */ name, /** @type {string} */ text) {
  fs.writeFileSync(path.join(draft, name), text);
}

function run(/** @type {string} */ program, /** @type {string[]} */ ...words) {
  try {
    return execFileSync(program, words, { cwd: root, encoding: "utf8", stdio: [0, "pipe", 2] });
  } catch (error) {
    const isMissing = /** @type {NodeJS.ErrnoException} */ (error).code === "ENOENT";
    fail(
      `${program} ${isMissing ? "is not installed" : "failed"}; docs/javascript.md lists the tools`,
    );
  }
}

/** @returns {never} */
function fail(/** @type {string} */ words) {
  console.error(`error: ${words}`);
  process.exit(1);
}
