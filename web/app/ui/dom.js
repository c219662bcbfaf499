// Screens describe what they show, and `patch` changes only what differs. So the focus, the scroll
// and the control under the pointer stay where they are. Strings only ever become text.

const SVG = new DOMParser().parseFromString("<svg>", "text/html").body.children[0].namespaceURI;
/** What the user changes is a property, and not an attribute. */
const PROPERTIES = new Set(["value", "checked", "selected"]);

/** @type {WeakMap<Node, Markup>} */
const drawn = new WeakMap();

/**
 * @param {string} selector a tag and its classes, such as `button.primary`
 * @param {Record<string, unknown>} [props] attributes, handlers such as `onclick`, and `--variables`
 * @param {Content[]} children
 * @returns {Markup}
 */
export function h(selector, props = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || undefined }, children: flatten(children) };
}

/** @returns {(Markup | string)[]} */
function flatten(/** @type {Content} */ content) {
  if (Array.isArray(content)) return content.flatMap(flatten);
  if (typeof content === "number") return [String(content)];
  return content ? [content] : [];
}

/** Makes the children of `parent` match `content`. */
export function patch(/** @type {Element} */ parent, /** @type {Content} */ content) {
  const wanted = flatten(content);
  const present = [...parent.childNodes];
  wanted.forEach((markup, index) => {
    const old = present[index];
    const node = old && fits(old, markup) ? old : create(parent, markup);
    update(node, markup);
    if (!old) parent.append(node);
    else if (old !== node) old.replaceWith(node);
  });
  for (const extra of present.slice(wanted.length)) extra.remove();
}

function fits(/** @type {Node} */ node, /** @type {Markup | string} */ markup) {
  if (typeof markup === "string") return node instanceof Text;
  const old = drawn.get(node);
  // A radio button that was given another name would uncheck the one in its new group.
  const isSame = (/** @type {string} */ prop) => old?.props[prop] === markup.props[prop];
  return old?.tag === markup.tag && isSame("key") && isSame("name");
}

function create(/** @type {Element} */ parent, /** @type {Markup | string} */ markup) {
  if (typeof markup === "string") return new Text();
  return document.createElementNS(markup.tag === "svg" ? SVG : parent.namespaceURI, markup.tag);
}

function update(/** @type {Node} */ node, /** @type {Markup | string} */ markup) {
  if (typeof markup === "string") {
    if (node.nodeValue !== markup) node.nodeValue = markup;
    return;
  }
  const old = drawn.get(node);
  if (old === markup) return;
  const element = /** @type {HTMLElement} */ (node);
  drawn.set(element, markup);
  patch(element, markup.children);
  for (const name of Object.keys({ ...old?.props, ...markup.props })) {
    const value = markup.props[name];
    if (value !== old?.props[name] && name !== "key") assign(element, name, value);
  }
}

/** @type {(element: HTMLElement, name: string, value: unknown) => void} */
function assign(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (PROPERTIES.has(name)) Reflect.set(element, name, value ?? "");
  else if (name.startsWith("--")) element.style.setProperty(name, String(value ?? ""));
  else if (value === undefined || (value === false && !name.startsWith("aria-"))) {
    element.removeAttribute(name);
  } else element.setAttribute(name, String(value));
}

/** Adds an element for a component to keep. */
export function mount(/** @type {Element} */ parent, /** @type {Markup} */ markup) {
  const element = create(parent, markup);
  update(element, markup);
  return /** @type {HTMLElement} */ (parent.appendChild(element));
}

/** The field that an event came from. */
export function field(/** @type {Event} */ event) {
  return /** @type {HTMLInputElement} */ (event.target);
}
