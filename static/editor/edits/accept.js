/** Accepting suggestions. */

import { FIELDS, missingField, needsWork } from "./blocks.js";
import { confirm } from "./relation.js";

/** @import { Block } from "./blocks.js" */

/** A suggestion with less confidence than this is never accepted in passing. */
const SURE = 0.7;

/** @param {Block} block */
export function isDoubtful(block) {
  return needsWork(block) && (missingField(block) !== null || (block.confidence ?? 0) < SURE);
}

/**
 * Accept all that is unreviewed about the blocks. One that lacks a value stays as it is.
 * @param {Block[]} blocks @param {Set<number>} ids @param {"accepted" | "bulk"} origin
 */
export function accept(blocks, ids, origin) {
  return blocks.map((block) => {
    if (!ids.has(block.id) || block.left_out || missingField(block)) return block;
    return FIELDS.reduce((result, field) => confirm(result, field, origin), confirm(block, "cut", origin));
  });
}
