/** Notes, and marking blocks as unsure. They are for the lead, and change no label. */

import { amend } from "./blocks.js";

/** @import { Block } from "./blocks.js" */
/** @typedef {Pick<Block, "note" | "unsure">} Remark */

/** @param {Block[]} blocks @param {Set<number>} ids @param {Partial<Remark>} values */
export const remark = (blocks, ids, values) =>
  blocks.map((block) => (ids.has(block.id) ? amend(block, values) : block));

/** All that was said about the parts of a merge. @param {Block[]} parts @returns {Remark} */
export const joinRemarks = (parts) => ({
  note: [...new Set(parts.flatMap((part) => part.note || []))].join("\n"),
  unsure: parts.some((part) => part.unsure),
});
