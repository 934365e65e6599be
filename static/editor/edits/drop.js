/** Putting dragged blocks down between two others. Their descendants go with them. */

import { amend, byId, chosen, kept, NOBODY } from "./blocks.js";
import { outdent } from "./parent.js";
import { repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/** @param {Block[]} blocks @param {Set<number>} ids */
export function withDescendants(blocks, ids) {
  const all = new Set(chosen(blocks, ids).map((block) => block.id));
  for (const block of blocks) if (block.parent && all.has(block.parent)) all.add(block.id);
  return all;
}

/**
 * The parents that the selection could have just after a block, shallowest first. Elsewhere than in its
 * own place, it cannot come between the next block and that block's parent.
 * @param {Block[]} blocks @param {Set<number>} ids
 * @param {number} after A kept block that does not move, or NOBODY for the start.
 */
export function parentsAfter(blocks, ids, after) {
  const moving = withDescendants(blocks, ids);
  const line = lineage(blocks, after);
  const all = kept(blocks);
  const next = all[all.findIndex((block) => block.id === after) + 1];
  if (!next || moving.has(next.id)) return line;
  return line.slice(Math.max(0, line.indexOf(next.parent ?? NOBODY)));
}

/** @param {Block[]} blocks @param {Set<number>} ids @param {number} after @param {number} parent One of `parentsAfter`. */
export function drop(blocks, ids, after, parent) {
  const moving = withDescendants(blocks, ids);
  const [first] = chosen(blocks, ids);
  if (!first) return blocks;
  const all = kept(blocks);
  const stays = (all[all.indexOf(first) - 1]?.id ?? NOBODY) === after;
  const above = lineage(blocks, first.parent ?? NOBODY);
  if (stays && above.includes(parent)) {
    return above.slice(above.indexOf(parent) + 1).reduce((result) => outdent(result, ids), blocks);
  }
  const attached = blocks.map((block) =>
    moving.has(block.id) && !moving.has(block.parent ?? NOBODY) && block.parent !== parent
      ? amend(block, { parent }, { parent: "hand" })
      : block,
  );
  if (stays) return repair(blocks, attached);
  const rest = attached.filter((block) => !moving.has(block.id));
  const moved = chosen(attached, moving).map((block) =>
    ids.has(block.id) ? amend(block, {}, { cut: "hand" }) : block,
  );
  return repair(blocks, rest.toSpliced(rest.findIndex((block) => block.id === after) + 1, 0, ...moved));
}

/** The dummy root, and on down to a block. @param {Block[]} blocks @param {number} id */
function lineage(blocks, id) {
  const index = byId(blocks);
  const ids = [];
  for (let at = id; at; at = index.get(at)?.parent ?? NOBODY) ids.unshift(at);
  return [NOBODY, ...ids];
}
