// The address after the #, such as #/retry?side=0, says what to show.

/** Safari throws if the address is changed more than 100 times in 30 seconds. */
const ADDRESS_MILLISECONDS = 400;

/** The address that is waiting for its turn, and the time of the last change. */
const nextAddress = { hash: "", timer: 0, changedAt: -Infinity };

/** A reload may come before an address's turn, so the tab keeps it. Several pages can share a tab. */
const PLACE = `address ${location.pathname}`;
/** @type {Pick<import("../state/storage.js").Store, "place" | "setPlace">} */
let tab;

/** Shows a screen, or shows it anew. @type {Go} */
export function go(route, params = {}) {
  const address = addressOf(route, params);
  writeAddress();
  if (address !== location.hash) history.pushState(null, "", address);
  dispatchEvent(new Event("hashchange"));
}

/** Shows a screen in place of this one, so that the browser's Back skips this one. @type {Go} */
export function redirect(route, params = {}) {
  nextAddress.hash = addressOf(route, params);
  writeAddress();
  dispatchEvent(new Event("hashchange"));
}

/** Changes the address, for a reload, without showing anything anew. Fast changes are spaced out. */
export function setAddress(/** @type {string} */ hash, { atOnce = false } = {}) {
  nextAddress.hash = hash;
  if (hash !== tab.place(PLACE)) tab.setPlace(PLACE, hash);
  clearTimeout(nextAddress.timer);
  const wait = nextAddress.changedAt + ADDRESS_MILLISECONDS - performance.now();
  if (wait > 0 && !atOnce) nextAddress.timer = window.setTimeout(writeAddress, wait);
  else writeAddress();
}

/** The address of what is shown, even if that is still waiting for its turn. */
export function presentAddress() {
  return nextAddress.hash || location.hash;
}

function writeAddress() {
  const { hash } = nextAddress;
  nextAddress.hash = "";
  if (!hash || hash === location.hash) return;
  nextAddress.changedAt = performance.now();
  history.replaceState(null, "", hash);
}

function addressOf(/** @type {string} */ route, /** @type {object} */ params) {
  const query = String(new URLSearchParams(Object.entries(params)));
  return `#/${route}${query && `?${query}`}`;
}

/** Calls `show` now, and whenever the address changes. */
export function onRoute(
  /** @type {typeof tab} */ store,
  /** @type {(route: string, params: URLSearchParams) => Promise<unknown>} */ show,
) {
  tab = store;
  const [arrival] = performance.getEntriesByType("navigation");
  if (Reflect.get(arrival ?? {}, "type") === "reload") {
    nextAddress.hash = tab.place(PLACE) ?? "";
    writeAddress();
  }
  const follow = () => {
    nextAddress.hash = "";
    tab.setPlace(PLACE, "");
    const [route, query] = location.hash.slice("#/".length).split("?");
    return show(route, new URLSearchParams(query));
  };
  addEventListener("hashchange", follow);
  return follow();
}
