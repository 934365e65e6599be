import assert from "node:assert/strict";
import { test } from "node:test";
import { accept } from "../../static/editor/edits/accept.js";
import { amend, fromWire, isReviewed } from "../../static/editor/edits/blocks.js";
import { leaveOut, restore } from "../../static/editor/edits/leave-out.js";
import { merge } from "../../static/editor/edits/merge.js";
import { indent, legalParents, outdent, setParent } from "../../static/editor/edits/parent.js";
import { setRelation } from "../../static/editor/edits/relation.js";
import { reorder } from "../../static/editor/edits/reorder.js";
import { legalSiblings, setSibling } from "../../static/editor/edits/sibling.js";
import { split, splitPoints } from "../../static/editor/edits/split.js";
import { carryOn, withSuggestions } from "../../static/editor/edits/suggest.js";
import { textOf } from "../../static/editor/edits/text.js";
import { ids, page, sketch } from "./helpers.js";

const CASES = [
  ["descendants follow an indent", "a b .c d", (b) => indent(b, ids(2)), "a .b? ..c d?"],
  ["a run is indented as a whole", "a b c", (b) => indent(b, ids(2, 3)), "a .b? .c?"],
  ["a first child goes no deeper", "a .b", (b) => indent(b, ids(2)), "a .b"],
  ["an outdent adopts later siblings", "a .b .c .d", (b) => outdent(b, ids(3)), "a .b c? .d?"],
  ["a top-level block goes no shallower", "a b", (b) => outdent(b, ids(2)), "a b"],
  ["an edge may cross another", "a b c", (b) => setParent(b, ids(3), 1), "a b .c?"],
  ["one block merges into the one before", "a b .c", (b, s) => merge(b, ids(2), s), "a+b .c?"],
  ["a run merges into its first", "a b c d", (b, s) => merge(b, ids(2, 3), s), "a b+c d?"],
  ["a second half is the next sibling", "ab c", (b) => split(b, 1, 1), "a b? c?"],
  ["a parent's second half is its first child", "ab .c", (b) => split(b, 1, 1), "a .b? .c?"],
  ["orphans go to their grandparent", "a .b ..c", (b) => leaveOut(b, ids(2)), "a .c?"],
  ["a restored block crosses no edge", "a .b .c", (b) => restore(leaveOut(b, ids(2)), ids(2)), "a .b? .c?"],
  ["a child that passes its parent goes up", "a .b ..c", (b) => reorder(b, ids(3), -1), "a .c? .b?"],
  ["a move passes left-out blocks", "a b c", (b) => reorder(leaveOut(b, ids(2)), ids(1), 1), "c? a?"],
];

for (const [name, start, edit, expected] of CASES) {
  test(name, () => {
    const { blocks, stream } = page(start);
    assert.equal(sketch(edit(blocks, stream), stream), expected);
    assert.deepEqual(blocks, page(start).blocks, "the input is not changed");
  });
}

test("only earlier kept blocks are offered as parents", () => {
  assert.deepEqual(legalParents(leaveOut(page("a b c d e").blocks, ids(2)), ids(4)), [0, 1, 3]);
});

test("a sibling with two links is not offered, and a far link outlives other edits", () => {
  const { blocks } = page("a b c d e");
  assert.deepEqual(legalSiblings(blocks, 4), [1, 3]);
  const after = indent(setSibling(blocks, 4, 1), ids(3));
  assert.deepEqual([after[3].sibling, after[3].origins.sibling], [1, "hand"]);
});

test("naming a relation confirms its edge, and skips blocks without one", () => {
  const { blocks } = page("a .b", {});
  const [top, child] = setRelation(blocks, ids(1, 2), "parent", "Caption");
  assert.equal(top, blocks[0]);
  const { parent, parent_relation, sibling } = child.origins;
  assert.deepEqual([parent, parent_relation, sibling], ["accepted", "hand", "unreviewed"]);
});

test("accepting keeps the origin of a decision, and passes over a block that lacks a relation", () => {
  const blocks = setRelation(indent(page("a b c", {}).blocks, ids(2)), ids(3), "sibling", "Break");
  const after = accept(blocks, ids(1, 2, 3), "bulk");
  assert.deepEqual(after.map(isReviewed), [true, false, true]);
  assert.deepEqual([after[2].origins.cut, after[2].origins.sibling_relation], ["bulk", "hand"]);
});

test("split points count code points and never fall inside a grapheme cluster", () => {
  const { blocks, stream } = page("😀👩‍👩‍👧𠮷e\u0301x");
  const points = splitPoints(blocks[0], stream).places.map((place) => place.point);
  assert.deepEqual(points, [1, 6, 7, 9]);
  assert.equal(sketch(split(blocks, 1, 7), stream), "😀👩‍👩‍👧𠮷 e\u0301x?");
});

test("a merge undoes a split exactly", () => {
  const { blocks, stream } = page("天气很好");
  assert.deepEqual(merge(split(blocks, 1, 2), ids(2), stream)[0].ranges, blocks[0].ranges);
});

test("an imported block that is cut again drops its content and keeps its extras", () => {
  const { blocks, stream } = page("ab");
  const imported = { ...blocks[0], content: { text: "AB" }, extras: { Node_modal: "Title" } };
  const after = split([imported], 1, 1);
  assert.equal(sketch(after, stream), "a b?");
  assert.deepEqual(after[0].extras, { Node_modal: "Title" });
});

test("text that is not on the page survives a merge and a split", () => {
  const { blocks, stream } = page("here");
  const lost = fromWire({ id: 2, content: { text: "🙂 gone", xpath: "/p[1]" }, parent: 1, sibling: 0 });
  const merged = merge([...blocks, lost], ids(2), stream);
  assert.deepEqual(merged[0].content, { text: "here 🙂 gone", xpath: "/p[1]" });
  const texts = split(merged, 1, 7).map((block) => textOf(block, stream));
  assert.deepEqual(texts, ["here 🙂", "gone"]);
});

test("with suggestions off, blocks follow the depth and the relations of those above", () => {
  const { blocks, stream } = page("a b c d");
  let after = carryOn(blocks.map(({ id, ranges }) => fromWire({ id, ranges })));
  assert.equal(sketch(after, stream), "a? b? c? d?");
  after = carryOn(setRelation(indent(after, ids(2)), ids(2), "parent", "Attribute"));
  after = carryOn(setRelation(after, ids(3), "sibling", "List"));
  assert.equal(sketch(after, stream), "a? .b? .c? .d?");
  assert.deepEqual([after[3].parent_relation, after[3].sibling_relation], ["Attribute", "List"]);
});

test("the parser's answer changes suggestions, and is refused once it contradicts a decision", () => {
  const { blocks, stream } = page("a b c", {});
  const answer = page("a .b .c", {}).blocks.map((block) => amend(block, { confidence: 0.9 }));
  assert.equal(sketch(withSuggestions(accept(blocks, ids(1), "accepted"), answer), stream), "a .b? .c?");
  assert.equal(withSuggestions(accept(blocks, ids(2), "accepted"), answer), null);
  assert.equal(withSuggestions(leaveOut(blocks, ids(3)), answer), null);
});
