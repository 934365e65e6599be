// Writes a live page out as HTML that runs nothing, and in which every file is a numbered slot.

import { BARRIER, isOutOfPlace, MAX_DEPTH, missingTablePart, needsBarrier } from "./nesting.js";
import { greyBox, pixels, standIn, webAddress } from "./pictures.js";
import { reveal } from "./reveal.js";
import { Styles } from "./styles.js";

const XHTML = "http://www.w3.org/1999/xhtml";
const VOID = /^(area|br|col|hr|img|input)$/;
// These become an empty <style>, which may stand anywhere, so that selectors like :first-child still hold.
const EMPTIED =
  /^(script|style|noscript|template|link|meta|base|basefont|title|head|source|track|param|noembed|noframes|keygen|bgsound|isindex|animate\w*|set|datalist)$/;
const EMBEDDED = /^(iframe|frame|embed|canvas)$/;
/** @type {Record<string, string>} */
const RENAMED = { xmp: "pre", plaintext: "pre", listing: "pre", object: "span", slot: "span" };
const DROPPED_ATTRIBUTE =
  /^(on.*|src|srcset|sizes|srcdoc|poster|background|data|ping|action|formaction|manifest|autofocus|autoplay|contenteditable|loading|crossorigin|integrity|nonce|target|usemap|is)$/i;

/** @param {string} text */
const escaped = (text) =>
  text.replace(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[\r\ufffc]|(?![\t\n])\p{Cc}/gu, " ");

/**
 * In what it returns, NUL, a number and NUL stand for that entry of `files`.
 * @param {{downloaded: Record<string, string>, maxNodes: number, scripted: boolean, earlierFiles: string[], frame: string}} given
 *   With `frame`, an id, this document is written to stand inside another.
 */
export function freeze({ downloaded, maxNodes, scripted, earlierFiles, frame }) {
  if (document.getElementsByTagName("*").length > maxNodes) return { tooLarge: true };
  /** @type {Map<string, number>} */
  const files = new Map(earlierFiles.map((url, number) => [url, number]));
  /** @param {string} address */
  const file = (address) => {
    const [url, fragment] = address.startsWith("data:") ? [address] : address.split("#");
    if (!files.has(url)) files.set(url, files.size);
    return `\0${files.get(url)}\0${/^[\w-]+$/.test(fragment ?? "") ? `#${fragment}` : ""}`;
  };
  const picture = (/** @type {string} */ url) => (/^data:.{0,2000}$/.test(url) ? escaped(url) : file(url));
  const styles = new Styles(downloaded, file, scripted, frame);
  /** @type {string[]} */
  const out = [];
  /** @type {string[]} */
  const open = frame ? ["html", "body", "form", BARRIER.tag] : ["html"];
  let missingPictures = 0;

  /** @param {Element} element @param {Record<string, string | number | undefined>} own Already escaped. */
  const attributes = (element, own = {}) => {
    let text = "";
    for (const { name, value } of element.attributes) {
      if (name in own || DROPPED_ATTRIBUTE.test(name) || !/^[a-z_][\w:.-]*$/i.test(name)) continue;
      const slots = (/** @type {string} */ css) => css.split("\0").map(escaped).join("\0");
      let kept = name === "style" ? slots(styles.rewrite(value, element.baseURI)) : escaped(value);
      if (/(^|:)href$/i.test(name) && !value.startsWith("#")) {
        const url = URL.parse(value, element.baseURI);
        if (!url || !/^(https?|mailto|tel|data):$/.test(url.protocol)) kept = "#";
        else if (/^(use|image)$/.test(element.localName)) kept = picture(url.href);
        else if (url.protocol === "data:") kept = "#";
        else if (url.hostname !== "saved.invalid") kept = escaped(url.href);
      }
      text += ` ${name}="${kept}"`;
    }
    for (const [name, value] of Object.entries(own)) if (value !== undefined) text += ` ${name}="${value}"`;
    return text;
  };

  /** The attributes that record what a script or the network did to an element. @param {any} element */
  const state = (element) => {
    if (element.localName === "img") {
      const isMissing = !element.naturalWidth || element.hasAttribute("data-webdp-missing");
      const shown = element.currentSrc.startsWith("blob:") ? pixels(element) : element.currentSrc;
      const address = webAddress(element);
      if (isMissing && element.checkVisibility() && (address || element.src)) missingPictures++;
      // A picture chosen from a srcset is drawn smaller than its pixels.
      const isScaled = !isMissing && (element.srcset || element.parentElement?.localName === "picture");
      return {
        src: picture(element.naturalWidth ? shown : standIn(element)),
        "data-webdp-src": address && escaped(address),
        "data-webdp-missing": isMissing ? "" : undefined,
        ...(isScaled &&
          !element.hasAttribute("width") &&
          !element.hasAttribute("height") && { width: element.naturalWidth }),
      };
    }
    if (element.localName === "video" && element.poster) return { poster: picture(element.poster) };
    if (element.localName === "input" && /^(hidden|password)$/.test(element.type))
      return { value: undefined };
    if (element.localName === "input") return { checked: element.checked ? "" : undefined };
    if (element.popover && element.matches(":popover-open")) return { popover: undefined };
    const background = URL.parse(element.getAttribute("background") ?? "//", element.baseURI);
    return background ? { background: picture(background.href) } : {};
  };

  /** @param {string} tag @param {string} attributeText @param {() => void} inside */
  const wrap = (tag, attributeText, inside) => {
    out.push(`<${tag}${attributeText}>`, tag === "pre" || tag === "textarea" ? "\n" : "");
    open.push(tag.toLowerCase());
    inside();
    open.pop();
    if (!VOID.test(tag)) out.push(`</${tag}>`);
  };

  /** Write an element, with whatever must go around it. @param {string} tag @param {() => void} write */
  const place = (tag, write) => {
    const part = missingTablePart(tag, open.at(-1) ?? "");
    if (part === "col") return;
    if (part) wrap(part, "", () => place(tag, write));
    else if (needsBarrier(tag, open)) wrap(BARRIER.tag, BARRIER.attributes, write);
    else write();
  };

  /** A frame's document is copied in; anything else that is embedded becomes a picture. @param {any} element */
  const embed = (element) => {
    const { width, height } = element.getBoundingClientRect();
    const inner = element.contentDocument;
    if (!width || !height) return out.push("<style></style>");
    if (element.webdpFrozen || inner?.body?.innerText.trim()) {
      const write = () => {
        if (!inner) return wrap(BARRIER.tag, BARRIER.attributes, () => out.push(element.webdpFrozen));
        reveal(inner);
        visit(inner.body, true);
      };
      const size = ` style="display:flow-root;width:${width}px;max-width:100%;min-height:${height}px"`;
      return place("div", () => wrap("div", size, write));
    }
    const drawn = inner?.contentType.startsWith("image/") ? inner.URL : greyBox(width, height);
    const src = picture(element.localName === "canvas" ? pixels(element) : drawn);
    const own = { src, width, height, "data-webdp-style": styles.bake(element) };
    place("img", () => wrap("img", attributes(element, own), () => {}));
  };

  /** @param {Node} node @param {boolean} foreign Whether the page's own style sheets miss it. */
  const visit = (node, foreign) => {
    if (node.nodeType === Node.TEXT_NODE || node.nodeType === Node.CDATA_SECTION_NODE) {
      const write = () => out.push(escaped(node.nodeValue ?? ""));
      return void (node.nodeValue?.trim() ? place("#text", write) : write());
    }
    if (node.nodeType !== Node.ELEMENT_NODE) return;
    const element = /** @type {Element} */ (node);
    const name = element.localName;
    if (name === "wbr") return;
    if (EMPTIED.test(name)) return void out.push("<style></style>");
    if (EMBEDDED.test(name) || isLoadedObject(element)) return void embed(element);
    let tag = name === "frameset" ? "body" : Object.hasOwn(RENAMED, name) ? RENAMED[name] : name;
    if (isOutOfPlace(tag, open) || !/^[a-z][\w:.-]*$/i.test(tag)) tag = "div";
    const bakes = foreign || element.shadowRoot !== null;
    const style = bakes || tag !== name ? { "data-webdp-style": styles.bake(element) } : {};
    const own = element.namespaceURI === XHTML ? { ...state(element), ...style } : style;
    const children = VOID.test(tag) ? [] : shownChildren(element);
    const deep =
      open.length < MAX_DEPTH
        ? -1
        : children.findIndex((child) => /** @type {Element} */ (child).firstElementChild);
    const after = deep < 0 ? [] : children.splice(deep);
    place(tag, () =>
      wrap(tag, attributes(element, own), () => children.forEach((child) => void visit(child, bakes))),
    );
    for (const child of after) visit(child, bakes);
  };

  reveal(document);
  const root = attributes(document.documentElement);
  if (frame ? document.body?.innerText.trim() : document.body) visit(document.body, Boolean(frame));
  const { publicId = "", systemId = "" } = document.doctype ?? {};
  const doctype = publicId
    ? `<!DOCTYPE html PUBLIC "${escaped(publicId)}" "${escaped(systemId)}">`
    : "<!DOCTYPE html>";
  const stated = document.querySelector("link[rel=canonical], meta[property='og:url']");
  return {
    start: `${document.compatMode === "BackCompat" ? "" : doctype}<html${root}>`,
    title: escaped(document.title),
    sheets: [...(frame ? [] : styles.sheets()), styles.bakedSheet()].filter((text) => text.trim()),
    body: out.join(""),
    files: [...files.keys()],
    missingPictures,
    statedUrl: savedFrom() ?? stated?.getAttribute("href") ?? stated?.getAttribute("content") ?? "",
  };
}

/** One that did not load shows its fallback. @param {any} element */
function isLoadedObject(element) {
  return element.localName === "object" && element.contentDocument !== null;
}

/** The children that a reader sees: those of the shadow tree, with slots filled. @param {any} element @returns {Node[]} */
function shownChildren(element) {
  if (element.localName === "select") return [...element.selectedOptions].slice(0, 1);
  if (element.localName === "video" || element.localName === "audio") return [];
  const slotted = element.localName === "slot" ? element.assignedNodes() : [];
  return slotted.length ? slotted : [...(element.shadowRoot ?? element).childNodes];
}

/** The address that a browser or SingleFile noted when it saved the page. */
function savedFrom() {
  const comments = [...document.childNodes, ...document.documentElement.childNodes];
  const notes = comments.filter((node) => node.nodeType === Node.COMMENT_NODE).map((node) => node.nodeValue);
  return /(?:saved from url=\(\d+\)|\burl: )(https?:\S+)/.exec(notes.join(" "))?.[1];
}
