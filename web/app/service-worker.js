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
const PAGE = "index.html";

scope.addEventListener("install", (event) => event.waitUntil(mendPages().then(keepFiles)));

async function keepFiles() {
  const cache = await caches.open(CACHE);
  await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
  await mendPages();
}

/**
 * Some hosts redirect /index.html to /, and a browser refuses a redirected answer as a page. So the
 * page is kept as a plain one. An earlier version's page is mended too, and first, since that
 * version goes on serving it until this one takes over.
 */
async function mendPages() {
  for (const name of await familyCaches()) {
    const cache = await caches.open(name);
    const page = await cache.match(PAGE);
    if (page?.redirected) await cache.put(PAGE, new Response(await page.blob(), page));
  }
}

async function familyCaches() {
  return (await caches.keys()).filter((name) => name.startsWith(FAMILY));
}

scope.addEventListener("activate", (event) => {
  const tidy = async () => {
    const old = (await familyCaches()).filter((name) => name !== CACHE);
    await Promise.all(old.map((name) => caches.delete(name)));
    await scope.clients.claim();
  };
  event.waitUntil(tidy());
});

scope.addEventListener("fetch", (event) => {
  const file = event.request.url.replace(/[?#].*/, "").replace(/\/$/, `/${PAGE}`);
  event.respondWith(
    caches.match(file, { cacheName: CACHE }).then((kept) => kept ?? fetch(event.request)),
  );
});
