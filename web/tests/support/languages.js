import fs from "node:fs";
import path from "node:path";

const folder = path.join(import.meta.dirname, "../../app/languages");

/** Each language's file, under its code. */
export const LANGUAGES = Object.fromEntries(
  fs
    .readdirSync(folder)
    .sort()
    .map((name) => [
      path.basename(name, ".json"),
      JSON.parse(fs.readFileSync(path.join(folder, name), "utf8")),
    ]),
);
