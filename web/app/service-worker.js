// Keeps the static site for use offline. The site's build fills in the two constants.
//
// All files of one version are fetched together, and a new version takes over only when no page
// of the old one is open. So a page never mixes two.

const VERSION = "unbuilt";
/** @type {string[]} */
const FILES = [];

const scope = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other copies of the site may share the host. */
const FAMILY = `bonduc ${scope.registration.scope} `;
const CACHE = FAMILY + VERSION;

scope.addEventListener("install", (event) => {
  const requests = FILES.map((file) => new Request(file, { cache: "no-cache" }));
  event.waitUntil(caches.open(CACHE).then((cache) => cache.addAll(requests)));
});

scope.addEventListener("activate", (event) => {
  const tidy = async () => {
    const old = (await caches.keys()).filter((name) => name.startsWith(FAMILY) && name !== CACHE);
    await Promise.all(old.map((name) => caches.delete(name)));
    await scope.clients.claim();
  };
  event.waitUntil(tidy());
});

scope.addEventListener("fetch", (event) => {
  const file = event.request.url.replace(/[?#].*/, "").replace(/\/$/, "/index.html");
  event.respondWith(
    caches.match(file, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)),
  );
});
