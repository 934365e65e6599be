/** The outline as rows: what is shown of a list of blocks, given what is folded. */

/** @import { Block } from "./edits/blocks.js" */

/**
 * @typedef {object} Row
 * @property {Block} block
 * @property {number} number Among the kept blocks, from 0, as in exports and the server's messages.
 * @property {number} depth
 * @property {boolean} crossing Indentation alone would suggest another parent.
 * @property {boolean} farSibling It is linked to another sibling than the nearest.
 * @property {number} descendants
 * @property {boolean} hidden Inside a fold or a closed gap.
 * @property {number} position Its place among the shown rows or, if hidden, that of the row standing for it.
 * @property {Block[]} [gap] Set on the row that heads a run of left-out blocks, which is not a block's own.
 */

/**
 * @param {Block[]} blocks
 * @param {Set<number>} folded Blocks whose descendants are hidden.
 * @param {Set<number>} opened Left-out blocks whose run is shown.
 */
export function buildRows(blocks, folded, opened) {
  /** @type {Row[]} */
  const rows = [];
  /** @type {Map<number | null, Row>} */
  const rowOf = new Map();
  /** @type {Row[]} The latest row at each depth down to the last one's. */
  const open = [];
  /** @type {Map<number | null, number>} */
  const lastChild = new Map();
  let number = 0;

  /** @param {Row} row @param {number} [standIn] */
  function add(row, standIn) {
    row.hidden = standIn !== undefined;
    row.position = standIn ?? rows.push(row) - 1;
    if (!row.gap) rowOf.set(row.block.id, row);
  }

  for (const run of runsOf(blocks)) {
    if (run[0].left_out) {
      const head = { ...blank(run[0]), gap: run };
      const shown = run.some((block) => opened.has(block.id));
      add(head);
      for (const block of run) add(blank(block), shown ? undefined : head.position);
      continue;
    }
    for (const block of run) {
      const parent = rowOf.get(block.parent);
      const row = { ...blank(block), number: number++, depth: parent ? parent.depth + 1 : 0 };
      while (open.length && open[open.length - 1].depth >= row.depth) open.pop();
      row.crossing = open.at(-1) !== parent;
      row.farSibling = Boolean(block.sibling) && block.sibling !== lastChild.get(block.parent);
      lastChild.set(block.parent, block.id);
      open.push(row);
      add(row, parent && (parent.hidden || folded.has(parent.block.id)) ? parent.position : undefined);
    }
  }
  for (const row of [...rowOf.values()].reverse()) {
    const parent = rowOf.get(row.block.parent);
    if (parent) parent.descendants += row.descendants + 1;
  }
  return { rows, rowOf };
}

/** @param {Block} block @returns {Row} */
function blank(block) {
  return {
    block,
    number: -1,
    depth: 0,
    crossing: false,
    farSibling: false,
    descendants: 0,
    hidden: false,
    position: 0,
  };
}

/** Stretches of blocks that are all kept or all left out. @param {Block[]} blocks */
function runsOf(blocks) {
  /** @type {Block[][]} */
  const runs = [];
  for (const block of blocks) {
    const run = runs.at(-1);
    if (run?.[0].left_out === block.left_out) run.push(block);
    else runs.push([block]);
  }
  return runs;
}
