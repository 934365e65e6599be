/**
 * The frozen page. Its frame is only as tall as the pane and follows the pane's scrolling, so that the
 * page's own viewport units hold. An overlay draws the highlights and takes the pointer, so the frame
 * never gets the focus.
 */

import { element, h, onUserScroll } from "../dom.js";
import { kept } from "../edits/blocks.js";
import { t } from "../strings.js";
import { Anchors } from "./anchors.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block } from "../edits/blocks.js" */
/** @import { Work } from "../work.js" */
/** @import { Box } from "./anchors.js" */
/** @import { Picker } from "./picker.js" */

const MARGIN = 28;
const LARGEST_SCALE = 1.1;

export class PageView {
  /** @type {Anchors | null} Set once the snapshot has loaded. */
  anchors = null;
  #scale = 1;
  #whole = false;
  #hovered = 0;
  #frameRequest = 0;
  onLoad = () => {};
  /** @type {(id: number, event: MouseEvent) => void} */
  onClick = () => {};
  /** @type {(id: number) => void} The annotator scrolled, and this block is now in the middle. */
  onScroll = () => {};

  /** @param {Editor} editor @param {Picker} picker @param {Work} work @param {string} url */
  constructor(editor, picker, work, url) {
    this.editor = editor;
    this.picker = picker;
    this.width = work.width;
    this.pane = element("page-scroller");
    this.overlay = element("overlay");
    this.frame = /** @type {HTMLIFrameElement} */ (element("snapshot"));
    this.scrollTo = onUserScroll(this.pane, () => this.#scrolled());
    this.frame.style.width = `${work.width}px`;
    this.frame.style.height = `${this.pane.clientHeight}px`;
    this.frame.src = url;
    this.frame.addEventListener("load", () => {
      const page = this.frame.contentDocument;
      if (!page?.body) return;
      this.anchors = new Anchors(page, editor.stream, work.runs);
      new ResizeObserver(() => this.#fit()).observe(this.pane);
      this.onLoad();
    });
    editor.on("draw", () => this.#draw());
    editor.on("cursor", (clicked) => clicked !== "page" && this.reveal(editor.cursor));
    this.overlay.addEventListener("mousemove", (event) => this.hover(this.#blockAt(event)?.id ?? 0));
    this.overlay.addEventListener("mouseleave", () => this.hover(0));
    this.overlay.addEventListener("click", (event) => {
      const block = this.#blockAt(event);
      if (block) this.onClick(block.id, event);
    });
    element("zoom").addEventListener("click", () => {
      this.#whole = !this.#whole;
      element("zoom").textContent = this.#whole ? t("Main content") : t("Whole page");
      this.#fit();
    });
  }

  /** @param {number} id Or 0, for none. */
  hover(id) {
    if (id === this.#hovered) return;
    this.#hovered = id;
    this.#draw();
  }

  /** Scroll to a block, unless it is well in view. @param {number} id */
  reveal(id) {
    const box = this.#boxOf(id);
    if (!box) return;
    const { scrollTop, clientHeight, scrollLeft, clientWidth } = this.pane;
    const [top, bottom] = [box.top * this.#scale - scrollTop, box.bottom * this.#scale - scrollTop];
    if (top < clientHeight * 0.08 || bottom > clientHeight * 0.85) {
      const room = Math.max(MARGIN, Math.min(clientHeight * 0.3, (clientHeight - (bottom - top)) / 2));
      this.scrollTo(scrollTop + top - room);
    }
    const [left, right] = [box.left * this.#scale - scrollLeft, box.right * this.#scale - scrollLeft];
    if (right < MARGIN || left > clientWidth - MARGIN)
      this.pane.scrollLeft += (left + right - clientWidth) / 2;
    this.#draw();
  }

  /** @param {number} id */
  centre(id) {
    const box = this.#boxOf(id);
    if (box) this.scrollTo(((box.top + box.bottom) / 2) * this.#scale - this.pane.clientHeight / 2);
    this.#draw();
  }

  /** @param {number} id */
  #boxOf(id) {
    const block = this.editor.rowOf.get(id)?.block;
    return block && this.anchors?.box(block);
  }

  /** Scale the page so that the column of kept blocks fills the pane. */
  #fit() {
    const { anchors, frame, pane } = this;
    if (!anchors || !pane.clientWidth) return;
    frame.contentWindow?.scrollTo({ top: 0, behavior: "instant" });
    const boxes = this.#whole ? [] : kept(this.editor.blocks).flatMap((block) => anchors.box(block) ?? []);
    const [left, right] = column(boxes, this.width);
    this.#scale = Math.min(LARGEST_SCALE, pane.clientWidth / (right - left));
    frame.style.height = `${pane.clientHeight / this.#scale}px`;
    const { style } = element("page-sheet");
    style.setProperty("--scale", String(this.#scale));
    style.setProperty("--view", `${pane.clientHeight}px`);
    style.width = `${Math.floor(this.width * this.#scale)}px`;
    style.height = `${(anchors.page.scrollingElement?.scrollHeight ?? 0) * this.#scale}px`;
    anchors.forget();
    pane.scrollLeft = ((left + right) / 2) * this.#scale - pane.clientWidth / 2;
    this.reveal(this.editor.cursor);
    this.#draw();
  }

  #scrolled() {
    this.#draw();
    const middle = (this.pane.scrollTop + this.pane.clientHeight / 2) / this.#scale;
    let best = { id: 0, distance: Infinity };
    for (const block of kept(this.editor.blocks)) {
      const box = this.anchors?.box(block);
      const distance = box ? Math.abs((box.top + box.bottom) / 2 - middle) : Infinity;
      if (distance < best.distance) best = { id: block.id, distance };
    }
    if (best.id) this.onScroll(best.id);
  }

  /** @param {MouseEvent} event */
  #blockAt({ clientX, clientY }) {
    const { left, top } = element("page-sheet").getBoundingClientRect();
    return this.anchors?.blockAt(
      this.editor.blocks,
      (clientX - left) / this.#scale,
      (clientY - top) / this.#scale,
    );
  }

  #draw() {
    this.#frameRequest ||= requestAnimationFrame(() => {
      this.#frameRequest = 0;
      if (this.anchors) this.#paint(this.anchors);
    });
  }

  /** @param {Anchors} anchors */
  #paint(anchors) {
    const { editor, pane } = this;
    const scale = this.#scale;
    const [top, bottom] = [pane.scrollTop / scale, (pane.scrollTop + pane.clientHeight) / scale];
    this.frame.contentWindow?.scrollTo({ top, behavior: "instant" });
    const inView = (/** @type {Block} */ block) => {
      const box = anchors.box(block);
      return box && box.bottom > top && box.top < bottom;
    };
    /** @param {Box} box @param {string} kind @param {string} [label] */
    const mark = (box, kind, label) => {
      const node = h("div", { className: `mark ${kind}` }, label && h("span", {}, label));
      node.style.left = `${box.left * scale}px`;
      node.style.top = `${(box.top - top) * scale}px`;
      node.style.width = `${(box.right - box.left) * scale}px`;
      node.style.height = `${(box.bottom - box.top) * scale}px`;
      return node;
    };
    /** @param {Block[]} blocks @param {string} kind */
    const lines = (blocks, kind) =>
      blocks.filter(inView).flatMap((block) => anchors.lines(block).map((line) => mark(line, kind)));
    /** @param {number | null | undefined} id @param {string} kind @param {string} [label] */
    const frame = (id, kind, label) => {
      const box = id && this.#boxOf(id);
      return box ? [mark(box, kind, label)] : [];
    };
    const current = editor.current?.block;
    const veiled = editor.blocks.filter((block) => block.left_out && !editor.ids.has(block.id));
    this.overlay.classList.toggle("on-block", this.#hovered !== 0);
    this.overlay.replaceChildren(
      ...lines(veiled, "veil"),
      ...lines(editor.selected, "selected"),
      ...frame(current?.parent, "related", t("parent")),
      ...frame(current?.sibling, "related sibling", t("sibling")),
      ...frame(this.#hovered || this.picker.aimed, "hovered"),
    );
  }
}

/**
 * The left and right edges of the main column. Narrow strays at its sides, such as a date, may fall outside.
 * @param {Box[]} boxes @param {number} width
 */
function column(boxes, width) {
  const onPage = boxes.filter((box) => box.right > 0 && box.left < width);
  if (!onPage.length) return [0, width];
  const strays = Math.floor(onPage.length * 0.03);
  const left = onPage.map((box) => box.left).sort((a, b) => a - b)[strays];
  const right = onPage.map((box) => box.right).sort((a, b) => b - a)[strays];
  return [Math.max(0, left - MARGIN), Math.min(width, right + MARGIN)];
}
