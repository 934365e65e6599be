import assert from "node:assert/strict";
import { test } from "node:test";
import { carve, splitAt } from "../../static/editor/edits/carve.js";
import { drop, parentsAfter } from "../../static/editor/edits/drop.js";
import { leaveOut } from "../../static/editor/edits/leave-out.js";
import { ids, page, sketch } from "./helpers.js";

const shape = (blocks, stream) => sketch(blocks, stream).replaceAll("?", "");

test("a drop takes descendants along, and never parts the next block from its parent", () => {
  const { blocks, stream } = page("a .b ..c .d ..e");
  assert.deepEqual(parentsAfter(blocks, ids(4), 1), [1]);
  assert.deepEqual(parentsAfter(blocks, ids(2), 5), [0, 1, 4, 5]);
  assert.equal(shape(drop(blocks, ids(2), 5, 4), stream), "a .d ..e ..b ...c");
});

test("a drop in place changes only the depth", () => {
  const { blocks, stream } = page("a .b .c .d");
  assert.equal(drop(blocks, ids(3), 2, 1), blocks);
  assert.equal(shape(drop(blocks, ids(3), 2, 2), stream), "a .b ..c .d");
  assert.equal(shape(drop(blocks, ids(3), 2, 0), stream), "a .b c .d");
});

test("a selection becomes one block, across blocks and out of left-out text", () => {
  const { blocks, stream } = page("ab cd ef");
  assert.equal(shape(carve(blocks, [1, 4], stream), stream), "a b+c d ef");
  assert.equal(shape(carve(leaveOut(blocks, ids(2)), [4, 5], stream), stream), "ab d ef");
  assert.equal(splitAt(blocks, 3, stream), blocks);
});
