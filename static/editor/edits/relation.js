/** Naming the relation on an edge. */

import { amend } from "./blocks.js";

/** @import { Block, Edge, Field, Origin } from "./blocks.js" */

/**
 * Set a relation on those of the blocks that have the edge. A relation holds between two particular
 * blocks, so naming it confirms the edge, and a link to a sibling confirms the parent that they share.
 * @param {Block[]} blocks @param {Set<number>} ids @param {Edge} edge @param {string} name
 */
export function setRelation(blocks, ids, edge, name) {
  const field = /** @type {const} */ (`${edge}_relation`);
  return blocks.map((block) => {
    if (!ids.has(block.id) || !block[edge]) return block;
    const linked = confirm(confirm(block, "parent"), edge);
    // Naming what was suggested accepts it, and does not count as a change.
    if (block[field] === name && block.confidence != null) return confirm(linked, field);
    return amend(linked, { [field]: name }, { [field]: "hand" });
  });
}

/**
 * Turn a suggestion into a decision. A decision keeps the origin that it has.
 * @param {Block} block @param {Field | "cut"} field @param {Origin} [origin]
 */
export function confirm(block, field, origin = "accepted") {
  return block.origins[field] === "unreviewed" ? amend(block, {}, { [field]: origin }) : block;
}
