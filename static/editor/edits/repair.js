/** Every edit changes only what it is about, and leaves the schema's rules to `repair`. */

import { amend, byId, NOBODY } from "./blocks.js";

/** @import { Block } from "./blocks.js" */

export const MAX_SIBLING_LINKS = 2;

/**
 * Make `after`, an edited copy of the valid list `before`, keep the rules. A block whose parent is gone
 * or now comes later hangs from its nearest ancestor that will do. A link to the nearest sibling stays
 * one to the nearest; a link to another stays while it is legal. A relation whose other end has changed
 * keeps its value, as a suggestion.
 * @param {Block[]} before @param {Block[]} after
 * @param {{keepLinks?: boolean}} [options] With `keepLinks`, a link to the nearest stays while it is legal too.
 * @returns {Block[]}
 */
export function repair(before, after, { keepLinks = false } = {}) {
  const old = byId(before);
  const oldNearest = nearestSiblings(before);
  /** @type {Map<number, number | null>} */
  const parentOf = new Map();
  /** @type {Map<number, number>} */
  const lastChild = new Map();
  /** @type {Map<number, number>} */
  const links = new Map();

  /** @param {Block} block @param {number} parent */
  function siblingFor({ id, sibling }, parent) {
    const nearest = lastChild.get(parent) ?? NOBODY;
    const wasNearest = sibling === old.get(id)?.sibling && sibling === oldNearest.get(id);
    if (!sibling || (wasNearest && !keepLinks)) return nearest;
    const free = (links.get(sibling) ?? 0) < MAX_SIBLING_LINKS;
    return free && parentOf.get(sibling) === parent ? sibling : nearest;
  }

  return after.map((block) => {
    if (block.left_out) return block;
    let parent = block.parent;
    while (parent && !parentOf.has(parent)) parent = old.get(parent)?.parent ?? NOBODY;
    const sibling = parent === null ? null : siblingFor(block, parent);
    parentOf.set(block.id, parent);
    if (parent !== null) lastChild.set(parent, block.id);
    if (sibling) links.set(block.id, 1).set(sibling, (links.get(sibling) ?? 0) + 1);
    return withEnds(block, old.get(block.id), parent, sibling);
  });
}

/** @param {Block} block @param {Block | undefined} was @param {number | null} parent @param {number | null} sibling */
function withEnds(block, was, parent, sibling) {
  let result = block;
  if (parent !== was?.parent || parent !== block.parent) {
    const parent_relation = parent ? block.parent_relation : null;
    result = amend(result, { parent, parent_relation, confidence: null }, { parent_relation: "unreviewed" });
  }
  if (sibling !== was?.sibling || sibling !== block.sibling) {
    const origin = sibling === block.sibling ? block.origins.sibling : "unreviewed";
    result = amend(
      result,
      { sibling, sibling_relation: sibling ? block.sibling_relation : null, confidence: null },
      { sibling: origin, sibling_relation: "unreviewed" },
    );
  }
  return result;
}

/** Each block's nearest earlier sibling, or NOBODY. @param {Block[]} blocks */
function nearestSiblings(blocks) {
  /** @type {Map<number, number>} */
  const nearest = new Map();
  /** @type {Map<number, number>} */
  const lastChild = new Map();
  for (const { id, parent } of blocks) {
    if (parent === null) continue;
    nearest.set(id, lastChild.get(parent) ?? NOBODY);
    lastChild.set(parent, id);
  }
  return nearest;
}
