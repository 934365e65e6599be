/** Commands that accept suggestions, take edits back and hand the page in. */

import { accept, isDoubtful } from "../edits/accept.js";
import { missingField, needsWork } from "../edits/blocks.js";
import { t, tn } from "../strings.js";

/** @import { Block } from "../edits/blocks.js" */
/** @import { Command, Context } from "./table.js" */

/** @param {Block} block */
function whatItNeeds(block) {
  if (block.left_out) return t("Another side keeps this block.");
  const field = missingField(block);
  if (!field) return t("This block has not been reviewed.");
  return {
    parent: t("This block needs a parent."),
    parent_relation: t("This block needs a relation to its parent."),
    sibling: t("This block needs a sibling."),
    sibling_relation: t("This block needs a relation to its sibling."),
  }[field];
}

/** @param {Context} context @returns {Command[]} */
export function reviewing({ editor, outline, reparser, help, desk }) {
  /** The shown, kept blocks after one. @param {number} id */
  function after(id) {
    const rows = editor.rows.slice((editor.rowOf.get(id)?.position ?? 0) + 1);
    return rows.map((row) => row.block).filter((block) => !block.left_out);
  }

  /** Go on from a block; from the last, go back to what is still to do. @param {number} id */
  function goOnFrom(id) {
    const [undone] = editor.undone;
    editor.select((after(id)[0] ?? undone)?.id ?? id);
    if (!undone) editor.emit("say", t("Every block is reviewed. The page is ready to submit."));
  }

  /** Accept blocks in order, stopping at one that is unseen or incomplete. @param {Block[]} blocks @param {boolean} bulk */
  function acceptRun(blocks, bulk) {
    const stop = blocks.find(
      (block) => needsWork(block) && (missingField(block) || !editor.seen.has(block.id)),
    );
    const taken = stop ? blocks.slice(0, blocks.indexOf(stop)) : blocks;
    const ids = new Set(taken.map((block) => block.id));
    editor.edit(accept(editor.blocks, ids, bulk ? "bulk" : "accepted"), { cause: "acceptance" });
    if (stop) {
      editor.select(stop.id);
      return editor.emit("say", whatItNeeds(stop));
    }
    const { id } = blocks[blocks.length - 1];
    const corrected = taken.some(
      (block) => needsWork(block) && Object.values(block.origins).includes("hand"),
    );
    if (corrected && !bulk) reparser.afterAnswer(() => goOnFrom(id));
    else goOnFrom(id);
  }

  function acceptToDoubt() {
    const onScreen = new Set(outline.onScreen());
    const rest = after(editor.selected[editor.selected.length - 1].id);
    const end = rest.findIndex((block) => isDoubtful(block) || !onScreen.has(block.id));
    const run = [...editor.selected, ...(end < 0 ? rest : rest.slice(0, end))];
    acceptRun(run, run.length > 1);
    outline.showWhatFollows();
  }

  function submitIfComplete() {
    const { undone } = editor;
    if (!undone.length) {
      reparser.cancel();
      return desk.submit();
    }
    editor.select(undone[0].id);
    const count = tn(
      undone.length,
      "1 block to go before submitting.",
      "{n} blocks to go before submitting.",
    );
    editor.emit("say", `${count} ${whatItNeeds(undone[0])}`);
  }

  const enabled = () => editor.selected.length > 0;
  return [
    {
      name: "accept",
      keys: ["Enter"],
      label: t("Accept"),
      hint: t("Accept the selection and go on"),
      enabled,
      run: () => acceptRun(editor.selected, editor.selected.length > 1),
    },
    {
      name: "accept-to-doubt",
      keys: ["KeyN"],
      label: t("To next doubt"),
      hint: t("Accept the rows on screen up to the next doubtful one"),
      enabled,
      run: acceptToDoubt,
    },
    {
      name: "undo",
      keys: ["Ctrl+KeyZ"],
      label: t("Undo"),
      enabled: () => editor.history.past.length > 0,
      refusal: t("There is nothing to undo."),
      run: () => editor.travel("undo"),
    },
    {
      name: "redo",
      keys: ["Ctrl+KeyY", "Ctrl+Shift+KeyZ"],
      label: t("Redo"),
      enabled: () => editor.history.future.length > 0,
      refusal: t("There is nothing to redo."),
      run: () => editor.travel("redo"),
    },
    {
      name: "submit",
      keys: ["Ctrl+Enter"],
      label: t("Submit"),
      hint: t("Submit, and open the next page"),
      run: submitIfComplete,
    },
    { name: "help", keys: ["Shift+Slash"], label: t("Keys and relations"), run: help },
  ];
}
