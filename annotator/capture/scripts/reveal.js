// Makes a live page readable without its scripts: shows what they would show, and moves what covers it.

/** @param {Document} page */
export function reveal(page) {
  if (!page.body) return;
  for (const animation of page.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity && animation.playbackRate)
      animation.finish();
  }
  for (const details of page.querySelectorAll("details")) {
    details.removeAttribute("name");
    details.open = true;
  }
  showFallbacks(page);
  const total = textLength(page.body);
  /** @type {[HTMLElement, Record<string, string>][]} */
  const changes = [];
  /** @type {HTMLElement[]} */
  const fixed = [];

  // Styles are only read here and set afterwards, so that the page is laid out once.
  /** @param {Element} element @param {boolean} inHidden */
  const visit = (element, inHidden) => {
    if (!("innerText" in element) || INERT.test(element.localName)) return;
    const html = /** @type {HTMLElement} */ (element);
    const style = getComputedStyle(html);
    const isRoot = html === page.body || html === page.documentElement;
    if (style.display === "none") {
      const isWholePage = () => page.body.innerText.trim().length < 200 && textLength(html) > 0.8 * total;
      if (!isRoot && !(total > 200 && html.childElementCount && isWholePage())) return;
      changes.push([html, { display: "block" }]);
    }
    const hidden = style.visibility === "hidden";
    if (((hidden && !inHidden) || style.opacity === "0") && (isRoot || awaitsScript(html, style, total))) {
      changes.push([html, { visibility: "visible", opacity: "1", transform: "none" }]);
    }
    if (style.position === "sticky") changes.push([html, { position: "relative", inset: "auto" }]);
    if (style.position === "fixed") isRoot ? changes.push([html, IN_FLOW]) : fixed.push(html);
    if (style.contentVisibility === "auto") changes.push([html, { "content-visibility": "visible" }]);
    if (style.overflowY !== "visible" && cutsOffThePage(html, style, isRoot, total)) {
      for (let box = /** @type {HTMLElement | null} */ (html); box; box = box.parentElement) {
        changes.push([box, UNBOUNDED]);
      }
    }
    for (let child = html.firstElementChild; child; child = child.nextElementSibling) visit(child, hidden);
  };
  visit(page.documentElement, false);
  for (const [element, styles] of changes) force(element, styles);
  unpin(page, fixed, total);
}

/**
 * Some pages carry their text for readers with no scripts, or for a script to move into place.
 * @param {Document} page
 */
function showFallbacks(page) {
  for (const streamed of page.querySelectorAll("body > div[hidden][id^='S:']"))
    streamed.removeAttribute("hidden");
  if (page.body.innerText.trim().length > 200) return;
  for (const fallback of page.body.querySelectorAll("noscript")) {
    const { body } = new DOMParser().parseFromString(fallback.innerHTML, "text/html");
    if (textLength(body) < 300) continue;
    const shown = page.createElement("div");
    shown.append(...body.childNodes);
    fallback.replaceWith(shown);
  }
}

const INERT = /^(head|script|style|noscript|template|select)$/;
const UNBOUNDED = { height: "auto", "max-height": "none", overflow: "visible" };
const IN_FLOW = { position: "relative", inset: "auto", transform: "none", "z-index": "auto", ...UNBOUNDED };

/** @param {HTMLElement} element @param {Record<string, string>} styles */
function force(element, styles) {
  for (const [name, value] of Object.entries(styles)) element.style.setProperty(name, value, "important");
}

/** How many characters an element holds, shown or not. @param {Element} element */
function textLength(element) {
  const length = (/** @type {Element} */ node) => (node.textContent ?? "").replace(/\s+/g, "").length;
  const code = [...element.querySelectorAll("script, style, noscript")];
  return length(element) - code.reduce((sum, node) => sum + length(node), 0);
}

/**
 * Whether an invisible element is the page's body text, or fades in as the reader scrolls to it.
 * @param {HTMLElement} element @param {CSSStyleDeclaration} style @param {number} total
 */
function awaitsScript(element, style, total) {
  if (style.position === "absolute" || style.position === "fixed" || !element.offsetHeight) return false;
  const length = textLength(element);
  const fades = style.opacity === "0" && (style.transitionDuration !== "0s" || style.transform !== "none");
  const isTall = element.offsetHeight > Math.max(200, 0.4 * element.ownerDocument.body.scrollHeight);
  return (
    (fades && length > 20) || element.localName === "h1" || isTall || length > Math.max(100, 0.4 * total)
  );
}

/**
 * Whether a box locks the page's scrolling, or shows only the start of most of its text.
 * @param {HTMLElement} box @param {CSSStyleDeclaration} style @param {boolean} isRoot @param {number} total
 */
function cutsOffThePage(box, style, isRoot, total) {
  if (isRoot && style.overflowY === "hidden") return true;
  if (box === box.ownerDocument.documentElement) return false;
  return box.clientHeight > 100 && box.scrollHeight > box.clientHeight + 100 && textLength(box) > 0.4 * total;
}

/**
 * A fixed box stays where it first appears, unless it covers something: then it takes its turn in the flow.
 * @param {Document} page @param {HTMLElement[]} fixed @param {number} total
 */
function unpin(page, fixed, total) {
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
