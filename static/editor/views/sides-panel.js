/** Each side's answer at the current block, in columns above the outline. */

import { letterOf } from "../commands/adjudicating.js";
import { element, h } from "../dom.js";
import { differences } from "../edits/sides.js";
import { t, tn } from "../strings.js";
import { chip, excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Edge } from "../edits/blocks.js" */
/** @import { Sides } from "../edits/sides.js" */

/** The class that gives an element a side's colour. @param {number} side */
export const colourOf = (side) => `side-${side % 5}`;

/** Call it before the buttons are set up. @param {Editor} editor @param {Sides} sides @param {(string | null)[]} names */
export function showSides(editor, sides, names) {
  /** @param {number} side @param {Block} block @param {Edge} edge */
  function edgeLine(side, block, edge) {
    const end = sides.trees[side].get(block[edge] ?? 0);
    /** @param {Edge | `${Edge}_relation`} field */
    const differs = (field) => sides.trees.some((tree) => tree.get(block.id)?.[field] !== block[field]);
    const number = end && editor.rowOf.get(end.id)?.number;
    const relation = chip(editor, block, edge);
    relation?.classList.toggle("differs", differs(`${edge}_relation`));
    const text = h(
      differs(edge) ? "mark" : "span",
      { className: "end" },
      end ? h("span", { className: "text", dir: "auto" }, excerpt(editor, end)) : t("None"),
    );
    text.title = text.textContent;
    return h(
      "div",
      { className: "answer" },
      h("span", { className: "what" }, edge === "parent" ? t("Parent") : t("Sibling")),
      h("span", { className: "number" }, number !== undefined && number >= 0 && String(number)),
      text,
      relation,
    );
  }

  /** One of a side's blocks in a cut. @param {Block} block */
  function blockLine(block) {
    const text = excerpt(editor, block);
    // Where a block ends matters as much as where it begins.
    const ends = text.length > 80 ? `${text.slice(0, 40)} … ${excerpt(editor, block, -30)}` : text;
    return h(
      "div",
      { className: "answer piece", title: text },
      h(block.left_out ? "s" : "span", { className: "text", dir: "auto" }, ends.toWellFormed()),
      block.left_out ? h("span", { className: "muted" }, t("left out")) : chip(editor, block, "parent"),
    );
  }

  /** @param {Block} block */
  const remarks = ({ note, unsure }) =>
    (note || unsure) &&
    h(
      "p",
      { className: "remark" },
      unsure && h("span", { className: "badge warn" }, t("unsure")),
      h("bdi", {}, note),
    );

  /** @param {number} side @param {number} id */
  function answer(side, id) {
    const blocks = sides.version(side, id);
    const own = sides.trees[side].get(id);
    const edges =
      own?.left_out === false ? [edgeLine(side, own, "parent"), edgeLine(side, own, "sibling")] : [];
    const lines = sides.cutOf.has(id) || !edges.length ? blocks.map(blockLine) : [];
    return [...lines, ...edges, ...blocks.flatMap((block) => remarks(block) || [])];
  }

  const columns = names.map((name, side) => {
    const button = h("button");
    button.dataset.command = `pick-${side}`;
    const label = name ?? t("Side {side}", { side: letterOf(side) });
    const body = h("div", { className: "answers", tabIndex: 0, role: "group", ariaLabel: label });
    const head = h("div", { className: "head" }, h("bdi", { className: "one-line" }, label), button);
    return { body, node: h("div", { className: `side ${colourOf(side)}` }, head, body) };
  });
  element("sides-columns").append(...columns.map(({ node }) => node));

  editor.on("draw", () => {
    const block = editor.current?.block;
    const all = differences(editor.blocks, sides);
    const open = all.filter((each) => each.open).length;
    const chosen = block && !sides.isOpen(block) && sides.differ(block) ? sides.behind(block) : [];
    element("sides-count").textContent = open
      ? tn(open, "1 difference to settle", "{n} differences to settle")
      : tn(all.length, "1 difference, settled", "{n} differences, all settled");
    element("sides-what").textContent = block ? describe(block, sides) : "";
    for (const [side, { node, body }] of columns.entries()) {
      node.classList.toggle("chosen", chosen.includes(side));
      body.replaceChildren(...(block ? answer(side, block.id) : []));
    }
  });
}

/** @param {Block} block @param {Sides} sides */
function describe(block, sides) {
  if (sides.cutOf.has(block.id)) return t("The blocks differ here.");
  if (!sides.known.has(block.id)) return t("No side has this block.");
  return sides.differ(block) ? t("The edges differ here.") : t("All sides agree on this block.");
}
