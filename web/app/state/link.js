// Links that carry a position or a whole game. All of it is after the #, so no server sees it.

import { Refusal } from "../core/core.js";
import { t } from "../ui/language.js";

/** What a link may unpack to. */
const MOST_BYTES = 2 << 20;
const TOO_OLD = t("This browser is too old for such links. A file works instead.");

/** It leaves out ?lang, so that it opens in its reader's own language. */
function link(/** @type {Record<string, string>} */ params, route = "analyse") {
  return new URL(`${location.pathname}#/${route}?${new URLSearchParams(params)}`, location.href)
    .href;
}

export function positionLink(/** @type {string} */ position, /** @type {Rules} */ rules) {
  return link({ position, rules });
}

/** `at` counts the nodes before the one to show, depth first. */
export async function gameLink(/** @type {string} */ ogn, /** @type {number} */ at) {
  return link({ game: await pack(ogn), at: String(at) });
}

/** `text` is a file of puzzles, or a repertoire to drill. */
export async function setLink(/** @type {string} */ name, /** @type {string} */ text) {
  return link({ name, set: await pack(text) }, "train");
}

async function pack(/** @type {string} */ text) {
  const file = new Blob([text]);
  if (file.size > MOST_BYTES)
    throw new Refusal(t("This is too large for a link. Save it as a file."));
  if (typeof CompressionStream === "undefined") throw new Refusal(TOO_OLD);
  const packed = file.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** The file in a link's `game` or `set`. */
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
    if (size > MOST_BYTES) throw new Refusal(t("This link holds more than 2 MiB."));
    throw new Refusal(t("This link is damaged, or was cut short."));
  }
}
