// Runs the core in a worker. The first message brings the compiled module.
//
// The site's build puts it in one plain script with the module's bindings. Firefox before 114 runs no
// module in a worker, and WebKit doesn't always ask the service worker for what a worker imports.

/* global wasm_bindgen */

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
