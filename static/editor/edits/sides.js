/** The annotations that are being adjudicated, as annotator/discourse/merging.py lines them up. */

import { byId, FIELDS, kept, NOBODY, needsWork } from "./blocks.js";
import { textOf } from "./text.js";

/** @import { Block, Edge, Field, Span } from "./blocks.js" */
/** @import { Stream } from "./text.js" */

/**
 * @typedef {{after: number, versions: number[][]}[]} Cut Stretches whose blocks differ: each side's ids there.
 * @typedef {Pick<Block, Field>} Edges
 */

/** @param {Edges} one @param {Edges} other */
export const sameEdges = (one, other) => FIELDS.every((field) => one[field] === other[field]);

/** @param {Block} one @param {Block} other */
const overlap = (one, other) =>
  one.ranges.some((/** @type {Span} */ [from, to]) =>
    other.ranges.some(([start, end]) => start < to && from < end),
  );

export class Sides {
  /** @type {Map<number, Cut>} */
  cutOf = new Map();
  /** @type {WeakMap<Block, string>} */
  #said = new WeakMap();

  /** @param {Block[][]} trees @param {Cut[]} cuts @param {Stream} stream */
  constructor(trees, cuts, stream) {
    this.trees = trees.map(byId);
    this.known = byId(trees.flat());
    this.stream = stream;
    for (const cut of cuts) {
      for (const id of cut.flatMap(({ versions }) => versions.flat())) this.cutOf.set(id, cut);
    }
  }

  /** What a side has of the difference at a block: its blocks in the cut, or just that one. @param {number} side @param {number} id */
  version(side, id) {
    const ids = this.cutOf.get(id)?.flatMap(({ versions }) => versions[side]) ?? [id];
    return ids.flatMap((each) => this.trees[side].get(each) ?? []);
  }

  /** The sides that have a block just as the draft does. @param {Block} block */
  behind(block) {
    return this.trees.flatMap((tree, side) => {
      const own = tree.get(block.id);
      return own?.left_out === block.left_out && sameEdges(own, block) && this.isIntact(block) ? side : [];
    });
  }

  /** Whether the sides differ at a block of the draft, from each other or from it. @param {Block} block */
  differ(block) {
    if (this.cutOf.has(block.id)) return true;
    const isUnknown = !this.known.has(block.id);
    return !(block.left_out && isUnknown) && this.behind(block).length < this.trees.length;
  }

  /** Whether it keeps the gold from being submitted, as leaving out what a side keeps does too. @param {Block} block */
  isOpen(block) {
    return needsWork(block) || (block.origins.cut === "unreviewed" && this.cutOf.has(block.id));
  }

  /** Whether a block of the draft has not been merged or split by hand. @param {Block} block */
  isIntact(block) {
    const known = this.known.get(block.id);
    return known !== undefined && this.#words(known) === this.#words(block);
  }

  /**
   * A side's edges for a block, among blocks that may be cut otherwise. An end that is not there gives way
   * to the block with its text, or else to its own parent or sibling.
   * @param {number} side @param {number} id @param {Map<number, Block>} among @returns {Edges}
   */
  edgesAmong(side, id, among) {
    const tree = this.trees[side];
    const own = /** @type {Block} */ (tree.get(id));
    /** @param {Edge} edge */
    const endOf = (edge) => {
      for (let end = tree.get(own[edge] ?? NOBODY); end; end = tree.get(end[edge] ?? NOBODY)) {
        const found = this.counterpart(end, among);
        if (found && found !== id) return found;
      }
      return NOBODY;
    };
    const [parent, sibling] = [endOf("parent"), endOf("sibling")];
    return {
      parent,
      parent_relation: parent ? own.parent_relation : null,
      sibling,
      sibling_relation: sibling ? own.sibling_relation : null,
    };
  }

  /** The id of the kept block that is, or shares text with, a block. @param {Block} block @param {Map<number, Block>} among */
  counterpart(block, among) {
    if (among.get(block.id)?.left_out === false) return block.id;
    const cut = this.cutOf.get(block.id);
    const isNear = (/** @type {Block} */ other) =>
      block.ranges.length ? other.ranges.length : cut && this.cutOf.get(other.id) === cut;
    return kept([...among.values()]).find((other) => isNear(other) && this.share(block, other))?.id;
  }

  /** Whether two blocks have text in common. With no ranges, only their words can tell. @param {Block} one @param {Block} other */
  share(one, other) {
    if (one.ranges.length && other.ranges.length) return overlap(one, other);
    const [ours, theirs] = [this.#words(one), this.#words(other)];
    return Boolean(ours && theirs) && (ours.includes(theirs) || theirs.includes(ours));
  }

  /** @param {Block} block */
  #words(block) {
    const words = this.#said.get(block) ?? textOf(block, this.stream).replaceAll(" ", "").normalize();
    this.#said.set(block, words);
    return words;
  }
}

/**
 * The draft's differences in reading order, a cut counting as one. `id` is the block to go to.
 * @param {Block[]} blocks @param {Sides} sides
 */
export function differences(blocks, sides) {
  /** @type {Map<Cut | number, {id: number, open: boolean}>} */
  const found = new Map();
  for (const block of blocks) {
    const [key, open] = [sides.cutOf.get(block.id) ?? block.id, sides.isOpen(block)];
    const known = found.get(key);
    if (known ? open && !known.open : open || sides.differ(block)) found.set(key, { id: block.id, open });
  }
  return [...found.values()];
}
