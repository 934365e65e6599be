// Keeps cookie banners and other fixed boxes from covering a page.

import { force, IN_FLOW, textLength } from "./restyling.js";

/**
 * A fixed box stays where it first appears, unless it covers something: then it takes its turn in the flow.
 * @param {Document} page @param {HTMLElement[]} fixed @param {number} total
 */
export function unpin(page, fixed, total) {
  const shown = fixed.filter((box) =>
    box.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );
  if (!shown.length) return;
  const pinned = new Set(fixed);
  /** @type {DOMRect[]} */
  const content = [];
  const range = page.createRange();
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    pinned.has(/** @type {HTMLElement} */ (node)) ? NodeFilter.FILTER_REJECT : NodeFilter.FILTER_ACCEPT,
  );
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeName !== "IMG" && !node.nodeValue?.trim()) continue;
    range.selectNode(node);
    const rect = range.getBoundingClientRect();
    if (rect.width > 1 && rect.top < innerHeight && node.nodeName !== "IMG") content.push(rect);
    else if (rect.width > 1 && rect.top > 150 && rect.top < innerHeight) content.push(rect);
  }
  const placed = shown.map((box) => {
    const { left, right, top, bottom, width, height } = box.getBoundingClientRect();
    const covers = content.some((r) => r.left < right && left < r.right && r.top < bottom && top < r.bottom);
    const length = textLength(box);
    /** @type {Record<string, string>} */
    let styles = {
      position: "absolute",
      width: `${width}px`,
      height: `${height}px`,
      "box-sizing": "border-box",
    };
    if (right <= 0 || left >= innerWidth || bottom <= 0 || top >= innerHeight) styles = { display: "none" };
    else if (Number(getComputedStyle(box).zIndex) < 0) styles = {};
    else if (covers || length > 0.5 * total) styles = length ? IN_FLOW : { display: "none" };
    if (length <= 0.5 * total) box.dataset.webdpOverlay = "";
    return { box, styles, left, top };
  });
  for (const { box, styles } of placed) force(box, styles);
  for (const { box, styles, left, top } of placed) {
    if (styles.position !== "absolute") continue;
    const now = box.getBoundingClientRect();
    const [across, down] = [left - now.left, top - now.top];
    if (across || down) force(box, { translate: `${across}px ${down}px` });
  }
}
