// The one door to the rules, the notation and the engine, wherever they run.

/** Something that can't be done, in words for the user. */
export class Refusal extends Error {}

const QUICK = new Set(["about", "look", "line", "grow", "write", "arrange", "puzzles"]);

/** @returns {Core} */
export function coreOver(/** @type {Transport} */ transport) {
  return {
    async ask(request, fields, options = {}) {
      const body = new Blob([JSON.stringify({ request, ...fields }), "\n", options.file ?? ""]);
      const lane = options.lane ?? (QUICK.has(request) ? "quick" : "deep");
      const { answer, error } = JSON.parse(await transport(body, lane, options));
      if (error !== undefined) throw new Refusal(error);
      return answer;
    },
  };
}
