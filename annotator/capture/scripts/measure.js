// Reads a frozen page's visible text and layout, in the shape of annotator.discourse.layout.Layout.

import { describe, isClippedAway, isInLine, isLineNumber } from "./looks.js";

const PICTURE = "\ufffc";
const OVERLAY = "webdp-overlay";
const SMALLEST_DRAWING = 48;

/** @typedef {{element: Element, parent: Frame | null, ordinal: number, style: CSSStyleDeclaration, inLine?: boolean, index?: number}} Frame */

/** @param {string} html The frozen page, which takes the place of this document. */
export async function measure(html) {
  document.open();
  const loaded = new Promise((done) => addEventListener("load", done, { once: true }));
  document.write(html);
  document.close();
  await loaded;
  // Fonts are asked for only when text is laid out.
  document.body.getBoundingClientRect();
  await document.fonts.ready;
  const layout = readLayout();
  document.documentElement.replaceChildren();
  return layout;
}

function readLayout() {
  /** @type {Map<Node, number>} */
  const numbers = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) numbers.set(walker.currentNode, numbers.size);

  // Right-to-left and vertical pages grow to the left.
  scrollTo(-1e7, 0);
  const leftEdge = scrollX;
  scrollTo(0, 0);
  /** @param {DOMRect} rect */
  const isOnPage = (rect) => rect.width > 0 && rect.height > 0 && rect.bottom > 0 && rect.right > leftEdge;

  const range = document.createRange();
  /** @type {unknown[]} */
  const runs = [];
  /** @type {unknown[]} */
  const elements = [];
  /** @type {Map<string, number>} */
  const styles = new Map();
  /** @type {string[]} */
  const stream = [];
  let length = 0;
  let breaks = 1;
  let gap = false;
  /** @type {DOMRect | undefined} */
  let lastRect;

  /** Only elements with visible content are recorded. @param {Frame | null} frame @returns {number} */
  const record = (frame) => {
    if (!frame) return -1;
    if (frame.index === undefined) {
      const { element, ordinal } = frame;
      const parent = record(frame.parent);
      const style = JSON.stringify(describe(frame.style, frame.inLine ?? false));
      if (!styles.has(style)) styles.set(style, styles.size);
      const names = ["id", "class", "role"].map((name) => element.getAttribute(name) ?? "");
      if (element.hasAttribute("data-webdp-overlay")) names.unshift(OVERLAY);
      const url = element.getAttribute(element.localName === "a" ? "href" : "data-webdp-src") ?? "";
      const box = boxOf(element.getBoundingClientRect());
      frame.index = elements.length;
      elements.push([
        tagOf(element),
        parent,
        ordinal,
        names.join(" ").trim().slice(0, 200),
        styles.get(style),
        box,
        url,
      ]);
    }
    return frame.index;
  };

  /** @param {Node} node @param {string} text @param {Frame} frame @param {DOMRect} rect @param {DOMRectList | DOMRect[]} lines */
  const add = (node, text, frame, rect, lines) => {
    const first = lines[0] ?? rect;
    const sameLine = lastRect && first.top < lastRect.bottom && lastRect.top < first.bottom;
    const distance = lastRect ? Math.max(first.left - lastRect.right, lastRect.left - first.right) : 0;
    // Margins can set words apart with no space between them; the padding of a <code> or a mark does not.
    gap ||=
      Boolean(sameLine) &&
      distance > 0.4 * first.height &&
      distance < 4 * first.height &&
      /^[\p{L}\p{N}]/u.test(text) &&
      frame.style.direction === "ltr";
    if (length && (breaks || gap)) {
      stream.push(breaks ? "\n" : " ");
      length++;
    }
    const end = length + text.replace(/[\udc00-\udfff]/g, "").length;
    runs.push([length, end, numbers.get(node), record(frame), boxOf(rect), breaks]);
    stream.push(text);
    [length, breaks, gap, lastRect] = [end, 0, false, lines[lines.length - 1]];
  };

  /** @param {Text} node @param {Frame} frame */
  const visitText = (node, frame) => {
    if (!/[^\s\u200b-\u200f\u2060]/.test(node.data)) {
      if (node.data.includes("\n") && frame.style.whiteSpaceCollapse !== "collapse")
        breaks += node.data.split("\n").length - 1;
      else if (/[^\u200b-\u200f\u2060\ufeff]/.test(node.data)) gap = true;
      return;
    }
    range.selectNodeContents(node);
    const rect = range.getBoundingClientRect();
    if (frame.style.visibility === "visible" && isOnPage(rect))
      add(node, node.data, frame, rect, range.getClientRects());
  };

  /** @param {Frame} frame */
  const visit = (frame) => {
    const { element, style } = frame;
    const tag = tagOf(element);
    const { display } = style;
    if (display === "none" || style.opacity === "0" || isClippedAway(element, style)) return;
    if (isLineNumber(element, style)) return;
    if (tag === "br") return void breaks++;
    const isCell = display === "table-cell";
    frame.inLine = isInLine(element, style, frame.parent?.style);
    const isBox = !isCell && !frame.inLine;
    const edge = () => {
      if (isBox) breaks ||= 1;
      gap ||= isCell;
    };
    edge();
    if (
      tag === "img" ||
      tag === "video" ||
      (tag === "svg" && !element.querySelector("foreignObject")?.textContent?.trim())
    ) {
      const rect = element.getBoundingClientRect();
      const isLargeEnough = Math.min(rect.width, rect.height) >= (tag === "img" ? 2 : SMALLEST_DRAWING);
      if (style.visibility === "visible" && isLargeEnough && isOnPage(rect))
        add(element, PICTURE, frame, rect, [rect]);
    } else {
      /** @type {Map<string, number>} */
      const seen = new Map();
      for (const child of element.childNodes) {
        if (child instanceof Text) visitText(child, frame);
        if (!(child instanceof Element)) continue;
        const ordinal = (seen.get(tagOf(child)) ?? 0) + 1;
        seen.set(tagOf(child), ordinal);
        visit({ element: child, parent: frame, ordinal, style: getComputedStyle(child) });
      }
    }
    edge();
  };

  const root = document.documentElement;
  const html = { element: root, parent: null, ordinal: 1, style: getComputedStyle(root) };
  visit({ element: document.body, parent: html, ordinal: 1, style: getComputedStyle(document.body) });
  return {
    stream: stream.join(""),
    runs,
    elements,
    styles: [...styles.keys()].map((style) => JSON.parse(style)),
    width: innerWidth,
    height: root.scrollHeight,
    title: document.title,
  };
}

/** @param {Element} element */
const tagOf = (element) => element.localName.toLowerCase();

/** @param {DOMRect} rect */
const boxOf = (rect) => [rect.left + scrollX, rect.top + scrollY, rect.width, rect.height].map(Math.round);
