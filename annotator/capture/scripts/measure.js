// Reads a frozen page's visible text and layout, in the shape of annotator.discourse.layout.Layout.

const PICTURE = "\ufffc";
const SMALLEST_DRAWING = 48;
const FLOWS_IN_LINE = /^(inline|contents|ruby|math)/;

/** @typedef {{element: Element, parent: Frame | null, ordinal: number, style: CSSStyleDeclaration, index?: number}} Frame */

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
      const style = JSON.stringify(describe(frame.style));
      if (!styles.has(style)) styles.set(style, styles.size);
      const names = ["id", "class", "role"].map((name) => element.getAttribute(name) ?? "").join(" ");
      const url = element.getAttribute(element.localName === "a" ? "href" : "data-webdp-src") ?? "";
      const box = boxOf(element.getBoundingClientRect());
      frame.index = elements.length;
      elements.push([
        tagOf(element),
        parent,
        ordinal,
        names.trim().slice(0, 200),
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
    if (tag === "br") return void breaks++;
    const isCell = display === "table-cell";
    const isBox = !isCell && !FLOWS_IN_LINE.test(display) && !element.parentElement?.closest("math");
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
      for (const child of Reflect.get(Node.prototype, "childNodes", element)) {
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

/** Text for screen readers is often put far outside the page. @param {DOMRect} rect */
const isOnPage = (rect) =>
  rect.width > 0 && rect.height > 0 && rect.bottom > 0 && rect.right > (document.dir === "rtl" ? -5000 : 0);

/** Whether a box is folded shut, or shrunk to a dot. @param {Element} element @param {CSSStyleDeclaration} style */
function isClippedAway(element, style) {
  if (style.position === "absolute" && /^rect\((?:[01]px,? ?){4}\)$/.test(style.clip)) return true;
  if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display) || element === document.body)
    return false;
  const { width, height } = element.getBoundingClientRect();
  return (width <= 1 && style.overflowX !== "visible") || (height <= 1 && style.overflowY !== "visible");
}

/** @param {CSSStyleDeclaration} style */
function describe(style) {
  const borders = [
    style.borderTopWidth,
    style.borderRightWidth,
    style.borderBottomWidth,
    style.borderLeftWidth,
  ];
  return [
    style.display,
    style.position,
    style.fontFamily.split(",")[0].replace(/["']/g, ""),
    Number.parseFloat(style.fontSize) || 0,
    Math.round(Number(style.fontWeight)),
    style.fontStyle !== "normal",
    style.textDecorationLine.includes("underline"),
    style.color,
    style.backgroundImage !== "none"
      ? "image"
      : style.backgroundColor.endsWith(", 0)") && style.backgroundColor.startsWith("rgba")
        ? ""
        : style.backgroundColor,
    style.textAlign.replace("-webkit-", ""),
    borders.some((width) => width !== "0px"),
    style.whiteSpaceCollapse !== "collapse",
  ];
}
