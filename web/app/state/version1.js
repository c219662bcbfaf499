// Turns what version 1 of the storage held into the present format.

/** @returns {unknown} */
export function fromVersion1(/** @type {string} */ _key, /** @type {any} */ value) {
  return value;
}
