// The package in a page.

import { load } from "./platform.js";

await load({
  async read(file) {
    const response = await fetch(file);
    if (!response.ok) throw new Error(`${file}: the server answered ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  },
  startWorker: () => new Worker(new URL("./worker.js", import.meta.url)),
});

export { Engine } from "./engine.js";
export { Game, readGames } from "./game.js";
