/** Finds the stream's ranges in the snapshot. It only reads: the snapshot's DOM never changes. */

import { collapse, PICTURE, slice } from "../edits/text.js";

/** @import { Block, Span } from "../edits/blocks.js" */
/** @import { Stream } from "../edits/text.js" */
/** @import { Run } from "../work.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box In pixels from the page's corner. */

export class Anchors {
  /** @type {Node[]} */
  #nodes = [];
  /** @type {WeakMap<object, Box | null>} */
  #boxes = new WeakMap();
  /** @type {WeakMap<object, {span: Span, box: Box}[]>} */
  #words = new WeakMap();

  /** @param {Document} page @param {Stream} stream @param {Run[]} runs */
  constructor(page, stream, runs) {
    this.page = page;
    this.stream = stream;
    this.runs = runs;
    const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) this.#nodes.push(walker.currentNode);
  }

  /** Where a block is drawn now: a box for each line or picture. @param {Pick<Block, "ranges">} block */
  lines(block) {
    const { scrollX = 0, scrollY = 0 } = this.page.defaultView ?? {};
    /** @type {Box[]} */
    const lines = [];
    for (const part of this.#parts(block)) {
      for (const { left, top, right, bottom, width, height } of part.getClientRects()) {
        if (!width || !height) continue;
        const box = {
          left: left + scrollX,
          top: top + scrollY,
          right: right + scrollX,
          bottom: bottom + scrollY,
        };
        const last = lines.at(-1);
        if (last && Math.abs(last.bottom - box.bottom) < height / 2)
          lines[lines.length - 1] = union(last, box);
        else lines.push(box);
      }
    }
    return lines;
  }

  /** The box around a block, measured once. @param {Block} block */
  box(block) {
    if (!this.#boxes.has(block.ranges)) {
      const lines = this.lines(block);
      this.#boxes.set(block.ranges, lines.length ? lines.reduce(union) : null);
    }
    return this.#boxes.get(block.ranges) ?? null;
  }

  /** Measure again, after the page has been laid out anew. */
  forget() {
    this.#boxes = new WeakMap();
    this.#words = new WeakMap();
  }

  /** The block at a point: the one with the smallest line there, else the smallest box. @param {Block[]} blocks @param {number} x @param {number} y */
  blockAt(blocks, x, y) {
    const holds = (/** @type {Box | null} */ box) =>
      box && box.left - 4 <= x && x <= box.right + 4 && box.top - 4 <= y && y <= box.bottom + 4;
    const hits = blocks
      .filter((block) => holds(this.box(block)))
      .map((block) => {
        const line = this.lines(block).find(holds);
        const { left, top, right, bottom } = line ?? /** @type {Box} */ (this.box(block));
        return { block, between: Number(!line), area: (right - left) * (bottom - top) };
      });
    return hits.sort((a, b) => a.between - b.between || a.area - b.area)[0]?.block;
  }

  /** The word of a block that is nearest to a point, along its line. @param {Block} block @param {number} x @param {number} y */
  wordAt({ ranges }, x, y) {
    const found = this.#words.get(ranges) ?? ranges.flatMap((range) => this.#wordsIn(range));
    this.#words.set(ranges, found);
    const distance = (/** @type {Box} */ { left, top, right, bottom }) =>
      Math.max(0, left - x, x - right) + 1000 * Math.max(0, top - y, y - bottom);
    return found.toSorted((a, b) => distance(a.box) - distance(b.box)).at(0)?.span;
  }

  /** The address of a picture block's image, or nothing. @param {Block} block */
  picture(block) {
    const [part] = this.#parts(block);
    return part && "currentSrc" in part ? String(part.currentSrc) : "";
  }

  /** @param {Span} range */
  #wordsIn(range) {
    const words = new Intl.Segmenter(undefined, { granularity: "word" });
    let at = range[0];
    return [...words.segment(slice(this.stream, range))].flatMap(({ segment }) => {
      /** @type {Span} */
      const span = [at, at + [...segment].length];
      at = span[1];
      return collapse(segment) ? this.lines({ ranges: [span] }).map((box) => ({ span, box })) : [];
    });
  }

  /** @param {Pick<Block, "ranges">} block @returns {Generator<Range | Element>} */
  *#parts({ ranges }) {
    const { runs, stream } = this;
    for (const [start, end] of ranges) {
      for (let at = this.#firstRunAfter(start); at < runs.length && runs[at][0] < end; at++) {
        const [from, to, index] = runs[at];
        const node = this.#nodes[index];
        if (node?.nodeType === Node.ELEMENT_NODE && stream[from] === PICTURE)
          yield/** @type {Element} */ (node);
        if (node?.nodeType !== Node.TEXT_NODE) continue;
        // The DOM counts in UTF-16 units.
        const offset = (/** @type {number} */ point) =>
          Math.min(slice(stream, [from, point]).length, /** @type {Text} */ (node).length);
        const range = this.page.createRange();
        range.setStart(node, offset(Math.max(from, start)));
        range.setEnd(node, offset(Math.min(to, end)));
        yield range;
      }
    }
  }

  /** The first run that ends after a point. @param {number} point */
  #firstRunAfter(point) {
    let [low, high] = [0, this.runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.runs[middle][1] > point) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}

/** @param {Box} a @param {Box} b @returns {Box} */
function union(a, b) {
  return {
    left: Math.min(a.left, b.left),
    top: Math.min(a.top, b.top),
    right: Math.max(a.right, b.right),
    bottom: Math.max(a.bottom, b.bottom),
  };
}
