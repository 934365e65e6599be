import assert from "node:assert/strict";
import { test } from "node:test";
import { leaveOut } from "../../static/editor/edits/leave-out.js";
import { setParent } from "../../static/editor/edits/parent.js";
import { buildRows } from "../../static/editor/rows.js";
import { ids, page } from "./helpers.js";

const shown = (...args) =>
  buildRows(...args).rows.map((row) => (row.gap ? `${row.gap.length} out` : row.block.id));

test("a run of left-out blocks is one row until it is opened", () => {
  const blocks = leaveOut(page("a b c d").blocks, ids(2, 3));
  assert.deepEqual(shown(blocks, ids(), ids()), [1, "2 out", 4]);
  assert.deepEqual(shown(blocks, ids(), ids(3)), [1, "2 out", 2, 3, 4]);
});

test("a fold hides descendants only, even where an edge crosses", () => {
  const blocks = setParent(page("a .b ..c d e").blocks, ids(5), 1);
  assert.deepEqual(shown(blocks, ids(1), ids()), [1, 4]);
});

test("a row names its parent only where indentation would mislead", () => {
  const { rows } = buildRows(setParent(page("a .b c .d e").blocks, ids(5), 2), ids(), ids());
  assert.deepEqual(
    rows.filter((row) => row.crossing).map((row) => row.block.id),
    [5],
  );
});
