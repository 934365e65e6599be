/** Filling in whatever is unreviewed: from the parser's answer or, with suggestions off, from the row above. */

import { amend, FIELDS, NOBODY } from "./blocks.js";
import { repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/**
 * The blocks with the parser's edges, or null if its answer does not fit them any more: they have been
 * cut or ordered differently since, or it would change a decision.
 * @param {Block[]} blocks @param {Block[]} answer
 */
export function withSuggestions(blocks, answer) {
  const fits = (/** @type {Block} */ block, /** @type {number} */ at) =>
    block.id === answer[at].id &&
    block.left_out === answer[at].left_out &&
    FIELDS.every((field) => block.origins[field] === "unreviewed" || block[field] === answer[at][field]);
  if (blocks.length !== answer.length || !blocks.every(fits)) return null;
  return blocks.map((block, at) => {
    const { parent, parent_relation, sibling, sibling_relation, confidence } = answer[at];
    const open = FIELDS.some((field) => block.origins[field] === "unreviewed");
    return open ? amend(block, { parent, parent_relation, sibling, sibling_relation, confidence }) : block;
  });
}

/**
 * Put each unreviewed block at the depth of the block before it, with its previous sibling's relations.
 * @param {Block[]} blocks
 */
export function carryOn(blocks) {
  const held = new Set(blocks.map((block) => block.origins.sibling !== "unreviewed" && block.sibling));
  let parent = NOBODY;
  const placed = blocks.map((block) => {
    if (block.left_out) return block;
    // A block that a decided link points to must stay that block's sibling.
    if (block.origins.parent !== "unreviewed" || held.has(block.id)) parent = block.parent ?? parent;
    return amend(block, { parent });
  });
  /** @type {Map<number | null, Block>} */
  const done = new Map();
  return repair(blocks, placed).map((block) => {
    const sibling = done.get(block.sibling);
    let result = block;
    for (const field of /** @type {const} */ (["parent_relation", "sibling_relation"])) {
      if (sibling?.[field] && block.origins[field] === "unreviewed") {
        result = amend(result, { [field]: sibling[field] });
      }
    }
    done.set(block.id, result);
    return result;
  });
}
