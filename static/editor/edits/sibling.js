/** Choosing the earlier sibling that a block is linked to. */

import { amend } from "./blocks.js";
import { confirm } from "./relation.js";
import { MAX_SIBLING_LINKS, repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/**
 * The earlier siblings with a link to spare. Links from later blocks do not count: they give way.
 * @param {Block[]} blocks @param {number} id
 */
export function legalSiblings(blocks, id) {
  const at = blocks.findIndex((block) => block.id === id);
  const { parent } = blocks[at];
  if (parent === null) return [];
  /** @type {Map<number, number>} */
  const links = new Map();
  for (const block of blocks.slice(0, at)) {
    if (block.parent !== parent) continue;
    links.set(block.id, block.sibling ? 1 : 0);
    if (block.sibling) links.set(block.sibling, (links.get(block.sibling) ?? 0) + 1);
  }
  return [...links].filter(([, count]) => count < MAX_SIBLING_LINKS).map(([sibling]) => sibling);
}

/** @param {Block[]} blocks @param {number} id @param {number} sibling One of `legalSiblings`. */
export function setSibling(blocks, id, sibling) {
  const linked = blocks.map((block) =>
    block.id === id ? amend(confirm(block, "parent"), { sibling }, { sibling: "hand" }) : block,
  );
  return repair(blocks, linked);
}
