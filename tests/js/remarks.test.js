import assert from "node:assert/strict";
import { test } from "node:test";
import { merge } from "../../static/editor/edits/merge.js";
import { remark } from "../../static/editor/edits/remark.js";
import { split } from "../../static/editor/edits/split.js";
import { ids, page } from "./helpers.js";

test("notes and doubt outlast a merge and a split", () => {
  const { blocks, stream } = page("a b");
  const noted = remark(remark(blocks, ids(1), { note: "one" }), ids(2), { note: "two", unsure: true });
  const halves = split(merge(noted, ids(1, 2), stream), 1, 1);
  assert.deepEqual(
    halves.map(({ note }) => note),
    ["one\ntwo", ""],
  );
  assert.ok(halves.every(({ unsure }) => unsure));
});
