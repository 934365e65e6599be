/** Cutting by places in the page's text, as when it is selected with the mouse. */

import { restore } from "./leave-out.js";
import { merge } from "./merge.js";
import { split, splitPoints } from "./split.js";
import { collapse, slice } from "./text.js";

/** @import { Block, Span } from "./blocks.js" */
/** @import { Stream } from "./text.js" */

/** Split the block that has text on both sides of a place, if any has. @param {Block[]} blocks @param {number} place @param {Stream} stream */
export function splitAt(blocks, place, stream) {
  const holds = (/** @type {Span} */ [start, end]) => start <= place && place < end;
  const block = blocks.find(({ ranges }) => ranges.some(holds));
  if (!block) return blocks;
  const at = block.ranges.findIndex(holds);
  const before = [...block.ranges.slice(0, at), /** @type {Span} */ ([block.ranges[at][0], place])];
  if (!before.some((span) => isVisible(span, stream))) return blocks;
  const length = before.reduce((sum, [start, end]) => sum + end - start, 0);
  const cut = splitPoints(block, stream).places.find(({ point }) => point >= length);
  return cut ? split(blocks, block.id, cut.point) : blocks;
}

/**
 * Make one kept block of a stretch of text, however it is cut now and whether or not it is left out.
 * @param {Block[]} blocks @param {Span} span @param {Stream} stream
 */
export function carve(blocks, span, stream) {
  const cut = splitAt(splitAt(blocks, span[0], stream), span[1], stream);
  const ids = new Set(within(cut, span, stream).map((block) => block.id));
  const restored = restore(cut, ids);
  return ids.size > 1 ? merge(restored, ids, stream) : restored;
}

/** The blocks that have all their text in a stretch. @param {Block[]} blocks @param {Span} span @param {Stream} stream */
export function within(blocks, [from, to], stream) {
  const sticksOut = (/** @type {Span} */ [start, end]) =>
    isVisible([start, Math.min(end, from)], stream) || isVisible([Math.max(start, to), end], stream);
  return blocks.filter(
    ({ ranges }) => ranges.some(([start, end]) => start < to && from < end) && !ranges.some(sticksOut),
  );
}

/** @param {Span} span @param {Stream} stream */
const isVisible = (span, stream) => collapse(slice(stream, span)) !== "";
