// The core as `bonduc gui` serves it.

import { Refusal } from "./core.js";

const PULSE_MILLISECONDS = 2000;

/**
 * While the program is stopped, requests wait for it to come back.
 * @param {(isRunning: boolean) => void} onState
 * @returns {Transport}
 */
export function serverTransport(onState) {
  /** @type {(() => void)[]} */
  const waiting = [];
  setInterval(async () => {
    const isRunning = await fetch("api/pulse").then(
      ({ ok }) => ok,
      () => false,
    );
    onState(isRunning);
    if (isRunning) for (const resume of waiting.splice(0)) resume();
  }, PULSE_MILLISECONDS);

  return async (body, lane, { signal, onProgress }) => {
    for (;;) {
      try {
        const response = await fetch(`api/${lane}`, { method: "POST", body, signal });
        if (!response.ok || !response.body) throw new Refusal(await response.text());
        return await lastLine(response.body, (line) => onProgress?.(Number(line)));
      } catch (error) {
        // That is how fetch reports a broken connection.
        if (!(error instanceof TypeError)) throw error;
        onState(false);
        await new Promise((resume) => waiting.push(() => resume(undefined)));
      }
    }
  };
}

/** @type {(body: ReadableStream<BufferSource>, onOther: (line: string) => void) => Promise<string>} */
async function lastLine(body, onOther) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let last = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const lines = part.value.split("\n");
    lines[0] = last + lines[0];
    last = lines.pop() ?? "";
    lines.forEach(onOther);
  }
  return last;
}
