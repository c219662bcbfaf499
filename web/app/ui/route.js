// The address after the #, such as #/retry?side=0, says what to show.

/** Shows a screen, or shows it anew. */
export function go(
  /** @type {string} */ route,
  /** @type {Record<string, string | number>} */ params = {},
) {
  const query = new URLSearchParams(
    Object.entries(params).map(([name, value]) => [name, `${value}`]),
  );
  const address = `#/${route}${query.size > 0 ? `?${query}` : ""}`;
  if (address !== location.hash) history.pushState(history.state, "", address);
  dispatchEvent(new Event("hashchange"));
}

/** Calls `show` now, and whenever the address changes. */
export function onRoute(
  /** @type {(route: string, params: URLSearchParams) => Promise<void>} */ show,
) {
  const follow = () => {
    const [route, query] = location.hash.slice("#/".length).split("?");
    return show(route, new URLSearchParams(query));
  };
  addEventListener("hashchange", follow);
  return follow();
}
