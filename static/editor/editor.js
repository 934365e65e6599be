/** The editor's state. Commands change it and views listen to it; it knows nothing of the DOM or the server. */

import { fromWire, needsWork, relinked } from "./edits/blocks.js";
import { History } from "./edits/history.js";
import { Sides } from "./edits/sides.js";
import { carryOn } from "./edits/suggest.js";
import { buildRows } from "./rows.js";

/** @import { Block } from "./edits/blocks.js" */
/** @import { Row } from "./rows.js" */
/** @import { Work } from "./work.js" */

/**
 * Why the blocks changed: an edit, accepting, a note, the parser's answer, or undo and the like.
 * @typedef {"correction" | "acceptance" | "remark" | "suggestion" | "history"} Cause
 *
 * @typedef {"outline" | "page"} Pane
 *
 * @typedef {object} Events
 * @property {() => void} draw Anything visible changed.
 * @property {(clicked?: Pane) => void} cursor The current block should be brought into view, except in a
 *   pane where it was clicked: nothing slides from under the pointer.
 * @property {(cause: Cause) => void} blocks
 * @property {(ids: Set<number>) => void} moved These rows changed without being edited themselves.
 * @property {(text: string) => void} say
 */

export class Editor {
  /** @type {History<{blocks: Block[], cursor: number, anchor: number}>} */
  history = new History();
  /** @type {Set<number>} */
  folded = new Set();
  /** @type {Set<number>} Left-out blocks that are shown. */
  opened = new Set();
  /** @type {Set<number>} Blocks that have been on screen as they now are. Only these can be accepted. */
  seen = new Set();
  /** @type {Row[]} */
  rows = [];
  /** @type {Map<number | null, Row>} */
  rowOf = new Map();
  /** @type {Block[]} The shown blocks from the anchor to the cursor. */
  selected = [];
  /** @type {Set<number>} */
  ids = new Set();
  /** @type {{[Name in keyof Events]: Events[Name][]}} */
  #listeners = { draw: [], cursor: [], blocks: [], moved: [], say: [] };

  /** @param {Work} work @param {Block[]} blocks */
  constructor(work, blocks) {
    this.schema = work.schema;
    this.assisted = work.assisted;
    this.stream = [...work.stream];
    this.isViewing = Boolean(work.viewing);
    const trees = work.gold?.sides.map((side) => side.blocks.map(fromWire)) ?? [];
    this.sides = work.gold && trees.length ? new Sides(trees, work.gold.cuts, this.stream) : null;
    this.blocks = this.#filled(blocks);
    const first =
      blocks.find((block) => block.id === work.block) ??
      blocks.find((block) => this.sides?.isOpen(block)) ??
      blocks.find((block) => this.sides?.differ(block)) ??
      blocks.find((block) => !block.left_out);
    this.cursor = (first ?? blocks[0])?.id ?? 0;
    this.anchor = this.cursor;
    this.refresh();
  }

  /** @template {keyof Events} Name @param {Name} name @param {Events[Name]} listener */
  on(name, listener) {
    this.#listeners[name].push(listener);
  }

  /** @template {keyof Events} Name @param {Name} name @param {Parameters<Events[Name]>} values */
  emit(name, ...values) {
    for (const listener of this.#listeners[name]) Reflect.apply(listener, null, values);
  }

  /** The row under the cursor, which only a page with no blocks lacks. */
  get current() {
    return this.rowOf.get(this.cursor);
  }

  /** The blocks that keep the page from being submitted. */
  get undone() {
    return this.blocks.filter((block) => this.sides?.isOpen(block) ?? needsWork(block));
  }

  /** @param {number} id @param {boolean} [extend] Keep the anchor, to select a run. @param {Pane} [clicked] */
  select(id, extend = false, clicked = undefined) {
    this.cursor = id;
    if (!extend) this.anchor = id;
    if (this.current?.hidden) this.refresh();
    else this.#draw();
    this.emit("cursor", clicked);
  }

  /**
   * Make one undoable edit, unless it changes nothing.
   * @param {Block[]} blocks @param {{cause?: Cause, cursor?: number}} [options]
   */
  edit(blocks, { cause = "correction", cursor } = {}) {
    if (this.#holds(blocks)) return;
    this.history.record(this.#state);
    const moved = relinked(this.blocks, blocks);
    for (const id of this.ids) moved.delete(id);
    if (cursor) this.cursor = this.anchor = cursor;
    this.#change(this.#filled(blocks), cause);
    this.emit("cursor");
    this.emit("moved", moved);
  }

  /** Take the parser's answer, as part of the edit that led to it. @param {Block[]} blocks */
  suggest(blocks) {
    if (this.#holds(blocks)) return;
    const moved = relinked(this.blocks, blocks);
    this.#change(blocks, "suggestion");
    this.emit("moved", moved);
  }

  /** @param {"undo" | "redo"} direction */
  travel(direction) {
    const { blocks, cursor, anchor } = this.history[direction](this.#state);
    const moved = relinked(this.blocks, blocks);
    Object.assign(this, { cursor, anchor });
    this.#change(blocks, "history");
    this.emit("cursor");
    this.emit("moved", moved);
  }

  /** Show a version from the server. Undo brings back the one it replaces. @param {Block[]} blocks */
  load(blocks) {
    this.history.record(this.#state);
    this.blocks = this.#filled(blocks);
    this.seen.clear();
    this.refresh();
    this.emit("cursor");
  }

  /** Make the rows again, opening whatever hides the cursor. */
  refresh() {
    Object.assign(this, buildRows(this.blocks, this.folded, this.opened));
    if (!this.current) this.cursor = this.blocks[0]?.id ?? 0;
    if (this.current?.hidden) {
      if (this.current.block.left_out) this.opened.add(this.cursor);
      for (const id of this.ancestors(this.cursor)) this.folded.delete(id);
      Object.assign(this, buildRows(this.blocks, this.folded, this.opened));
    }
    this.#draw();
  }

  /** Nearest first. @param {number} id */
  ancestors(id) {
    const ids = [];
    for (let at = this.rowOf.get(id)?.block.parent; at; at = this.rowOf.get(at)?.block.parent) ids.push(at);
    return ids;
  }

  /** With no parser and no side to go by, what is unreviewed follows the row above. @param {Block[]} blocks */
  #filled(blocks) {
    return this.assisted || this.sides || this.isViewing ? blocks : carryOn(blocks);
  }

  get #state() {
    return { blocks: this.blocks, cursor: this.cursor, anchor: this.anchor };
  }

  /** @param {Block[]} blocks */
  #holds(blocks) {
    return blocks.length === this.blocks.length && blocks.every((block, at) => block === this.blocks[at]);
  }

  /** @param {Block[]} blocks @param {Cause} cause */
  #change(blocks, cause) {
    for (const id of relinked(this.blocks, blocks)) this.seen.delete(id);
    this.blocks = blocks;
    this.refresh();
    this.emit("blocks", cause);
  }

  #draw() {
    const to = this.current?.position ?? 0;
    const from = this.rowOf.get(this.anchor)?.position ?? to;
    const rows = this.rows.slice(Math.min(from, to), Math.max(from, to) + 1);
    this.selected = rows.filter((row) => !row.gap).map((row) => row.block);
    this.ids = new Set(this.selected.map((block) => block.id));
    this.emit("draw");
  }
}
