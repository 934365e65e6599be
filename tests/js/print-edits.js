// Prints the result of each random edit as a save would send it, for tests/editor/test_rules.py.

import { withBlocks } from "../../static/editor/saving/api.js";
import { randomEdits } from "./random-edits.js";

for (let seed = 1; seed <= 200; seed++) {
  const { stream, states } = randomEdits(seed);
  console.log(states.map((blocks) => withBlocks({ stream: stream.join("") }, blocks)).join("\n"));
}
