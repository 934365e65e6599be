/** Joining blocks. */

import { amend, chosen, kept } from "./blocks.js";
import { joinRemarks } from "./remark.js";
import { repair } from "./repair.js";
import { textOf } from "./text.js";

/** @import { Block, Span } from "./blocks.js" */
/** @import { Stream } from "./text.js" */

/**
 * The blocks that a merge would join: the selection or, if that is one block, it and the one before.
 * @param {Block[]} blocks @param {Set<number>} ids
 */
export function mergeParts(blocks, ids) {
  const parts = chosen(blocks, ids);
  if (parts.length !== 1) return parts;
  const all = kept(blocks);
  const at = all.indexOf(parts[0]);
  return at > 0 ? all.slice(at - 1, at + 1) : [];
}

/**
 * The first part takes the text, notes and children of the others, and keeps its own id and edges.
 * @param {Block[]} blocks @param {Set<number>} ids @param {Stream} stream
 */
export function merge(blocks, ids, stream) {
  const parts = mergeParts(blocks, ids);
  if (!parts.length) return blocks;
  const [first] = parts;
  const gone = new Set(parts.slice(1).map((part) => part.id));
  const merged = blocks.flatMap((block) => {
    if (gone.has(block.id)) return [];
    if (block === first)
      return amend(block, { ...joined(parts, stream), ...joinRemarks(parts) }, { cut: "hand" });
    return block.parent && gone.has(block.parent) ? amend(block, { parent: first.id }) : block;
  });
  return repair(blocks, merged);
}

/** @param {Block[]} parts @param {Stream} stream @returns {Partial<Block>} */
function joined(parts, stream) {
  if (parts.every((part) => part.ranges.length)) {
    return { ranges: coalesce(parts.flatMap((part) => part.ranges)), content: null };
  }
  // Ranges that covered only some of the text would lose the rest at the next cut.
  const text = parts.flatMap((part) => textOf(part, stream) || []).join(" ");
  const xpath = parts.find((part) => part.content?.xpath)?.content?.xpath ?? "";
  const picture = parts.find((part) => part.content)?.content;
  return { ranges: [], content: text ? { text, xpath } : picture };
}

/** Ranges that touch become one, so that a merge undoes a split exactly. @param {Span[]} spans */
function coalesce(spans) {
  /** @type {Span[]} */
  const result = [];
  for (const [start, end] of spans) {
    const last = result.at(-1);
    if (last?.[1] === start) last[1] = end;
    else result.push([start, end]);
  }
  return result;
}
