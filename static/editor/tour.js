/** Lessons on the page in annotator/campaign/practice.py. The lesson is the first one not done, so undo goes back. */

import { element, h } from "./dom.js";
import { needsWork } from "./edits/blocks.js";
import { t } from "./strings.js";
import { showBanner, withKeys } from "./views/banner.js";

/** @import { Commands } from "./commands/table.js" */
/** @import { Block } from "./edits/blocks.js" */

const [TITLE, LEAD, HEADING, COAT, TICKET, SHARE, CROSSING, CAFE] = [1, 2, 3, 4, 5, 6, 7, 8];

/** Stands in for the parser, which would mend the faults that are the lessons. @param {Block[]} blocks */
export const suggestNothingNew = async (blocks) =>
  blocks.map((block) => ({ ...block, confidence: block.confidence ?? 0.9 }));

/** @param {Commands} commands @param {() => void} leave */
export function runTour(commands, leave) {
  const { editor } = commands;
  /** A block that has been merged away has nothing left to teach. @param {number} id @param {(block: Block) => boolean} test */
  const holds = (id, test) => {
    const block = editor.rowOf.get(id)?.block;
    return !block || block.left_out || test(block);
  };
  const reviewed = (/** @type {number} */ id) => holds(id, (block) => !needsWork(block));
  const lessons = [
    {
      block: TITLE,
      text: t(
        "Each row is a block of the page, and dashes mark suggestions. The first three are right: press [accept] for each.",
      ),
      done: () => [TITLE, LEAD, HEADING].every(reviewed),
    },
    {
      block: COAT,
      text: t(
        "The chip is the relation to the parent. The heading announces this item, so press [parent:Attribute] for Attribute, then [accept].",
      ),
      done: () => holds(COAT, (block) => block.parent_relation === "Attribute") && reviewed(COAT),
    },
    {
      block: TICKET,
      text: t(
        "Indentation is the parent. The ticket belongs under the heading too: press [indent], then [accept].",
      ),
      done: () => holds(TICKET, (block) => block.parent === HEADING) && reviewed(TICKET),
    },
    {
      block: SHARE,
      text: t("This is not part of the story. Press [leave-out] to leave it out."),
      done: () => holds(SHARE, () => false),
    },
    {
      block: CAFE,
      text: t("One sentence was cut in two. Press [merge] to merge this row into the one above."),
      done: () => holds(CAFE, () => false),
    },
    {
      block: CROSSING,
      text: t(
        "The mark on the left is the relation to the sibling. The rest is right: [accept-to-doubt] accepts up to the next doubtful row.",
      ),
      done: () => !editor.blocks.some(needsWork),
    },
    {
      block: 0,
      text: t(
        "That is all. [undo] undoes, [help] lists the keys, and [submit] submits. Press it now to go back to your page.",
      ),
      done: () => false,
    },
  ];

  let shown = -1;
  function teach() {
    const at = lessons.findIndex((lesson) => !lesson.done());
    const { block, text } = lessons[at];
    // After a wrong key and Enter, the lesson's words must still be about the row under the cursor.
    const isAboutOneRow = block !== TITLE && block !== CROSSING;
    if (editor.rowOf.has(block) && (at !== shown || isAboutOneRow)) editor.select(block);
    if (at === shown) return;
    shown = at;
    const count = h("b", {}, t("{n} of {all}", { n: at + 1, all: lessons.length }));
    showBanner([count, ...withKeys(text, commands)], t("Leave the tour"), leave);
  }
  // After the command that made the edit has moved the cursor.
  editor.on("blocks", () => queueMicrotask(teach));
  element("banner").classList.add("lesson");
  element("save-state").textContent = t("Nothing is saved");
  teach();
}
