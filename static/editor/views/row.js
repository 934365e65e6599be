/** What one row of the outline looks like. */

import { letterOf } from "../commands/adjudicating.js";
import { h, icon } from "../dom.js";
import { isDoubtful } from "../edits/accept.js";
import { needsWork } from "../edits/blocks.js";
import { textOf } from "../edits/text.js";
import { t, tn } from "../strings.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Edge } from "../edits/blocks.js" */
/** @import { Sides } from "../edits/sides.js" */
/** @import { Row } from "../rows.js" */

/** A block's text for a line or two. @param {Editor} editor @param {Block} block @param {number} [from] From the end, if negative. */
export const excerpt = (editor, block, from = 0) =>
  textOf(block, editor.stream).slice(from).slice(0, 400).toWellFormed() || t("Picture");

/** The relation on one of a block's edges: solid if decided, dashed if suggested. @param {Editor} editor @param {Block} block @param {Edge} edge */
export function chip(editor, block, edge) {
  if (!block[edge]) return null;
  const name = block[`${edge}_relation`];
  if (!name) return h("span", { className: `chip ${edge} missing` }, t("relation?"));
  const suggested = block.origins[`${edge}_relation`] === "unreviewed";
  const title = suggested ? t("{name}, suggested", { name }) : name;
  const node = h("span", { className: `chip ${edge}`, title }, h("span", {}, name));
  node.classList.toggle("suggested", suggested);
  const relation = editor.schema[`${edge}_relations`].find((candidate) => candidate.name === name);
  node.style.setProperty("--colour", relation?.colour ?? "gray");
  return node;
}

/**
 * All that a row shows beyond its block. It is drawn again only when one of these, or the block, changes.
 * @typedef {object} Look
 * @property {number} number
 * @property {number} depth
 * @property {number | undefined} parent Its number, if the row names it.
 * @property {number | undefined} sibling Its number, if it is not the nearest.
 * @property {number} descendants
 * @property {boolean} folded
 * @property {string | undefined} hint
 * @property {string} picture The address of a thumbnail.
 * @property {boolean} lost It was imported, and is not on the page.
 */

/** @param {HTMLElement} node @param {Editor} editor @param {Block} block @param {Look} look */
export function drawRow(node, editor, block, look) {
  const { number, depth, descendants, folded, hint } = look;
  const words = textOf(block, editor.stream);
  node.role = "treeitem";
  node.ariaExpanded = descendants ? String(!folded) : null;
  node.style.setProperty("--depth", String(depth));
  node.classList.toggle("left-out", block.left_out);
  node.classList.toggle("unreviewed", needsWork(block));
  node.classList.toggle("break", block.sibling_relation === "Break");
  node.classList.toggle("sibling-suggested", block.origins.sibling_relation === "unreviewed");
  node.classList.toggle("disputed", Boolean(editor.sides?.isOpen(block)));
  node.classList.toggle("target", hint !== undefined);
  node.replaceChildren(
    h("span", { className: "number" }, hint ? h("kbd", {}, hint) : number >= 0 && String(number)),
    h("span", { className: "gutter" }, chip(editor, block, "sibling"), pointer(look.sibling, t("Sibling"))),
    h(
      "span",
      { className: "body" },
      h("span", { className: descendants ? "twisty" : "bullet" }),
      look.picture && h("img", { src: look.picture, alt: "", loading: "lazy", decoding: "async" }),
      h("span", { className: words ? "text" : "text picture", dir: "auto" }, excerpt(editor, block)),
      folded && h("span", { className: "badge" }, `+${descendants}`),
      block.unsure && h("span", { className: "badge warn" }, t("unsure")),
      block.note &&
        h("span", { className: "badge note", title: block.note }, icon("note"), h("bdi", {}, block.note)),
      ...(editor.sides ? sideBadges(editor.sides, block) : []),
      look.lost && h("span", { className: "badge warn" }, t("not on the page")),
    ),
    h("span", { className: "edge" }, pointer(look.parent, t("Parent")), chip(editor, block, "parent")),
    status(block),
  );
}

/** Whether the sides differ at a block, whose answer it has, and whether any remarked on it. @param {Sides} sides @param {Block} block */
function sideBadges(sides, block) {
  const badge = (/** @type {string} */ tone, /** @type {string} */ text) =>
    h("span", { className: `badge ${tone}` }, text);
  const versions = sides.trees.flatMap((tree) => tree.get(block.id) ?? []);
  const chosen = sides.behind(block).map(letterOf).join(" ") || t("own answer");
  return [
    versions.some(({ note }) => note) && badge("", t("note")),
    versions.some(({ unsure }) => unsure) && badge("", t("unsure")),
    sides.differ(block) && (sides.isOpen(block) ? badge("warn", t("differs")) : badge("good", chosen)),
  ];
}

/** @param {number | undefined} number @param {string} title */
const pointer = (number, title) =>
  number !== undefined && h("span", { className: "pointer", title }, `↑${number}`);

/** @param {Block} block */
function status(block) {
  if (block.left_out) return h("span");
  const mark = (/** @type {string} */ kind, /** @type {string} */ label) =>
    h("span", { className: `status ${kind}`, role: "img", ariaLabel: label, title: label });
  if (!needsWork(block)) return mark("reviewed", t("Reviewed"));
  if (block.confidence === null) return mark("open", t("Not reviewed"));
  const percent = `${Math.min(99, Math.floor(block.confidence * 100))}%`;
  const title = t("Not reviewed. The parser is {percent} sure.", { percent });
  return h("span", { className: isDoubtful(block) ? "status doubtful" : "status", title }, percent);
}

/** The quiet row that stands for a run of left-out blocks. @param {HTMLElement} node @param {Editor} editor @param {Row} row */
export function drawGap(node, editor, { block, gap = [] }) {
  const count = tn(gap.length, "1 block left out", "{n} blocks left out");
  const closed = editor.rowOf.get(block.id)?.hidden;
  const samples = closed ? gap.slice(0, 8).map((each) => h("bdi", {}, excerpt(editor, each))) : [];
  node.role = "group";
  node.ariaLabel = count;
  node.classList.toggle("closed", closed);
  node.replaceChildren(
    h("span", { className: "twisty" }),
    h("span", {}, count),
    gap.some((each) => editor.sides?.isOpen(each))
      ? h("span", { className: "badge warn" }, t("differs"))
      : "",
    h("span", { className: "samples" }, ...samples),
  );
}
