// The worker of a Thread. Its first message is the compiled module, and each later one a call.
//
// The build puts it in one plain script with the module's bindings. Firefox before 114 runs no module
// in a worker, and WebKit doesn't always ask the service worker for what a worker imports.

/* global wasm_bindgen */

/** @type {any} */
let engine;
const listener = { tell: (/** @type {unknown} */ news) => postMessage({ news }) };

globalThis.onmessage = (/** @type {MessageEvent} */ { data: { module, method, args } }) => {
  try {
    if (module) {
      wasm_bindgen.initSync({ module });
      engine = new wasm_bindgen.Engine();
    } else {
      postMessage({ answer: engine[method](...args, listener) });
    }
  } catch (error) {
    // Rust refuses with a plain Error. Any other has left the module in the middle of its work.
    const { name, message } = /** @type {Error} */ (error);
    postMessage({ error: message, isFatal: !engine || name !== "Error" });
  }
};
