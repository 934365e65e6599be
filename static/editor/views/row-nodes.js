/** The outline's elements. Each lives as long as its row is near the view, and is drawn again only if it changed. */

import { h } from "../dom.js";
import { textOf } from "../edits/text.js";
import { drawGap, drawRow } from "./row.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block } from "../edits/blocks.js" */
/** @import { Row } from "../rows.js" */
/** @import { Picker } from "./picker.js" */

export const HEIGHT = { gap: 26, short: 32, tall: 50 };

/** A block's id or, for a gap, its first block's negated. @param {Row} row */
export const keyOf = (row) => (row.gap ? -row.block.id : row.block.id);

export class RowNodes {
  /** @type {Map<number, {node: HTMLElement, drawn: unknown[]}>} */
  #entries = new Map();
  /** @type {(block: Block) => string} */
  thumbnail = () => "";

  /** @param {HTMLElement} tree @param {Editor} editor @param {Picker} picker @param {boolean} hasPage */
  constructor(tree, editor, picker, hasPage) {
    this.tree = tree;
    this.editor = editor;
    this.picker = picker;
    this.hasPage = hasPage;
  }

  /** @param {number} id */
  get(id) {
    return this.#entries.get(id)?.node;
  }

  /**
   * Make the tree hold just these rows, in order.
   * @param {Row[]} rows @param {number[]} tops By position.
   * @param {(row: Row) => boolean} urgent Whether a row that has changed must be drawn again now.
   */
  show(rows, tops, urgent) {
    const keys = new Set(rows.map(keyOf));
    for (const [key, { node }] of this.#entries)
      if (!keys.has(key) && this.#entries.delete(key)) node.remove();
    let next = this.tree.firstElementChild;
    for (const row of rows) {
      const node = this.#nodeFor(row, urgent(row));
      const height = tops[row.position + 1] - tops[row.position];
      node.style.top = `${tops[row.position]}px`;
      node.style.height = `${height}px`;
      node.classList.toggle("tall", height === HEIGHT.tall);
      if (!row.gap) this.#setState(node, row);
      if (node === next) next = node.nextElementSibling;
      else this.tree.insertBefore(node, next);
    }
  }

  /** @param {Row} row @param {boolean} urgent */
  #nodeFor(row, urgent) {
    const { editor } = this;
    const { block, gap } = row;
    const known = this.#entries.get(keyOf(row));
    if (known && !urgent) return known.node;
    const node = known?.node ?? h("div", { className: gap ? "gap" : "row" });
    const look = gap ? null : this.#look(row);
    const drawn = look ? [block, ...Object.values(look)] : [gap, editor.rowOf.get(block.id)?.hidden];
    if (known?.drawn.every((value, at) => value === drawn[at])) return node;
    this.#entries.set(keyOf(row), { node, drawn });
    node.dataset.id = String(keyOf(row));
    if (look) drawRow(node, editor, block, look);
    else drawGap(node, editor, row);
    return node;
  }

  /** @param {Row} row @returns {import("./row.js").Look} */
  #look({ block, number, depth, crossing, farSibling, descendants }) {
    const { rowOf, folded, stream } = this.editor;
    return {
      number,
      depth,
      parent: crossing ? rowOf.get(block.parent)?.number : undefined,
      sibling: farSibling ? rowOf.get(block.sibling)?.number : undefined,
      descendants,
      folded: descendants > 0 && folded.has(block.id),
      hint: this.picker.hintFor(block.id),
      picture: textOf(block, stream) ? "" : this.thumbnail(block),
      lost: this.hasPage && !block.ranges.length,
    };
  }

  /** @param {HTMLElement} node @param {Row} row */
  #setState(node, { block: { id }, depth }) {
    const { cursor, current, ids } = this.editor;
    const attributes = {
      "aria-level": depth + 1,
      "aria-selected": ids.has(id),
      "aria-disabled": this.picker.active && !ids.has(id) && this.picker.hintFor(id) === undefined,
      tabindex: id === cursor ? 0 : -1,
    };
    for (const [name, value] of Object.entries(attributes)) {
      if (node.getAttribute(name) !== String(value)) node.setAttribute(name, String(value));
    }
    node.classList.toggle("current", id === cursor);
    node.classList.toggle("is-parent", id === current?.block.parent);
    node.classList.toggle("is-sibling", id === current?.block.sibling);
    node.classList.toggle("aimed", id === this.picker.aimed);
  }
}
