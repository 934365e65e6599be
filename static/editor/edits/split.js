/** Cutting a block in two. A point counts the code points of the block's pieces, laid end to end. */

import { amend, fromWire } from "./blocks.js";
import { repair } from "./repair.js";
import { collapse, slice } from "./text.js";

/** @import { Block, Span } from "./blocks.js" */
/** @import { Stream } from "./text.js" */

/**
 * The block's raw text, and the places where it can be cut: before a visible grapheme cluster that is
 * not the first. Each has its `point`, and its `offset` in that text in UTF-16 units, for the DOM.
 * @param {Block} block @param {Stream} stream
 */
export function splitPoints(block, stream) {
  const own = block.content && !block.content.picture ? [block.content.text] : [];
  const pieces = block.ranges.length ? block.ranges.map((span) => slice(stream, span)) : own;
  const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
  const places = [];
  let point = 0;
  let start = 0;
  for (const piece of pieces) {
    for (const { segment, index } of graphemes.segment(piece)) {
      if (collapse(segment)) places.push({ point, offset: start + index });
      point += [...segment].length;
    }
    start += piece.length + 1;
  }
  return { text: pieces.join("\n"), places: places.slice(1) };
}

/**
 * The first half keeps the id, the edges and the note. The second starts, unreviewed, as its next sibling
 * or, where that would cross the edges to the children, as its first child.
 * @param {Block[]} blocks @param {number} id @param {number} point One of `splitPoints`.
 */
export function split(blocks, id, point) {
  const at = blocks.findIndex((block) => block.id === id);
  const block = blocks[at];
  const [head, tail] = halves(block, point);
  const child = blocks.find((other) => other.parent === id);
  const { parent, parent_relation } = child ?? block;
  const second = fromWire({
    ...tail,
    id: blocks.reduce((most, other) => Math.max(most, other.id), 0) + 1,
    left_out: block.left_out,
    unsure: block.unsure,
    parent,
    parent_relation,
    origins: { cut: "hand" },
  });
  return repair(blocks, blocks.toSpliced(at, 1, amend(block, head, { cut: "hand" }), second));
}

/** @param {Block} block @param {number} point @returns {Partial<Block>[]} */
function halves({ content, ranges }, point) {
  if (content && !ranges.length) {
    const letters = [...content.text];
    return [letters.slice(0, point), letters.slice(point)].map((half) => ({
      content: { ...content, text: collapse(half.join("")) },
    }));
  }
  /** @type {[Span[], Span[]]} */
  const [head, tail] = [[], []];
  let left = point;
  for (const [start, end] of ranges) {
    const cut = Math.min(end, start + left);
    if (start < cut) head.push([start, cut]);
    if (cut < end) tail.push([cut, end]);
    left -= cut - start;
  }
  return [head, tail].map((half) => ({ ranges: half, content: null }));
}
