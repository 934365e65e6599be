/** Choosing a parent. Of a selection, only the tops move: their descendants follow. */

import { amend, byId, chosen, kept, NOBODY } from "./blocks.js";
import { repair } from "./repair.js";

/** @import { Block } from "./blocks.js" */

/** The dummy root and every kept block before the selection. @param {Block[]} blocks @param {Set<number>} ids */
export function legalParents(blocks, ids) {
  const all = kept(blocks).map((block) => block.id);
  const first = all.findIndex((id) => ids.has(id));
  return first < 0 ? [] : [NOBODY, ...all.slice(0, first)];
}

/** @param {Block[]} blocks @param {Set<number>} ids @param {number} parent One of `legalParents`. */
export function setParent(blocks, ids, parent) {
  return attach(blocks, new Map(tops(blocks, ids).map((block) => [block.id, parent])));
}

/** One level deeper: under the nearest earlier sibling. @param {Block[]} blocks @param {Set<number>} ids */
export function indent(blocks, ids) {
  /** @type {Map<number | null, number>} */
  const lastChild = new Map();
  /** @type {Map<number, number>} */
  const moves = new Map();
  const moving = new Set(tops(blocks, ids));
  for (const block of kept(blocks)) {
    const sibling = lastChild.get(block.parent);
    if (!moving.has(block)) lastChild.set(block.parent, block.id);
    else if (sibling) moves.set(block.id, sibling);
  }
  return attach(blocks, moves);
}

/**
 * One level shallower. Later siblings become its children, so that no other row changes its depth.
 * @param {Block[]} blocks @param {Set<number>} ids
 */
export function outdent(blocks, ids) {
  const index = byId(blocks);
  /** @type {Map<number, number>} */
  const moves = new Map();
  /** @type {Map<number, number>} */
  const heirs = new Map();
  const moving = new Set(tops(blocks, ids));
  const adopted = blocks.map((block) => {
    if (!block.parent) return block;
    if (!moving.has(block)) return amend(block, { parent: heirs.get(block.parent) ?? block.parent });
    moves.set(block.id, index.get(block.parent)?.parent ?? NOBODY);
    heirs.set(block.parent, block.id);
    return block;
  });
  return attach(blocks, moves, adopted);
}

/** @param {Block[]} blocks @param {Set<number>} ids */
export function canIndent(blocks, ids) {
  const [first] = chosen(blocks, ids);
  return Boolean(first) && kept(blocks).find((block) => block.parent === first.parent) !== first;
}

/** @param {Block[]} blocks @param {Set<number>} ids */
export const canOutdent = (blocks, ids) => tops(blocks, ids).some((block) => block.parent);

/** @param {Block[]} blocks @param {Set<number>} ids */
const tops = (blocks, ids) => chosen(blocks, ids).filter((block) => !ids.has(block.parent ?? NOBODY));

/** @param {Block[]} blocks @param {Map<number, number>} moves New parents by id. @param {Block[]} [edited] */
function attach(blocks, moves, edited = blocks) {
  if (!moves.size) return blocks;
  const moved = edited.map((block) => {
    const parent = moves.get(block.id);
    return parent === undefined ? block : amend(block, { parent }, { parent: "hand" });
  });
  return repair(blocks, moved);
}
