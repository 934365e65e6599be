import { accept } from "../../static/editor/edits/accept.js";
import { fromWire, kept, NOBODY } from "../../static/editor/edits/blocks.js";
import { carve, splitAt } from "../../static/editor/edits/carve.js";
import { drop, parentsAfter, withDescendants } from "../../static/editor/edits/drop.js";
import { leaveOut, restore } from "../../static/editor/edits/leave-out.js";
import { merge } from "../../static/editor/edits/merge.js";
import { indent, legalParents, outdent, setParent } from "../../static/editor/edits/parent.js";
import { setRelation } from "../../static/editor/edits/relation.js";
import { remark } from "../../static/editor/edits/remark.js";
import { reorder } from "../../static/editor/edits/reorder.js";
import { legalSiblings, setSibling } from "../../static/editor/edits/sibling.js";
import { split, splitPoints } from "../../static/editor/edits/split.js";
import { carryOn } from "../../static/editor/edits/suggest.js";
import { page, randomSource } from "./helpers.js";

/** A start, a deep copy of it, and the blocks after each of 60 random edits. */
export function randomEdits(seed) {
  const random = randomSource(seed);
  const { blocks: tree, stream } = page(
    "title .first ..天气很好 ..😀👩‍👩‍👧𠮷 ..list .next ..سلام .more .last end",
  );
  const start = seed % 4 ? tree : tree.map(({ id, ranges }) => fromWire({ id, ranges }));
  if (seed % 3 === 0) start.push(fromWire({ id: 99, content: { text: "not on the page" } }));
  const copy = structuredClone(start);
  const states = [start];
  for (let step = 0; step < 60; step++) states.push(randomEdit(states[step], stream, random));
  return { stream, copy, states };
}

function randomEdit(blocks, stream, random) {
  const at = random(blocks.length);
  const block = blocks[at];
  const ids = new Set(blocks.slice(at, at + [1, 1, 2, 4][random(4)]).map(({ id }) => id));
  const pick = (options, edit) => (options.length ? edit(options[random(options.length)]) : blocks);
  const place = random(stream.length);
  const moving = withDescendants(blocks, ids);
  const staying = [NOBODY, ...kept(blocks).map(({ id }) => id)].filter((id) => !moving.has(id));
  const edits = [
    () => indent(blocks, ids),
    () => outdent(blocks, ids),
    () => pick(legalParents(blocks, ids), (parent) => setParent(blocks, ids, parent)),
    () => pick(legalSiblings(blocks, block.id), (sibling) => setSibling(blocks, block.id, sibling)),
    () =>
      pick(["parent", "sibling"], (edge) =>
        setRelation(blocks, ids, edge, edge === "parent" ? "Caption" : "Break"),
      ),
    () => accept(blocks, ids, "bulk"),
    () => merge(blocks, ids, stream),
    () => pick(splitPoints(block, stream).places, ({ point }) => split(blocks, block.id, point)),
    () => leaveOut(blocks, new Set([block.id])),
    () => restore(blocks, ids),
    () => pick([1, -1], (step) => reorder(blocks, ids, step)),
    () => carryOn(blocks),
    () => remark(blocks, ids, { note: `note${random(1e9)}`, unsure: true }),
    () => splitAt(blocks, place, stream),
    () => carve(blocks, [place, Math.min(stream.length, place + 1 + random(12))], stream),
    () =>
      pick(staying, (after) =>
        pick(parentsAfter(blocks, ids, after), (parent) => drop(blocks, ids, after, parent)),
      ),
  ];
  return edits[random(edits.length)]();
}
