import assert from "node:assert/strict";
import { test } from "node:test";
import { accept } from "../../static/editor/edits/accept.js";
import { fromWire } from "../../static/editor/edits/blocks.js";
import { History } from "../../static/editor/edits/history.js";
import { leaveOut, restore } from "../../static/editor/edits/leave-out.js";
import { merge } from "../../static/editor/edits/merge.js";
import { indent, legalParents, outdent, setParent } from "../../static/editor/edits/parent.js";
import { setRelation } from "../../static/editor/edits/relation.js";
import { reorder } from "../../static/editor/edits/reorder.js";
import { legalSiblings, setSibling } from "../../static/editor/edits/sibling.js";
import { split, splitPoints } from "../../static/editor/edits/split.js";
import { carryOn } from "../../static/editor/edits/suggest.js";
import { textOf } from "../../static/editor/edits/text.js";
import { checkRules, page, randomSource } from "./helpers.js";

function randomEdit(blocks, stream, random) {
  const at = random(blocks.length);
  const block = blocks[at];
  const ids = new Set(blocks.slice(at, at + [1, 1, 2, 4][random(4)]).map(({ id }) => id));
  const pick = (options, edit) => (options.length ? edit(options[random(options.length)]) : blocks);
  const edits = [
    () => indent(blocks, ids),
    () => outdent(blocks, ids),
    () => pick(legalParents(blocks, ids), (parent) => setParent(blocks, ids, parent)),
    () => pick(legalSiblings(blocks, block.id), (sibling) => setSibling(blocks, block.id, sibling)),
    () => pick(["parent", "sibling"], (edge) => setRelation(blocks, ids, edge, "Any")),
    () => accept(blocks, ids, "bulk"),
    () => merge(blocks, ids, stream),
    () => pick(splitPoints(block, stream).places, ({ point }) => split(blocks, block.id, point)),
    () => leaveOut(blocks, new Set([block.id])),
    () => restore(blocks, ids),
    () => pick([1, -1], (step) => reorder(blocks, ids, step)),
    () => carryOn(blocks),
  ];
  return edits[random(edits.length)]();
}

const letters = (blocks, stream) =>
  blocks.flatMap((block) => [...textOf(block, stream).replaceAll(" ", "")]).sort();

test("any sequence of edits keeps the rules and the text, and undoing them all restores the start", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const random = randomSource(seed);
    const { blocks: tree, stream } = page(
      "title .first ..天气很好 ..😀👩‍👩‍👧𠮷 ..list .next ..سلام .more .last end",
    );
    const start = seed % 4 ? tree : tree.map(({ id, ranges }) => fromWire({ id, ranges }));
    if (seed % 3 === 0) start.push(fromWire({ id: 99, content: { text: "not on the page" } }));
    const copy = structuredClone(start);
    const history = new History();
    let blocks = start;
    for (let step = 0; step < 60; step++) {
      history.record(blocks);
      blocks = randomEdit(blocks, stream, random);
      assert.doesNotThrow(() => checkRules(blocks), `seed ${seed}, step ${step}`);
      assert.ok(blocks.every((block) => textOf(block, stream)));
    }
    assert.deepEqual(letters(blocks, stream), letters(start, stream));
    const end = blocks;
    while (history.past.length) blocks = history.undo(blocks);
    assert.deepEqual(blocks, copy);
    while (history.future.length) blocks = history.redo(blocks);
    assert.equal(blocks, end);
  }
});
