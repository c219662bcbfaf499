// All that the board says, in the user's language.
//
// A message is its own English text. A file in languages/ maps each to its translation: under `app`
// those of these modules, and under `core` those that the core answers with.
//
// `{name}` stands for a value, and `{name|one|other}` for the word that goes with that number. What
// follows a # only tells two meanings of one English text apart.

const { code = "en", names = {}, file } = globalThis.bonducLanguage ?? {};

export const LANGUAGE = file ? code : "en";
export const LANGUAGE_NAMES = Object.entries(names);
/** For dates, the user's own country is kept if it speaks the language. */
const DATE_LOCALE =
  globalThis.navigator?.languages?.find((tag) => tag.startsWith(LANGUAGE)) ?? LANGUAGE;
const LOCALE = file?.locale ?? "en";
const PLURALS = new Intl.PluralRules(LOCALE);
const DECIMALS = [0, 1].map(
  (digits) =>
    new Intl.NumberFormat(LOCALE, { minimumFractionDigits: digits, maximumFractionDigits: 1 }),
);
const PLACEHOLDER = /\{(\w+)(?:\|([^|}]*)\|([^}]*))?\}/g;
/** No message of the core is longer, and matching takes time. */
const LONGEST_MESSAGE = 1000;

if (globalThis.document) document.documentElement.lang = LANGUAGE;

/** `message` must be written out in the call, where the tests look for it. */
export function t(
  /** @type {string} */ message,
  /** @type {Record<string, unknown>} */ values = {},
) {
  return filled(file?.app[message] ?? message.replace(/#\w+$/, ""), values);
}

/** @type {(template: string, values: Record<string, unknown>) => string} */
function filled(template, values) {
  return template.replace(PLACEHOLDER, (_, name, one, other) => {
    const value = values[name];
    if (one !== undefined) return PLURALS.select(Number(value)) === "one" ? one : other;
    return typeof value === "number" ? decimal(value) : String(value);
  });
}

export function decimal(/** @type {number} */ number, /** @type {0 | 1} */ digits = 0) {
  return DECIMALS[digits].format(number);
}

/** A date and a time. */
export function moment(/** @type {number} */ time) {
  return new Date(time).toLocaleString(DATE_LOCALE, { dateStyle: "medium", timeStyle: "short" });
}

/** A game's `Date` tag. One that is not a whole and real day stays as it was written. */
export function day(/** @type {string} */ tag) {
  const iso = tag.trim().replace(/[./]/g, "-");
  const date = new Date(iso);
  if (date.toJSON()?.slice(0, 10) !== iso) return tag;
  return date.toLocaleDateString(DATE_LOCALE, { dateStyle: "medium", timeZone: "UTC" });
}

export function capital(/** @type {string} */ text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** The core's messages as patterns, those with the most words of their own first. */
const CORE_MESSAGES = Object.entries(file?.core ?? {})
  .map(([english, translation]) => {
    const literal = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&");
    // A user's text comes in quotes, and is taken whole, whatever words it holds.
    const value = '(?<$1>(?:"(?:[^"\\\\]|\\\\.)*"|[^"])+?)';
    const pattern = new RegExp(`^${literal.replace(PLACEHOLDER, value)}$`);
    return { pattern, translation, length: english.replace(PLACEHOLDER, "").length };
  })
  .sort((a, b) => b.length - a.length);

/**
 * Translates a text of the core, which speaks English to programs and people alike, and whose texts
 * are in stored reviews too. The values in a message may be messages themselves.
 * @returns {string}
 */
export function fromCore(text = "") {
  if (text.length > LONGEST_MESSAGE) return text;
  for (const { pattern, translation } of CORE_MESSAGES) {
    const match = pattern.exec(text);
    if (!match) continue;
    const values = Object.entries(match.groups ?? {}).map(([name, it]) => [name, fromCore(it)]);
    return filled(translation, Object.fromEntries(values));
  }
  return text;
}
