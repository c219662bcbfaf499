// Runs the core in a worker. The first message brings the compiled module.

import { Engine, initSync } from "../engine/bonduc.js";

/** @type {Engine} */
let engine;

self.onmessage = ({ data: { module, file, request } }) => {
  try {
    if (module) {
      initSync({ module });
      engine = new Engine();
      engine.setOption("OwnBook", "true");
    } else if (file) {
      const bytes = new Uint8Array(file.bytes);
      if (file.name.endsWith(".book")) engine.setBook(bytes);
      else engine.addTable(bytes);
    } else {
      postMessage({ answer: engine.answer(new Uint8Array(request)) });
    }
  } catch (error) {
    postMessage({ failure: String(error) });
  }
};
