// Runs the core in a worker. The first message brings the compiled module.
//
// It is a plain script, since Firefox before 114 runs no module in a worker.

/* global importScripts, wasm_bindgen */
importScripts("../engine/bonduc.js");

/** @type {wasm_bindgen.Engine} */
let engine;

self.onmessage = ({ data: { module, file, request } }) => {
  try {
    if (module) {
      wasm_bindgen.initSync({ module });
      engine = new wasm_bindgen.Engine();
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
