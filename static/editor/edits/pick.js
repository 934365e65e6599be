/** Taking one side's answer at a difference: its edges for a block, or its blocks for a cut. */

import { amend, byId, FIELDS, fromWire, kept, missingField, NOBODY, UNREVIEWED } from "./blocks.js";
import { repair } from "./repair.js";
import { sameEdges } from "./sides.js";

/** @import { Block, Edge } from "./blocks.js" */
/** @import { Cut, Sides } from "./sides.js" */

/** @type {Edge[]} */
const EDGES = ["parent", "sibling"];
/** @param {Block["origins"]["cut"]} origin */
const edgesAre = (origin) => Object.fromEntries(FIELDS.map((field) => [field, origin]));

/**
 * The blocks with a side's answer for the difference at one of them, or null if it has none that fits,
 * because the blocks there have been merged or split by hand.
 * @param {Block[]} blocks @param {number} id @param {number} side @param {Sides} sides
 */
export function pick(blocks, id, side, sides) {
  const cut = sides.cutOf.get(id);
  if (!cut) {
    const isKept = [byId(blocks), sides.trees[side]].every((tree) => tree.get(id)?.left_out === false);
    return isKept ? withEdges(blocks, blocks, new Set([id]), side, sides) : null;
  }
  const recut = withCut(blocks, cut, side, sides);
  if (!recut) return null;
  const ids = new Set(kept(sides.version(side, id)).map((block) => block.id));
  for (const block of kept(recut)) if (follows(block, cut, side, sides)) ids.add(block.id);
  return withEdges(blocks, recut, ids, side, sides);
}

/** The edges are left for `withEdges` to mend. @param {Block[]} blocks @param {Cut} cut @param {number} side @param {Sides} sides */
function withCut(blocks, cut, side, sides) {
  const old = byId(blocks);
  const versions = cut.map(({ versions }) => versions[side].flatMap((id) => sides.trees[side].get(id) ?? []));
  const isInTheWay = (/** @type {Block} */ block) =>
    !sides.isIntact(block) && versions.flat().some((own) => sides.share(own, block));
  const isMember = (/** @type {Block} */ block) => sides.cutOf.get(block.id) === cut;
  const rest = blocks.filter((block) => !isMember(block) && !(block.left_out && isInTheWay(block)));
  const neighbours = cut.flatMap(({ after }) => (after ? [old.get(after)] : []));
  const touched = [...blocks.filter(isMember), ...neighbours];
  if (rest.some(isInTheWay) || !touched.every((block) => block && sides.isIntact(block))) return null;

  for (const [at, { after }] of cut.entries()) {
    const start = versions[at][0]?.ranges[0]?.[0] ?? 0;
    let place = rest.findIndex(({ id }) => id === after) + 1;
    while (rest[place]?.left_out && !sides.cutOf.has(rest[place].id) && rest[place].ranges[0]?.[0] < start) {
      place++;
    }
    const fresh = versions[at].map((own) => {
      const { note = "", unsure = false } = old.get(own.id) ?? {};
      return fromWire({ ...own, note, unsure, origins: { ...UNREVIEWED, cut: "accepted" } });
    });
    rest.splice(place, 0, ...fresh);
  }
  const now = byId(rest);
  return rest.map((block) => {
    const parent = old.get(block.parent ?? NOBODY);
    return parent ? amend(block, { parent: sides.counterpart(parent, now) ?? parent.id }) : block;
  });
}

/**
 * Whether the sides differ on a block's edges only because they differ on a cut, so that one pick settles both.
 * @param {Block} block @param {Cut} cut @param {number} side @param {Sides} sides
 */
function follows({ id, origins }, cut, side, sides) {
  const answers = sides.trees.flatMap((tree) => tree.get(id) ?? []);
  const leadsThere = answers.some((own) => EDGES.some((edge) => sides.cutOf.get(own[edge] ?? 0) === cut));
  if (!leadsThere || sides.cutOf.has(id) || FIELDS.some((field) => origins[field] === "hand")) return false;
  /** @param {number} from @param {number} to */
  const becomes = (from, to) => sameEdges(sides.edgesAmong(from, id, sides.trees[to]), answers[to]);
  return answers.every((_, other) => becomes(other, side) || becomes(side, other));
}

/**
 * Where the tree has no room for the side's own edge, the block gets the nearest that is legal. That is
 * a decision only once all before it is settled, since until then there may yet be room.
 * @param {Block[]} before @param {Block[]} after @param {Set<number>} ids @param {number} side @param {Sides} sides
 */
function withEdges(before, after, ids, side, sides) {
  const among = byId(after);
  const wanted = after.map((block) =>
    ids.has(block.id) ? amend(block, sides.edgesAmong(side, block.id, among)) : block,
  );
  const uncut = after.filter((block) => block.origins.cut === "unreviewed");
  const waiting = new Set(uncut.flatMap(({ id }) => sides.cutOf.get(id) ?? []).map(({ after }) => after));
  let isSettled = !waiting.has(NOBODY);
  return repair(before, wanted, { keepLinks: true }).map((repaired) => {
    let block = repaired;
    if (ids.has(block.id)) {
      const own = /** @type {Block} */ (sides.trees[side].get(block.id));
      block = EDGES.reduce((result, edge) => withRelation(result, own, edge, sides), block);
      const holds = !missingField(block) && (isSettled || sameEdges(block, own));
      block = amend(block, {}, { cut: "accepted", ...edgesAre(holds ? "accepted" : "unreviewed") });
    }
    isSettled &&= !sides.isOpen(block) && !waiting.has(block.id);
    return block;
  });
}

/** An edge that the side lacks takes the relation that another side gives it. @param {Block} block @param {Block} own @param {Edge} edge @param {Sides} sides */
function withRelation(block, own, edge, sides) {
  const field = /** @type {const} */ (`${edge}_relation`);
  const other = sides.trees.map((tree) => tree.get(block.id)).find((each) => each?.[edge] === block[edge]);
  return amend(block, { [field]: block[edge] ? (own[field] ?? other?.[field] ?? null) : null });
}
