/** The highlights that are drawn over the page. */

import { h } from "../dom.js";
import { t } from "../strings.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Span } from "../edits/blocks.js" */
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

  if (span) return anchors.lines({ ranges: [span] }).map((line) => mark(line, "selected"));
  const current = editor.current?.block;
  const leftOut = editor.blocks.filter((block) => block.left_out);
  return [
    ...lines(leftOut, "veil"),
    ...lines(editor.selected, "selected"),
    ...frame(current?.parent, "related", t("parent")),
    ...frame(current?.sibling, "related sibling", t("sibling")),
    ...frame(pointed, "hovered"),
  ];
}
