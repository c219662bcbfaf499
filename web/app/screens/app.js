// What the screens of the whole app share.

/**
 * @typedef {object} App
 * @property {Core} core
 * @property {import("../ui/shell.js").Shell} shell
 * @property {import("../state/thinker.js").Thinker} thinker
 * @property {import("../state/storage.js").Store} store
 * @property {import("../state/shelf.js").Shelf} shelf
 * @property {import("../state/settings.js").Settings} settings
 * @property {Promise<unknown>} extrasLoaded settles once the book and the tables have come, or failed to
 * @property {(route: string, params?: Record<string, string | number>) => void} go
 */

export {};
