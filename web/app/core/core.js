// The one door to the rules, the notation and the engine, wherever they run.

import { fromCore } from "../ui/language.js";

/** Something that can't be done, in words for the user. */
export class Refusal extends Error {}

const QUICK = new Set([
  "about",
  "look",
  "line",
  "grow",
  "write",
  "arrange",
  "sit",
  "suggest",
  "exercises",
  "career",
]);

/** @returns {Core} */
export function coreOver(/** @type {Transport} */ transport) {
  return {
    async ask(request, fields, options = {}) {
      const line = `${JSON.stringify({ request, ...fields })}\n`;
      // A blob goes by way of the browser's main process, which a click shouldn't wait for.
      const body = options.file ? new Blob([line, options.file]) : line;
      const lane = options.lane ?? (QUICK.has(request) ? "quick" : "deep");
      const { answer, error } = JSON.parse(await transport(body, lane, options));
      if (error !== undefined) throw new Refusal(fromCore(error));
      return answer;
    },
  };
}
