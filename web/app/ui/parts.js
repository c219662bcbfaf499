// Small pieces that several screens use.

import { field, h } from "./dom.js";
import { icon } from "./icons.js";

/** A disabled button can still be focused, so the keyboard doesn't lose its place. */
export function button(/** @type {Control} */ control, kind = "") {
  const { label, fullName, run, disabled, pressed, bare, repeats } = control;
  const name = bare ? label : fullName;
  const props = {
    type: "button",
    class: `${kind} ${bare ? "bare" : ""}`.trim(),
    "aria-label": name,
    title: name,
    "aria-disabled": disabled || undefined,
    "aria-pressed": pressed,
    "data-repeats": repeats,
    onclick: disabled ? undefined : () => run(),
  };
  return h("button.button", props, icon(control.icon), !bare && h("span", {}, label));
}

/** A row of buttons. With `leads`, the first stands out. */
export function actions(/** @type {(Control | false | undefined)[]} */ controls, leads = false) {
  const shown = controls.filter((control) => typeof control === "object");
  return h(
    "div.actions",
    {},
    shown.map((it, index) => button(it, leads && !index ? "primary" : "")),
  );
}

/**
 * One choice among a few, all in view.
 * @template T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function segments(label, options, chosen, choose) {
  const option = (/** @type {[T, string]} */ [value, words]) => {
    const input = {
      type: "radio",
      name: label,
      checked: value === chosen,
      onchange: () => choose(value),
    };
    return h("label", {}, h("input", input), h("span", {}, words));
  };
  return h("fieldset.segments", {}, h("legend", {}, label), h("div", {}, options.map(option)));
}

/**
 * One choice among many.
 * @template T
 * @param {string} label
 * @param {[T, string][]} options
 * @param {T} chosen
 * @param {(value: T) => void} choose
 */
export function menu(label, options, chosen, choose) {
  const onchange = (/** @type {Event} */ event) => choose(options[Number(field(event).value)][0]);
  const items = options.map(([value, words], index) =>
    h("option", { value: index, selected: value === chosen }, words),
  );
  return h("label.field", {}, h("span", {}, label), h("select", { onchange }, items));
}

/** @type {(label: string, value: string, set: (text: string) => void, tag?: string, props?: object) => Markup} */
export function textField(label, value, set, tag = "input", props = {}) {
  const oninput = (/** @type {Event} */ event) => set(field(event).value);
  return h("label.field", {}, h("span", {}, label), h(tag, { value, oninput, ...props }));
}

/** A row of a list of games. @type {(title: string, details: unknown[], onclick: () => unknown) => Markup} */
export function entry(title, details, onclick) {
  const small = h("small", {}, details.filter(Boolean).join(" · "));
  return h("button.entry", { onclick }, h("b", {}, title), small);
}

/** A text in which no score breaks at its dash. */
export function unbroken(/** @type {string} */ text) {
  const parts = text.split(/(\d+(?:[.,]5)?[–-]\d+(?:[.,]5)?)/);
  return parts.map((part, index) => (index % 2 ? h("span.unbroken", {}, part) : part));
}

/** A button that asks for a file. */
export function fileButton(
  /** @type {string} */ label,
  /** @type {(file: File) => unknown} */ take,
) {
  const onchange = (/** @type {Event} */ event) => {
    const [file] = field(event).files ?? [];
    field(event).value = "";
    return file && take(file);
  };
  return h("label.button", {}, icon("open"), label, h("input.unseen", { type: "file", onchange }));
}

/** Has the browser save a file. */
export function download(/** @type {string} */ name, /** @type {Blob} */ file) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** A user's text, as part of a file's name. */
export function fileName(/** @type {string} */ text) {
  return text.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 40);
}

export function progress(/** @type {string} */ label, /** @type {number} */ share) {
  const props = {
    role: "progressbar",
    "aria-label": label,
    "aria-valuenow": Math.round(100 * share),
  };
  return h("div.progress", { ...props, "--share": share });
}

/** @type {[Rules, string][]} */
export const RULES = [
  ["abapa", "Abapa"],
  ["awari", "Awari"],
];
