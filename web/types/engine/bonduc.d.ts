// What the worker uses of bindings/wasm, which the site's build puts in engine/.

declare namespace wasm_bindgen {
  function initSync(source: { module: WebAssembly.Module }): unknown;

  class Engine {
    setOption(name: string, value: string): void;
    setBook(bytes: Uint8Array): void;
    addTable(bytes: Uint8Array): void;
    /** Meanwhile it posts the share that is done, as a bare number. */
    answer(request: Uint8Array): string;
  }
}
