// A script can nest elements in ways that no parser would, and Chromium and lxml mend bad nesting
// differently. These rules find each such place, so that a snapshot is the same tree in both.

/** Both parsers let anything stand inside this element, and neither closes its ancestors from within. */
export const BARRIER = { tag: "applet", attributes: ' style="display:contents"' };

/** lxml gives up at 256 levels, unless it is told not to. */
export const MAX_DEPTH = 200;

const words = (/** @type {string} */ text) => new Set(text.split(/\s+/));

const CLOSES_PARAGRAPH = words(`address article aside blockquote center details dialog dir div dl fieldset
  figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li dd dt main menu nav ol p pre search
  section summary table ul`);
const BARRIERS = words("applet caption table td th marquee foreignobject");
const LISTS = words("ul ol dl menu dir");
const HEADING = /^h[1-6]$/;

/** For each parent, the children that make libxml2 close it. */
const CLOSED_BY = new Map(
  Object.entries({
    a: "fieldset table",
    address: "dd dl dt form li ul",
    "b i": "center p",
    "big s small strike tt u": "p",
    font: "center",
    dt: "dl",
    "dir menu": "dd dl dt form ul",
    dl: "form li",
    "h1 h2 h3 h4 h5 h6": "fieldset form li p table",
    legend: "fieldset",
    ol: "form",
    pre: "dd dl dt fieldset form li table ul",
    ul: "address form menu pre",
  }).flatMap(([parents, children]) => [...words(parents)].map((parent) => [parent, words(children)])),
);

/** For each part of a table, the children that it may have, and the one that any other is wrapped in. */
const TABLE_CHILDREN = new Map([
  ["table", ["tbody", "thead", "tfoot", "caption", "colgroup"]],
  ["tbody", ["tr"]],
  ["thead", ["tr"]],
  ["tfoot", ["tr"]],
  ["tr", ["td", "th"]],
  ["colgroup", ["col"]],
]);
const TABLE_PARTS = new Set([...TABLE_CHILDREN.values()].flat());

/** Whether an element needs a barrier around it. @param {string} tag @param {string[]} open Its ancestors. */
export function needsBarrier(tag, open) {
  const parent = open.at(-1) ?? "";
  if (CLOSED_BY.get(parent)?.has(tag) || (HEADING.test(tag) && HEADING.test(parent))) return true;
  const isItem = tag === "li" || tag === "dd" || tag === "dt";
  let inList = false;
  for (let index = open.length - 1; index >= 0 && !BARRIERS.has(open[index]); index--) {
    const ancestor = open[index];
    inList ||= LISTS.has(ancestor);
    if (ancestor === "p" && CLOSES_PARAGRAPH.has(tag)) return true;
    if (ancestor === tag && (tag === "a" || tag === "button" || tag === "nobr")) return true;
    if (isItem && !inList && (tag === "li" ? ancestor === "li" : ancestor === "dd" || ancestor === "dt"))
      return true;
  }
  return false;
}

/** The part of a table that must come between a parent and its child, if any. @param {string} tag @param {string} parent */
export function missingTablePart(tag, parent) {
  const allowed = TABLE_CHILDREN.get(parent);
  return allowed && tag !== "style" && !allowed.includes(tag) ? allowed[0] : null;
}

/** Whether a parser would drop this tag here. @param {string} tag @param {string[]} open */
export function isOutOfPlace(tag, open) {
  if (TABLE_PARTS.has(tag)) return !TABLE_CHILDREN.has(open.at(-1) ?? "");
  return /^(form|html|body)$/.test(tag) && open.includes(tag);
}
