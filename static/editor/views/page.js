/**
 * The frozen page. Its frame is only as tall as the pane and follows the pane's scrolling, so that the
 * page's own viewport units hold. An overlay draws the highlights and takes the pointer, so the frame
 * never gets the focus.
 */

import { element, onUserScroll } from "../dom.js";
import { kept } from "../edits/blocks.js";
import { textOf } from "../edits/text.js";
import { Anchors } from "./anchors.js";
import { chooseFit, fitColumn, REFLOW_SCALE, SMALL_PRINT, spillsOver } from "./fit.js";
import { marks } from "./marks.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Span } from "../edits/blocks.js" */
/** @import { Fit } from "./fit.js" */
/** @import { Work } from "../work.js" */
/** @import { Picker } from "./picker.js" */

const MARGIN = 28;

export class PageView {
  /** @type {Anchors | null} Set once the snapshot has loaded. */
  anchors = null;
  #scale = 1;
  /** How far the pane is scrolled sideways to show the main column. */
  #home = 0;
  #hovered = 0;
  /** @type {Span | null} */
  #highlighted = null;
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
    this.fits = chooseFit(() => this.#fit());
  }

  /** @param {number} id Or 0, for none. */
  hover(id) {
    if (id === this.#hovered) return;
    this.#hovered = id;
    this.#draw();
  }

  /** @param {Span | null} span */
  highlight(span) {
    this.#highlighted = span;
    this.#draw();
  }

  /** @param {MouseEvent} event */
  wordAt(event) {
    const block = this.#blockAt(event);
    return block && this.anchors?.wordAt(block, ...this.#pointOf(event));
  }

  /** Scroll to a block, unless it is well in view. @param {number} id @param {number} [lowest] As a share of the pane. */
  reveal(id, lowest = 0.85) {
    const box = this.#boxOf(id);
    if (!box) return;
    const { scrollTop, clientHeight, clientWidth } = this.pane;
    const [top, bottom] = [box.top * this.#scale - scrollTop, box.bottom * this.#scale - scrollTop];
    if (top < clientHeight * 0.08 || bottom > clientHeight * lowest) {
      const room = Math.max(MARGIN, Math.min(clientHeight * 0.3, (clientHeight - (bottom - top)) / 2));
      this.scrollTo(scrollTop + top - room);
    }
    const [left, right] = [box.left * this.#scale, box.right * this.#scale];
    const atHome = right > this.#home + MARGIN && left < this.#home + clientWidth - MARGIN;
    this.pane.scrollLeft = atHome ? this.#home : (left + right - clientWidth) / 2;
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

  #fit() {
    const { anchors, frame, pane } = this;
    if (!anchors || !pane.clientWidth) return;
    /** @param {Fit} fit */
    const layOut = (fit) => {
      const width = fit === "reflow" ? Math.min(this.width, pane.clientWidth / REFLOW_SCALE) : this.width;
      frame.style.width = `${width}px`;
      anchors.forget();
      const boxesOf = (/** @type {Block[]} */ blocks) => blocks.flatMap((block) => anchors.box(block) ?? []);
      const main = kept(this.editor.blocks);
      const spills = spillsOver(boxesOf(main.filter((block) => textOf(block, this.editor.stream))), width);
      return {
        fit,
        width,
        spills,
        ...fitColumn(fit === "main" ? boxesOf(main) : [], width, pane.clientWidth),
      };
    };
    let view = layOut(this.fits.chosen ?? "main");
    if (!this.fits.chosen && view.scale < SMALL_PRINT) {
      view = layOut("reflow");
      // A page of fixed width does not wrap, and would only be cut off.
      if (view.spills) view = layOut("main");
    }
    const { fit, width, spills, scale, middle } = view;
    this.fits.show(fit, scale < SMALL_PRINT || (fit === "reflow" && spills));
    this.#scale = scale;
    frame.style.height = `${pane.clientHeight / scale}px`;
    const { scrollHeight } = anchors.page.scrollingElement ?? anchors.page.documentElement;
    const { style } = element("page-sheet");
    style.setProperty("--scale", String(scale));
    style.setProperty("--view", `${pane.clientHeight}px`);
    style.width = `${Math.floor(width * scale)}px`;
    style.height = `${scrollHeight * scale}px`;
    anchors.forget();
    pane.scrollLeft = this.#home = middle * scale - pane.clientWidth / 2;
    this.reveal(this.editor.cursor, 0.5);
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
  #blockAt(event) {
    return this.anchors?.blockAt(this.editor.blocks, ...this.#pointOf(event));
  }

  /** @param {MouseEvent} event @returns {[number, number]} In pixels of the page. */
  #pointOf({ clientX, clientY }) {
    const { left, top } = element("page-sheet").getBoundingClientRect();
    return [(clientX - left) / this.#scale, (clientY - top) / this.#scale];
  }

  #draw() {
    this.#frameRequest ||= requestAnimationFrame(() => {
      this.#frameRequest = 0;
      const { anchors, pane } = this;
      if (!anchors) return;
      const scale = this.#scale;
      const view = {
        top: pane.scrollTop / scale,
        bottom: (pane.scrollTop + pane.clientHeight) / scale,
        scale,
      };
      this.frame.contentWindow?.scrollTo({ top: view.top, behavior: "instant" });
      this.overlay.classList.toggle("on-block", this.#hovered !== 0);
      this.overlay.replaceChildren(
        ...marks(this.editor, anchors, view, this.#hovered || this.picker.aimed, this.#highlighted),
      );
    });
  }
}
