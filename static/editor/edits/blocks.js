/**
 * Blocks as in annotator/discourse/blocks.py. They are never changed in place: an edit is a function
 * from one list to another that shares every block it did not touch.
 *
 * @typedef {"unreviewed" | "accepted" | "bulk" | "hand"} Origin
 * @typedef {"parent" | "sibling"} Edge
 * @typedef {Edge | "parent_relation" | "sibling_relation"} Field
 * @typedef {[start: number, end: number]} Span Code points of the page's stream.
 * @typedef {{text: string, xpath?: string, picture?: boolean}} Content
 *
 * @typedef {object} Block
 * @property {number} id
 * @property {Span[]} ranges
 * @property {Content | null} content
 * @property {boolean} left_out
 * @property {number | null} parent
 * @property {string | null} parent_relation
 * @property {number | null} sibling
 * @property {string | null} sibling_relation
 * @property {Record<Field | "cut", Origin>} origins
 * @property {number | null} confidence
 * @property {string} note
 * @property {boolean} unsure
 *
 * @typedef {Partial<Omit<Block, "origins">> & {id: number, origins?: Partial<Block["origins"]>}} WireBlock
 */

/** As a parent, the dummy root; as a sibling, none. It differs from null, which is "undecided". */
export const NOBODY = 0;

/** @type {Field[]} */
export const FIELDS = ["parent", "parent_relation", "sibling", "sibling_relation"];

export const NO_EDGES = {
  parent: null,
  parent_relation: null,
  sibling: null,
  sibling_relation: null,
  confidence: null,
};

/** @type {Block["origins"]} */
export const UNREVIEWED = {
  cut: "unreviewed",
  parent: "unreviewed",
  parent_relation: "unreviewed",
  sibling: "unreviewed",
  sibling_relation: "unreviewed",
};

/** Fill in the defaults that the server omits. @param {WireBlock} block @returns {Block} */
export function fromWire(block) {
  const origins = { ...UNREVIEWED, ...block.origins };
  return {
    ranges: [],
    content: null,
    left_out: false,
    note: "",
    unsure: false,
    ...NO_EDGES,
    ...block,
    origins,
  };
}

/**
 * A copy with other values and origins, or the block itself if it has them all already.
 * @param {Block} block @param {Partial<Block>} values @param {Partial<Block["origins"]>} [origins]
 * @returns {Block}
 */
export function amend(block, values, origins = {}) {
  if (includes(block, values) && includes(block.origins, origins)) return block;
  return { ...block, ...values, origins: { ...block.origins, ...origins } };
}

/** @param {Record<string, unknown>} whole @param {Record<string, unknown>} part */
function includes(whole, part) {
  for (const key in part) if (whole[key] !== part[key]) return false;
  return true;
}

/** @param {Block[]} blocks */
export const kept = (blocks) => blocks.filter((block) => !block.left_out);

/** @param {Block[]} blocks @returns {Map<number, Block>} */
export const byId = (blocks) => new Map(blocks.map((block) => [block.id, block]));

/** The kept blocks among `ids`, in reading order. @param {Block[]} blocks @param {Set<number>} ids */
export const chosen = (blocks, ids) => blocks.filter((block) => ids.has(block.id) && !block.left_out);

/** @param {Block} block */
export const isReviewed = (block) => !Object.values(block.origins).includes("unreviewed");

/** The first field that still needs a value, if any. @param {Block} block @returns {Field | null} */
export function missingField(block) {
  if (block.parent === null) return "parent";
  if (block.parent && !block.parent_relation) return "parent_relation";
  if (block.sibling === null) return "sibling";
  if (block.sibling && !block.sibling_relation) return "sibling_relation";
  return null;
}

/** Whether the block keeps its page from being submitted. @param {Block} block */
export const needsWork = (block) => !block.left_out && !(isReviewed(block) && !missingField(block));

/** The ids of the blocks, kept in both lists, whose edges differ. @param {Block[]} before @param {Block[]} after */
export function relinked(before, after) {
  const old = byId(kept(before));
  const differs = (/** @type {Block} */ block) => {
    const was = old.get(block.id);
    return was && was !== block && FIELDS.some((field) => was[field] !== block[field]);
  };
  return new Set(kept(after).flatMap((block) => (differs(block) ? block.id : [])));
}
