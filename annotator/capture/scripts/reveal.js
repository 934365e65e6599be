// Makes a live page readable without its scripts: shows what they would show, and moves what covers it.

import { unpin } from "./overlays.js";
import { force, IN_FLOW, textLength, UNBOUNDED } from "./restyling.js";

/** @param {Document} page */
export function reveal(page) {
  if (!page.body) return;
  for (const animation of page.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime !== Infinity && animation.playbackRate)
      animation.finish();
  }
  unfold(page);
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
    if (html.shadowRoot) unfold(html.shadowRoot);
    for (const child of [...(html.shadowRoot?.children ?? []), ...html.children]) visit(child, hidden);
  };
  visit(page.documentElement, false);
  for (const [element, styles] of changes) force(element, styles);
  unpin(page, fixed, total);
}

/** Open what a reader opens by clicking its heading. @param {Document | ShadowRoot} root */
function unfold(root) {
  for (const details of root.querySelectorAll("details")) {
    details.removeAttribute("name");
    details.open = true;
  }
  const accordions = ":is(h2, h3, h4, h5, h6, dt, [role=heading]) > [aria-expanded=false][aria-controls]";
  for (const opener of root.querySelectorAll(`${accordions}:not(nav *)`)) {
    const panel = root.getElementById(opener.getAttribute("aria-controls") ?? "");
    if (panel) force(panel, { display: "block", visibility: "visible", opacity: "1", ...UNBOUNDED });
  }
  // A field would hide the form's own property of its name, such as `style`, from these scripts.
  for (const field of root.querySelectorAll(
    "form :is(input, select, textarea, button, output, fieldset, img, object)",
  )) {
    for (const key of ["name", "id"]) {
      if ((field.getAttribute(key) ?? "") in HTMLFormElement.prototype) field.removeAttribute(key);
    }
  }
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
