// The platform that the package runs on, and the module as it was compiled there.

/** @import { Platform } from "./internal.js" */
import { wasm } from "./bindings.js";
import { MODULE } from "./files.js";

/** @type {Platform & {module: WebAssembly.Module}} */
export let platform;

/** Each entry point calls it before it exports anything. */
export async function load(/** @type {Platform} */ given) {
  platform = { ...given, module: await WebAssembly.compile(await given.read(MODULE)) };
  await wasm({ module_or_path: platform.module });
}
