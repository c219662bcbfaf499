// The two builds, each served on loopback.
//
// BONDUC names the program, and SITE the static site's folder. With FROM_DISK=1 both use web/app as
// it is now, so a change to it needs no build.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { gzipSync } from "node:zlib";

const root = path.resolve(import.meta.dirname, "../../..");
const program = process.env.BONDUC ?? path.join(root, "target/debug/bonduc");
const site = process.env.SITE ?? path.join(root, "target/site");
export const app = path.join(root, "web/app");

export const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "bonduc-board-"));
process.on("exit", () => fs.rmSync(scratch, { recursive: true, force: true }));
/** So that the user's own tables play no part. */
const env = { ...process.env, HOME: scratch, XDG_DATA_HOME: scratch };

export function bonduc(...words) {
  return execFileSync(program, words, { env, encoding: "utf8", stdio: "pipe" });
}

export async function startNative(words = ["--port", "0"]) {
  const child = spawn(program, ["gui", "--no-open", ...words], {
    env,
    stdio: [0, "pipe", "ignore"],
  });
  const exited = once(child, "exit");
  const failed = exited.then(() => Promise.reject(new Error("bonduc gui ended")));
  const [address] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  return { address, pid: child.pid, stop: () => child.kill() && exited };
}

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".wasm": "application/wasm",
};

/** Each file with gzip, which takes a while. */
const packed = new Map();

/** The book and the larger tables. */
export const isExtra = (name) => /\.(book|tb)$/.test(name);

/**
 * A plain static host: gzip, no special headers, and the site in a sub-folder. A request is left to
 * `intercept(name, response, file)` if that returns something true.
 */
export async function startSite() {
  const folder = "/club/oware/";
  let sent = 0;
  const host = { intercept: () => false, bytesSent: () => sent };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(folder.length) || "index.html";
    const isBuilt = /^(engine|index|service)/.test(name) || !process.env.FROM_DISK;
    const file = path.join(isBuilt ? site : app, name);
    if (!pathname.startsWith(folder) || !fs.existsSync(file)) return response.writeHead(404).end();
    if (host.intercept(pathname.slice(folder.length), response, file)) return;
    if (request.headers["if-none-match"]) return response.writeHead(304).end();
    if (!packed.has(name)) packed.set(name, gzipSync(fs.readFileSync(file)));
    sent += packed.get(name).length;
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip", etag: '"1"' });
    response.end(packed.get(name));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  return Object.assign(host, {
    address: `http://127.0.0.1:${server.address().port}${folder}`,
    stop,
  });
}
