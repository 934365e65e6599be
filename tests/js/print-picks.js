// Picks at random in each case that it is given, and prints every draft on the way, for tests/editor/test_picks.py.

import { readFileSync } from "node:fs";
import { fromWire } from "../../static/editor/edits/blocks.js";
import { leaveOut } from "../../static/editor/edits/leave-out.js";
import { merge } from "../../static/editor/edits/merge.js";
import { pick } from "../../static/editor/edits/pick.js";
import { reorder } from "../../static/editor/edits/reorder.js";
import { differences, Sides } from "../../static/editor/edits/sides.js";
import { split } from "../../static/editor/edits/split.js";
import { textOf } from "../../static/editor/edits/text.js";
import { withBlocks } from "../../static/editor/saving/api.js";
import { randomSource } from "./helpers.js";

for (const [number, { merged, start, stream }] of JSON.parse(readFileSync(0, "utf8")).entries()) {
  const random = randomSource(number + 1);
  const trees = merged.sides.map((side) => side.map(fromWire));
  const sides = new Sides(trees, merged.cuts, [...stream]);
  const open = (blocks) => differences(blocks, sides).filter((each) => each.open);
  const print = (blocks, side = null) => console.log(withBlocks({ case: number, side }, blocks));
  const any = (list) => list[random(list.length)];
  const byHand = (blocks, block) =>
    any([
      () => merge(blocks, new Set([block.id]), sides.stream),
      () => leaveOut(blocks, new Set([block.id])),
      () => reorder(blocks, new Set([block.id]), -1),
      () => (textOf(block, sides.stream)[3] === " " ? split(blocks, block.id, 4) : blocks),
    ])();

  let blocks = start.map(fromWire);
  for (let step = 0; step < 10 && differences(blocks, sides).length; step++) {
    if (step > 4) blocks = byHand(blocks, any(blocks));
    const { id } = any(differences(blocks, sides)) ?? blocks[0];
    blocks = pick(blocks, id, random(trees.length), sides) ?? blocks;
    print(blocks);
  }
  for (const side of trees.keys()) {
    for (const choose of [(list, step) => list[step % list.length], any]) {
      blocks = start.map(fromWire);
      for (let step = 0; step < 2000 && open(blocks).length; step++) {
        blocks = pick(blocks, choose(open(blocks), step).id, side, sides);
      }
      print(blocks, side);
    }
  }
}
