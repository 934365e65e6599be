import assert from "node:assert/strict";
import { fromWire, kept } from "../../static/editor/edits/blocks.js";
import { textOf } from "../../static/editor/edits/text.js";

const ACCEPTED = Object.fromEntries(
  ["cut", "parent", "parent_relation", "sibling", "sibling_relation"].map((field) => [field, "accepted"]),
);

/** A reviewed page from a sketch such as "a .b ..c d": a word a block, with ids from 1, and a dot a level. */
export function page(sketch, origins = ACCEPTED) {
  const stream = [];
  const open = [];
  const blocks = sketch.split(" ").map((word, at) => {
    const letters = [...word.replace(/^\.+/, "")];
    const depth = [...word].length - letters.length;
    const [parent, sibling] = [open[depth - 1] ?? 0, open[depth] ?? 0];
    open.splice(depth, open.length, at + 1);
    const ranges = [[stream.length, stream.length + letters.length]];
    stream.push(...letters, "\n");
    const relations = {
      parent_relation: parent ? "Elaboration" : null,
      sibling_relation: sibling ? "List" : null,
    };
    return fromWire({ id: at + 1, ranges, parent, sibling, ...relations, origins });
  });
  return { blocks, stream };
}

/** The inverse of `page`, after checking the rules. A question mark follows a block that needs review. */
export function sketch(blocks, stream) {
  checkRules(blocks);
  const depths = new Map();
  const words = kept(blocks).map((block) => {
    depths.set(block.id, block.parent ? depths.get(block.parent) + 1 : 0);
    const mark = Object.values(block.origins).includes("unreviewed") ? "?" : "";
    return ".".repeat(depths.get(block.id)) + textOf(block, stream).replaceAll(" ", "+") + mark;
  });
  return words.join(" ");
}

export const ids = (...list) => new Set(list);

/** The rules on edges, written apart from the editor's own repair. The browser tests ask the server's. */
export function checkRules(blocks) {
  assert.equal(new Set(blocks.map((block) => block.id)).size, blocks.length, "ids are unique");
  const earlier = [];
  for (const block of blocks) {
    assert.ok(block.parent || !block.parent_relation, "a parent relation needs a parent");
    assert.ok(block.sibling || !block.sibling_relation, "a sibling relation needs a sibling");
    if (block.left_out) {
      assert.deepEqual([block.parent, block.sibling], [null, null]);
      continue;
    }
    assert.ok(!block.parent || earlier.some((other) => other.id === block.parent), "a parent comes earlier");
    const siblings = earlier.filter((other) => block.parent !== null && other.parent === block.parent);
    if (block.sibling) assert.ok(siblings.some((other) => other.id === block.sibling));
    if (block.sibling === 0) assert.deepEqual(siblings, []);
    const links = blocks.filter((other) => other.sibling === block.id).length + (block.sibling ? 1 : 0);
    assert.ok(links <= 2, "at most two sibling links");
    earlier.push(block);
  }
}

/** A seeded source of whole numbers below a limit. */
export function randomSource(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
