// What the package uses of wasm-bindgen's script, which the build writes. Answers are JSON.

import type { GameData } from "./internal.js";

interface Bindings {
  (source: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  initSync(source: { module: WebAssembly.Module }): unknown;
  readGame(text: string, rules: string, numbering?: string): string;
  readGames(file: Uint8Array, rules: string, numbering?: string): string;
  play(game: GameData, letter?: string): string;
  toOgn(game: GameData): string;
  Engine: new () => unknown;
}

declare global {
  /** In the worker. */
  const wasm_bindgen: Bindings;
}

export const wasm: Bindings;
