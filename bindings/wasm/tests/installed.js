// The package that .ci/wasm has built, packed and installed outside the checkout, as a user has it.

import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";

export const root = path.resolve(import.meta.dirname, "../../..");
export const project = fs.mkdtempSync(path.join(os.tmpdir(), "bonduc-user-"));
process.on("exit", () => fs.rmSync(project, { recursive: true, force: true }));
export const installed = path.join(project, "node_modules/bonduc");

/** Runs a program in the project, where the user's own tables play no part. */
export function run(program, ...words) {
  const env = { ...process.env, XDG_DATA_HOME: project };
  const options = { cwd: project, env, encoding: "utf8", stdio: "pipe", timeout: 300_000 };
  return execFileSync(program, words, options);
}

fs.writeFileSync(path.join(project, "package.json"), '{ "type": "module" }');
// --install-links packs the folder, where npm would only link to it.
const flags = ["--install-links", "--offline", "--no-audit", "--no-fund"];
run("npm", "install", ...flags, path.join(root, "target/npm"));
fs.writeFileSync(path.join(project, "user.js"), 'export * from "bonduc";');
export const bonduc = await import(pathToFileURL(path.join(project, "user.js")));

/** The blocks of code in a language that a page of the repository has. */
export function examples(page, language) {
  const text = fs.readFileSync(path.join(root, page), "utf8");
  return [...text.matchAll(new RegExp(`\`\`\`${language}\n(.*?)\`\`\``, "gs"))].map(([, it]) => it);
}
