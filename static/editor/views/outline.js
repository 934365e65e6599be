/** The outline. Row heights are worked out, not measured, so only the rows near the view need to exist. */

import { element, onUserScroll } from "../dom.js";
import { textOf } from "../edits/text.js";
import { HEIGHT, keyOf, RowNodes } from "./row-nodes.js";

/** @import { Editor } from "../editor.js" */
/** @import { Row } from "../rows.js" */
/** @import { Picker } from "./picker.js" */

/** Rows drawn beyond each edge of the view. */
const SPARE = 60;
const PAUSE = 200;
/** The pixels of a row that are not its text, at a typical depth. */
const FURNITURE = 340;

export class Outline {
  /** @type {Row[]} */
  #rows = [];
  /** The top of each row, then the bottom of the last. */
  #tops = [0];
  /** How far the pane is scrolled. Asking the pane would lay the page out in the middle of an edit. */
  #top = 0;
  #size = { width: 0, height: 0 };
  #catchUp = 0;
  /** None until the first pause, so that a page opens with only the rows in view. */
  #spare = 0;
  /** @type {(id: number) => void} The annotator scrolled, and this block is now in the middle. */
  onScroll = () => {};

  /** @param {Editor} editor @param {Picker} picker @param {boolean} hasPage */
  constructor(editor, picker, hasPage) {
    this.editor = editor;
    this.picker = picker;
    this.pane = element("outline");
    this.tree = element("tree");
    this.nodes = new RowNodes(this.tree, editor, picker, hasPage);
    this.scrollTo = onUserScroll(this.pane, () => {
      this.#top = this.pane.scrollTop;
      this.#spare = SPARE;
      this.draw();
      const middle = this.#rows[this.#rowAt(this.#top + this.#size.height / 2)];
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

  /** The row nearest to a height in the window, and what share of it lies above. @param {number} clientY */
  rowAtPointer(clientY) {
    const y = Math.max(0, clientY - this.tree.getBoundingClientRect().top);
    const at = this.#rowAt(y);
    const [top, height] = [this.#tops[at], this.#tops[at + 1] - this.#tops[at]];
    return { row: this.#rows[at], top, height, share: (y - top) / height };
  }

  /** @param {number} position */
  topOf(position) {
    return this.#tops[position];
  }

  /** The ids of the blocks whose rows are in view, at least up to their middle. */
  onScreen() {
    const top = this.#top;
    const inset = HEIGHT.short / 2;
    const rows = this.#rows.slice(this.#rowAt(top + inset), this.#rowAt(top + this.#size.height - inset) + 1);
    return rows.filter((row) => !row.gap).map((row) => row.block.id);
  }

  focus() {
    const node = this.nodes.get(this.editor.cursor);
    if (node !== document.activeElement) node?.focus({ preventScroll: true });
  }

  /** Scroll as little as shows a block with some rows around it. @param {number} id */
  reveal(id) {
    const at = this.editor.rowOf.get(id)?.position ?? 0;
    const { height } = this.#size;
    const top = Math.min(this.#top, this.#tops[at] - height * 0.12);
    this.#scroll(Math.max(top, this.#tops[at + 1] - height * 0.75));
  }

  /** Put the current row near the top, once there is little below it in view. */
  showWhatFollows() {
    const top = this.#tops[this.editor.current?.position ?? 0];
    if (top > this.#top + this.#size.height / 2) this.#scroll(top - this.#size.height * 0.12);
  }

  /** @param {number} id */
  centre(id) {
    this.#scroll(this.#tops[this.editor.rowOf.get(id)?.position ?? 0] - this.#size.height / 2);
  }

  /** @param {boolean} [all] Bring the rows out of view up to date too. Otherwise they follow in a pause. */
  draw(all = false) {
    const { editor, tree } = this;
    if (this.#rows !== editor.rows) this.#layOut();
    const [top, bottom] = [this.#rowAt(this.#top), this.#rowAt(this.#top + this.#size.height)];
    if (all) this.#spare = SPARE;
    const first = Math.max(0, top - this.#spare);
    const rows = this.#rows.slice(first, bottom + 1 + this.#spare);
    // The current row always exists, because it holds the focus.
    if (editor.current && !rows.includes(editor.current)) {
      rows[editor.current.position < first ? "unshift" : "push"](editor.current);
    }
    const focused = document.activeElement === document.body || this.pane.contains(document.activeElement);
    this.nodes.show(
      rows,
      this.#tops,
      ({ position }) => all || (position >= top - 1 && position <= bottom + 1),
    );
    clearTimeout(this.#catchUp);
    if (!all) this.#catchUp = setTimeout(() => this.draw(true), PAUSE);
    tree.classList.toggle("picking", this.picker.active);
    for (const id of this.onScreen()) editor.seen.add(id);
    if (focused) this.focus();
  }

  /** @param {number} top */
  #scroll(top) {
    if (top === this.#top) return;
    this.#top = this.scrollTo(top);
    this.draw();
  }

  #resize() {
    this.#top = this.pane.scrollTop;
    this.#size = { width: this.pane.clientWidth, height: this.pane.clientHeight };
    this.#layOut();
    this.draw();
  }

  /** Place the rows, keeping still the first that is in view. */
  #layOut() {
    const { editor } = this;
    const top = this.#top;
    const at = this.#rowAt(top);
    const [pinned, offset] = [this.#rows[at], top - this.#tops[at]];
    const room = this.#size.width - FURNITURE;
    let bottom = 0;
    this.#rows = editor.rows;
    this.#tops = [0];
    for (const { block, gap } of this.#rows) {
      bottom += gap ? HEIGHT.gap : heightFor(textOf(block, editor.stream), room);
      this.#tops.push(bottom);
    }
    this.tree.style.height = `${bottom}px`;
    const now = pinned && this.#rows.find((row) => keyOf(row) === keyOf(pinned));
    const wanted = now && top ? this.#tops[now.position] + offset : top;
    if (wanted !== top || bottom < top + this.#size.height) this.#top = this.scrollTo(wanted);
  }

  /** @param {number} y */
  #rowAt(y) {
    const below = this.#tops.findIndex((top) => top > y);
    return Math.max(0, below < 0 ? this.#rows.length - 1 : below - 1);
  }

  /** @param {Set<number>} ids */
  #mark(ids) {
    const glow = { offset: 0, backgroundColor: "#f0b42924" };
    for (const id of this.onScreen()) {
      if (!ids.has(id) || this.editor.ids.has(id)) continue;
      this.nodes.get(id)?.animate([glow], { duration: 1200, easing: "ease-in" });
    }
  }
}

/** Two lines for a picture, or for text that is unlikely to fit in one. @param {string} text @param {number} room */
function heightFor(text, room) {
  let width = 0;
  for (let at = 0; at < text.length && width <= room; at++) width += text.charCodeAt(at) < 0x2e80 ? 6.8 : 14;
  return text && width <= room ? HEIGHT.short : HEIGHT.tall;
}
