/** Dragging rows: onto an earlier row to make it the parent, or between rows to move there. */

import { element } from "../dom.js";
import { kept, NOBODY } from "../edits/blocks.js";
import { drop, parentsAfter, withDescendants } from "../edits/drop.js";
import { legalParents, setParent } from "../edits/parent.js";
import { t } from "../strings.js";
import { onDrag } from "./pointer.js";

/** @import { Editor } from "../editor.js" */
/** @import { Row } from "../rows.js" */
/** @import { Outline } from "./outline.js" */
/** @typedef {{parent: number, after?: number, top: number, height: number}} Target With no `after`, the order stays. */

/** A level of indentation, in pixels. */
const STEP = 18;
/** The share of a row's height, at its top and at its bottom, that means "between". */
const RIM = 0.27;

/** @param {Editor} editor @param {Outline} outline */
export function setUpDragging(editor, outline) {
  const marker = element("drop");
  const depthUnder = (/** @type {number} */ parent) => (editor.rowOf.get(parent)?.depth ?? -1) + 1;

  /** @param {number} clientY @param {number} depth The one that the pointer asks for. @returns {Target | null} */
  function targetAt(clientY, depth) {
    const { blocks, ids, rowOf } = editor;
    const { row, top, height, share } = outline.rowAtPointer(clientY);
    const moving = withDescendants(blocks, ids);
    const all = kept(blocks);
    const isOwn = moving.has(row.block.id);
    if (!isOwn && share > RIM && share < 1 - RIM && legalParents(blocks, ids).includes(row.block.id)) {
      return { parent: row.block.id, top, height };
    }
    const first = /** @type {Row} */ (rowOf.get(all.find((block) => moving.has(block.id))?.id ?? 0));
    const below = isOwn ? first.position : row.position + Number(share > 0.5);
    const positionOf = (/** @type {number} */ id) => rowOf.get(id)?.position ?? 0;
    const after = all.findLast(({ id }) => !moving.has(id) && positionOf(id) < below)?.id ?? NOBODY;
    const miss = (/** @type {number} */ parent) => Math.abs(depthUnder(parent) - depth);
    const [parent] = parentsAfter(blocks, ids, after)
      .filter((id) => !rowOf.get(id)?.hidden)
      .sort((a, b) => miss(a) - miss(b));
    return parent === undefined ? null : { parent, after, top: outline.topOf(below), height: 0 };
  }

  onDrag(outline.tree, outline.pane, (start) => {
    const row = outline.rowFor(start);
    if (!row || row.block.left_out || outline.picker.active) return null;
    if (!editor.ids.has(row.block.id)) editor.select(row.block.id, false, "outline");
    /** @type {Target | null} */
    let target = null;
    return {
      move({ clientX, clientY }) {
        const depth = row.depth + Math.round((clientX - start.clientX) / STEP);
        target = clientX < outline.pane.getBoundingClientRect().left ? null : targetAt(clientY, depth);
        marker.hidden = !target;
        if (!target) return;
        marker.style.top = `${target.top}px`;
        marker.style.height = `${target.height}px`;
        marker.style.setProperty("--depth", String(depthUnder(target.parent)));
        marker.classList.toggle("between", target.after !== undefined);
        const n = editor.rowOf.get(target.parent)?.number;
        marker.dataset.label = n === undefined ? t("No parent") : t("Under block {n}", { n });
      },
      end(dropped) {
        marker.hidden = true;
        if (!dropped || !target) return;
        const { blocks, ids } = editor;
        const { parent, after } = target;
        if (after === undefined) editor.edit(setParent(blocks, ids, parent));
        else editor.edit(drop(blocks, ids, after, parent));
      },
    };
  });
}
