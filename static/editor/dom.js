/** Small helpers for building the interface. Strings only ever become text nodes, never markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "innerHTML" | "outerHTML">>} [properties]
 * @param {(Node | string | false | null | undefined)[]} children
 */
export function h(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) node.append(child);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (node);
}

/** An element of editor.html. @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const dialog = (id) => /** @type {HTMLDialogElement} */ (element(id));

/** One of the symbols in icons.svg. @param {string} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  const use = document.createElementNS(svg.namespaceURI, "use");
  use.setAttribute("href", new URL(`icons.svg#${name}`, import.meta.url).href);
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(use);
  return svg;
}

/**
 * Listen to the scrolling that the user does, and return a function that scrolls without being heard
 * and tells how far it got. Two linked panes would otherwise chase each other.
 * @param {HTMLElement} pane @param {() => void} listener
 */
export function onUserScroll(pane, listener) {
  let expected = pane.scrollTop;
  pane.addEventListener("scroll", () => {
    if (Math.abs(pane.scrollTop - expected) < 1) return;
    expected = pane.scrollTop;
    listener();
  });
  return (/** @type {number} */ top) => {
    pane.scrollTop = top;
    expected = pane.scrollTop;
    return expected;
  };
}
