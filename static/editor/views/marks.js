/** The highlights that are drawn over the page. */

import { letterOf } from "../commands/adjudicating.js";
import { h } from "../dom.js";
import { t } from "../strings.js";
import { colourOf } from "./sides-panel.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Span } from "../edits/blocks.js" */
/** @import { Sides } from "../edits/sides.js" */
/** @import { Anchors, Box } from "./anchors.js" */

/**
 * @param {Editor} editor @param {Anchors} anchors
 * @param {{top: number, bottom: number, scale: number}} view The part of the page that is shown.
 * @param {number | undefined} pointed The block under the pointer or the picker's aim.
 * @param {Span | null} span Text that is selected with the mouse. Nothing else is marked then.
 */
export function marks(editor, anchors, { top, bottom, scale }, pointed, span) {
  /** @param {Box} box @param {string} kind @param {string} [label] */
  function mark(box, kind, label) {
    const node = h("div", { className: `mark ${kind}` }, label && h("span", {}, label));
    node.style.left = `${box.left * scale}px`;
    node.style.top = `${(box.top - top) * scale}px`;
    node.style.width = `${(box.right - box.left) * scale}px`;
    node.style.height = `${(box.bottom - box.top) * scale}px`;
    return node;
  }

  /** @param {Block[]} blocks @param {string} kind */
  function lines(blocks, kind) {
    const inView = blocks.filter((block) => {
      const box = anchors.box(block);
      return box && box.bottom > top && box.top < bottom;
    });
    return inView.flatMap((block) => anchors.lines(block).map((line) => mark(line, kind)));
  }

  /** @param {number | null | undefined} id @param {string} kind @param {string} [label] */
  function frame(id, kind, label) {
    const row = id && editor.rowOf.get(id);
    const box = row && anchors.box(row.block);
    return box ? [mark(box, kind, label)] : [];
  }

  /** Each side's blocks in a cut, or else its parent and sibling. @param {Sides} sides @param {number} id */
  function ofSides(sides, id) {
    return sides.trees.flatMap((tree, side) => {
      /** @param {Block | undefined} block @param {string} label @param {string} [style] */
      const outline = (block, label, style = "") => {
        const box = block?.left_out === false && anchors.box(block);
        const node = box && mark(box, `of-side ${colourOf(side)} ${style}`, `${letterOf(side)} ${label}`);
        if (node) node.style.setProperty("--nth", String(side));
        return node || [];
      };
      if (sides.cutOf.has(id)) return sides.version(side, id).flatMap((block) => outline(block, t("block")));
      const { parent, sibling } = tree.get(id) ?? {};
      return [
        outline(tree.get(parent ?? 0), t("parent")),
        outline(tree.get(sibling ?? 0), t("sibling"), "dashed"),
      ].flat();
    });
  }

  if (span) return anchors.lines({ ranges: [span] }).map((line) => mark(line, "selected"));
  const current = editor.current?.block;
  const leftOut = editor.blocks.filter((block) => block.left_out);
  return [
    ...lines(leftOut, "veil"),
    ...lines(editor.selected, "selected"),
    ...(current && editor.sides?.differ(current)
      ? ofSides(editor.sides, current.id)
      : [
          ...frame(current?.parent, "related", t("parent")),
          ...frame(current?.sibling, "related sibling", t("sibling")),
        ]),
    ...frame(pointed, "hovered"),
  ];
}
