/** Leaving blocks out of the annotation, and taking them back. */

import { amend, NO_EDGES, NOBODY, UNREVIEWED } from "./blocks.js";
import { repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/** Their children go to the nearest ancestor that is kept. @param {Block[]} blocks @param {Set<number>} ids */
export function leaveOut(blocks, ids) {
  const edited = blocks.map((block) =>
    ids.has(block.id) && !block.left_out
      ? amend(block, { ...NO_EDGES, left_out: true }, { ...UNREVIEWED, cut: "hand" })
      : block,
  );
  return repair(blocks, edited);
}

/**
 * Each starts, unreviewed, beside the kept block that follows it, where it crosses no edge.
 * @param {Block[]} blocks @param {Set<number>} ids
 */
export function restore(blocks, ids) {
  /** @type {Pick<Block, "parent" | "parent_relation">} */
  let edge = { parent: NOBODY, parent_relation: null };
  const edited = blocks.toReversed().map((block) => {
    if (!block.left_out) edge = { parent: block.parent, parent_relation: block.parent_relation };
    if (!block.left_out || !ids.has(block.id)) return block;
    return amend(block, { ...edge, left_out: false }, { ...UNREVIEWED, cut: "hand" });
  });
  return repair(blocks, edited.reverse());
}
