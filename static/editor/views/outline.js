/** The outline. Row heights are worked out, not measured, so only the rows near the view need to exist. */

import { element, h, onUserScroll } from "../dom.js";
import { nearestSiblings } from "../edits/repair.js";
import { textOf } from "../edits/text.js";
import { drawGap, drawRow } from "./row.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block } from "../edits/blocks.js" */
/** @import { Row } from "../rows.js" */
/** @import { Picker } from "./picker.js" */

const HEIGHT = { gap: 26, short: 32, tall: 50 };
/** Rows drawn beyond each edge of the view. */
const SPARE = 60;
/** The pixels of a row that are not its text, at a typical depth. */
const FURNITURE = 350;

export class Outline {
  /** @type {Map<number, {node: HTMLElement, drawn: unknown[]}>} By block id, negated for a gap. */
  #nodes = new Map();
  /** @type {Row[]} */
  #rows = [];
  /** The top of each row, then the bottom of the last. */
  #tops = [0];
  /** @type {Map<number, number>} */
  #nearest = new Map();
  #size = { width: 0, height: 0 };
  /** @type {(block: Block) => string} */
  thumbnail = () => "";
  /** @type {(id: number) => void} The annotator scrolled, and this block is now in the middle. */
  onScroll = () => {};

  /** @param {Editor} editor @param {Picker} picker @param {boolean} hasPage */
  constructor(editor, picker, hasPage) {
    this.editor = editor;
    this.picker = picker;
    this.hasPage = hasPage;
    this.pane = element("outline");
    this.tree = element("tree");
    this.scrollTo = onUserScroll(this.pane, () => {
      this.draw();
      const middle = this.#rows[this.#rowAt(this.pane.scrollTop + this.#size.height / 2)];
      if (middle && !middle.gap) this.onScroll(middle.block.id);
    });
    editor.on("draw", () => this.draw());
    editor.on("cursor", (clicked) => clicked !== "outline" && this.reveal(editor.cursor));
    editor.on("moved", (ids) => this.#mark(ids));
    new ResizeObserver(() => this.#resize()).observe(this.pane);
    this.#resize();
  }

  /** The row that an event happened in. @param {Event} event */
  rowFor({ target }) {
    const node = /** @type {Element} */ (target).closest(".row, .gap");
    const key = Number(node?.getAttribute("data-id"));
    return this.#rows.find((row) => keyOf(row) === key);
  }

  /** The ids of the blocks whose rows are in view, at least up to their middle. */
  onScreen() {
    const top = this.pane.scrollTop;
    const inset = HEIGHT.short / 2;
    const rows = this.#rows.slice(this.#rowAt(top + inset), this.#rowAt(top + this.#size.height - inset) + 1);
    return rows.filter((row) => !row.gap).map((row) => row.block.id);
  }

  focus() {
    this.#nodes.get(this.editor.cursor)?.node.focus({ preventScroll: true });
  }

  /** Scroll as little as shows a block with some rows around it. @param {number} id */
  reveal(id) {
    const at = this.editor.rowOf.get(id)?.position ?? 0;
    const { height } = this.#size;
    const top = Math.min(this.pane.scrollTop, this.#tops[at] - height * 0.12);
    this.#scroll(Math.max(top, this.#tops[at + 1] - height * 0.75));
  }

  /** Put the current row near the top, once there is little below it in view. */
  showWhatFollows() {
    const top = this.#tops[this.editor.current?.position ?? 0];
    if (top > this.pane.scrollTop + this.#size.height / 2) this.#scroll(top - this.#size.height * 0.12);
  }

  /** @param {number} id */
  centre(id) {
    this.#scroll(this.#tops[this.editor.rowOf.get(id)?.position ?? 0] - this.#size.height / 2);
  }

  draw() {
    const { editor, tree } = this;
    if (this.#rows !== editor.rows) this.#layOut();
    const top = this.pane.scrollTop;
    const onScreen = this.onScreen();
    const first = Math.max(0, this.#rowAt(top) - SPARE);
    const rows = this.#rows.slice(first, this.#rowAt(top + this.#size.height) + SPARE);
    // The current row always exists, because it holds the focus.
    if (editor.current && !rows.includes(editor.current)) {
      rows[editor.current.position < first ? "unshift" : "push"](editor.current);
    }
    const focused = document.activeElement === document.body || this.pane.contains(document.activeElement);
    const keys = new Set(rows.map(keyOf));
    for (const [key, { node }] of this.#nodes) if (!keys.has(key) && this.#nodes.delete(key)) node.remove();
    let next = tree.firstElementChild;
    for (const node of rows.map((row) => this.#update(row))) {
      if (node === next) next = node.nextElementSibling;
      else tree.insertBefore(node, next);
    }
    tree.classList.toggle("picking", this.picker.active);
    for (const id of onScreen) editor.seen.add(id);
    if (focused) this.focus();
  }

  /** @param {number} top */
  #scroll(top) {
    if (top === this.pane.scrollTop) return;
    this.scrollTo(top);
    this.draw();
  }

  #resize() {
    this.#size = { width: this.pane.clientWidth, height: this.pane.clientHeight };
    this.#layOut();
    this.draw();
  }

  /** Place the rows, keeping still the first that is in view. */
  #layOut() {
    const { editor } = this;
    const top = this.pane.scrollTop;
    const at = this.#rowAt(top);
    const [pinned, offset] = [this.#rows[at], top - this.#tops[at]];
    const room = this.#size.width - FURNITURE;
    let bottom = 0;
    this.#rows = editor.rows;
    this.#nearest = nearestSiblings(editor.blocks);
    this.#tops = [0];
    for (const { block, gap } of this.#rows) {
      bottom += gap ? HEIGHT.gap : heightFor(textOf(block, editor.stream), room);
      this.#tops.push(bottom);
    }
    this.tree.style.height = `${bottom}px`;
    const now = pinned && this.#rows.find((row) => keyOf(row) === keyOf(pinned));
    if (now && top) this.scrollTo(this.#tops[now.position] + offset);
  }

  /** @param {number} y */
  #rowAt(y) {
    const below = this.#tops.findIndex((top) => top > y);
    return Math.max(0, below < 0 ? this.#rows.length - 1 : below - 1);
  }

  /** @param {Row} row */
  #update(row) {
    const { editor, picker } = this;
    const { block, gap, position } = row;
    const key = keyOf(row);
    const entry = this.#nodes.get(key) ?? { node: h("div", { className: gap ? "gap" : "row" }), drawn: [] };
    const { node, drawn } = entry;
    this.#nodes.set(key, entry);
    const look = gap ? null : this.#look(row);
    entry.drawn = look
      ? [block, ...Object.values(look)]
      : [block, gap?.length, editor.rowOf.get(-key)?.hidden];
    if (entry.drawn.some((value, at) => value !== drawn[at])) {
      node.dataset.id = String(key);
      if (look) drawRow(node, editor, block, look);
      else drawGap(node, editor, row);
    }
    node.style.top = `${this.#tops[position]}px`;
    node.style.height = `${this.#tops[position + 1] - this.#tops[position]}px`;
    if (gap) return node;
    const current = editor.current?.block;
    const selected = String(editor.ids.has(key));
    if (node.ariaSelected !== selected) node.ariaSelected = selected;
    node.tabIndex = key === editor.cursor ? 0 : -1;
    node.classList.toggle("tall", this.#tops[position + 1] - this.#tops[position] === HEIGHT.tall);
    node.classList.toggle("current", key === editor.cursor);
    node.classList.toggle("is-parent", key === current?.parent);
    node.classList.toggle("is-sibling", key === current?.sibling);
    node.classList.toggle("aimed", key === picker.aimed);
    return node;
  }

  /** @param {Row} row @returns {import("./row.js").Look} */
  #look({ block, number, depth, crossing, descendants }) {
    const { rowOf, folded, stream } = this.editor;
    return {
      number,
      depth,
      parent: crossing ? rowOf.get(block.parent)?.number : undefined,
      sibling: block.sibling === this.#nearest.get(block.id) ? undefined : rowOf.get(block.sibling)?.number,
      descendants,
      folded: descendants > 0 && folded.has(block.id),
      hint: this.picker.hintFor(block.id),
      picture: textOf(block, stream) ? "" : this.thumbnail(block),
      lost: this.hasPage && !block.ranges.length,
    };
  }

  /** @param {Set<number>} ids */
  #mark(ids) {
    const glow = { offset: 0, boxShadow: "inset 0 0 0 30px #f0b42944" };
    for (const id of this.onScreen()) {
      if (ids.has(id)) this.#nodes.get(id)?.node.animate([glow], { duration: 1400, easing: "ease-in" });
    }
  }
}

/** @param {Row} row */
const keyOf = (row) => (row.gap ? -row.block.id : row.block.id);

/** Two lines for a picture, or for text that is unlikely to fit in one. @param {string} text @param {number} room */
function heightFor(text, room) {
  let width = 0;
  for (let at = 0; at < text.length && width <= room; at++) width += text.charCodeAt(at) < 0x2e80 ? 7 : 14;
  return text && width <= room ? HEIGHT.short : HEIGHT.tall;
}
