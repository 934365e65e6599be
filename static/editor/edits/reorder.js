/** Changing the reading order. */

import { amend, chosen } from "./blocks.js";
import { repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/**
 * The kept block that the selection would pass, if there is one.
 * @param {Block[]} blocks @param {Set<number>} ids @param {1 | -1} step
 */
export function neighbour(blocks, ids, step) {
  const edge = chosen(blocks, ids).at(step < 0 ? 0 : -1);
  if (!edge) return undefined;
  let at = blocks.indexOf(edge) + step;
  while (blocks[at]?.left_out) at += step;
  return blocks[at];
}

/**
 * Move the selection past its neighbour. A child that gets ahead of its parent goes up a level.
 * @param {Block[]} blocks @param {Set<number>} ids @param {1 | -1} step
 */
export function reorder(blocks, ids, step) {
  const passed = neighbour(blocks, ids, step);
  if (!passed) return blocks;
  const moving = chosen(blocks, ids).map((block) => amend(block, {}, { cut: "hand" }));
  const rest = blocks.filter((block) => block.left_out || !ids.has(block.id));
  return repair(blocks, rest.toSpliced(rest.indexOf(passed) + (step < 0 ? 0 : 1), 0, ...moving));
}
