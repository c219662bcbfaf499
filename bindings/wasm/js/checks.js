// Checks of the callers' arguments, since WebAssembly would take a wrong type for some other value.

/** @type {(name: string, value: unknown, expected: string) => string} */
function complaint(name, value, expected) {
  const isObject = Object(value) === value;
  const found = isObject
    ? `of type ${typeof value}`
    : typeof value === "string"
      ? `"${value}"`
      : value;
  return `${name} is ${String(found)}: expected ${expected}`;
}

/** @type {(isRight: boolean, name: string, value: unknown, expected: string) => void} */
export function check(isRight, name, value, expected) {
  if (!isRight) throw new TypeError(complaint(name, value, expected));
}

/** Each may be undefined. @type {(type: "string" | "boolean" | "function", values: object) => void} */
export function checkTypes(type, values) {
  for (const [name, value] of Object.entries(values)) {
    check(value === undefined || typeof value === type, name, value, `a ${type}`);
  }
}

/** It may be undefined. @type {(name: string, value: unknown, least: number, most: number) => void} */
export function checkRange(name, value, least, most) {
  if (value === undefined) return;
  const expected = `a whole number from ${least} to ${most}`;
  check(typeof value === "number", name, value, expected);
  if (!Number.isInteger(value) || Number(value) < least || Number(value) > most) {
    throw new RangeError(complaint(name, value, expected));
  }
}

/** A misspelt option would otherwise be ignored. @type {(options: object, known: string[]) => void} */
export function checkOptions(options, known) {
  check(typeof options === "object" && options !== null, "options", options, "an object");
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown) throw new TypeError(`unknown option "${unknown}": expected ${known.join(", ")}`);
}
