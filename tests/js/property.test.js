import assert from "node:assert/strict";
import { test } from "node:test";
import { History } from "../../static/editor/edits/history.js";
import { textOf } from "../../static/editor/edits/text.js";
import { checkRules } from "./helpers.js";
import { randomEdits } from "./random-edits.js";

const letters = (blocks, stream) =>
  blocks.flatMap((block) => [...textOf(block, stream).replaceAll(" ", "")]).sort();

test("any sequence of edits keeps the rules and the text, and undoing them all restores the start", () => {
  for (let seed = 1; seed <= 200; seed++) {
    const { stream, copy, states } = randomEdits(seed);
    const history = new History();
    let blocks = states[0];
    for (const [step, next] of states.slice(1).entries()) {
      history.record(blocks);
      blocks = next;
      assert.doesNotThrow(() => checkRules(blocks), `seed ${seed}, step ${step}`);
      assert.ok(blocks.every((block) => textOf(block, stream)));
    }
    assert.deepEqual(letters(blocks, stream), letters(copy, stream));
    while (history.past.length) blocks = history.undo(blocks);
    assert.deepEqual(blocks, copy);
    while (history.future.length) blocks = history.redo(blocks);
    assert.equal(blocks, states.at(-1));
  }
});
