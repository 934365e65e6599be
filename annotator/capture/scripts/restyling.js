// What revealing a page and moving its overlays share.

export const UNBOUNDED = { height: "auto", "max-height": "none", overflow: "visible" };
export const IN_FLOW = {
  position: "relative",
  inset: "auto",
  transform: "none",
  "z-index": "auto",
  ...UNBOUNDED,
};

/** @param {HTMLElement} element @param {Record<string, string>} styles */
export function force(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, "important");
}

/** How many characters an element holds, shown or not. @param {Element} element */
export function textLength(element) {
  const length = (/** @type {Element} */ node) => (node.textContent ?? "").replace(/\s+/g, "").length;
  const code = [...element.querySelectorAll("script, style, noscript")];
  return length(element) - code.reduce((sum, node) => sum + length(node), 0);
}
