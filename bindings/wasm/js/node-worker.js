// Runs the browser's worker in Node.

import { parentPort } from "node:worker_threads";
import "./worker.js";

const scope = /** @type {any} */ (globalThis);
scope.postMessage = (/** @type {unknown} */ message) => parentPort?.postMessage(message);
parentPort?.on("message", (data) => scope.onmessage({ data }));
