// Links that carry a position or a whole game. All of it is after the #, so no server sees it.

import { Refusal } from "../core/core.js";

/** What a link may unpack to. */
const MOST_BYTES = 2 << 20;
const TOO_OLD = "This browser is too old for links to games. A file of the game works instead.";

function link(/** @type {Record<string, string>} */ params) {
  return new URL(`#/analyse?${new URLSearchParams(params)}`, location.href).href;
}

export function positionLink(/** @type {string} */ position, /** @type {Rules} */ rules) {
  return link({ position, rules });
}

/** `at` counts the nodes before the one to show, depth first. */
export async function gameLink(/** @type {string} */ ogn, /** @type {number} */ at) {
  const file = new Blob([ogn]);
  if (file.size > MOST_BYTES)
    throw new Refusal("This game is too large for a link. Save it as a file.");
  if (typeof CompressionStream === "undefined") throw new Refusal(TOO_OLD);
  const packed = file.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const game = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return link({ game, at: String(at) });
}

/** The file in a link's `game`. */
export async function unpack(/** @type {string} */ game) {
  if (typeof DecompressionStream === "undefined") throw new Refusal(TOO_OLD);
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, next) {
      size += chunk.length;
      if (size > MOST_BYTES) throw new RangeError();
      next.enqueue(chunk);
    },
  });
  try {
    const text = atob(game.replaceAll("-", "+").replaceAll("_", "/"));
    const packed = new Blob([Uint8Array.from(text, (letter) => letter.charCodeAt(0))]);
    const stream = packed.stream().pipeThrough(new DecompressionStream("deflate"));
    return new Blob([await new Response(stream.pipeThrough(limit)).arrayBuffer()]);
  } catch {
    const fault = size > MOST_BYTES ? "holds more than 2 MiB" : "is damaged, or was cut short";
    throw new Refusal(`This link ${fault}.`);
  }
}
