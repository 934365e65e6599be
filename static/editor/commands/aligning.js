/** Commands that change what the blocks are and their order. Each says what it did to the edges around. */

import { relinked } from "../edits/blocks.js";
import { leaveOut, restore } from "../edits/leave-out.js";
import { merge, mergeParts } from "../edits/merge.js";
import { neighbour, reorder } from "../edits/reorder.js";
import { split, splitPoints } from "../edits/split.js";
import { t, tn } from "../strings.js";
import { chooseSplit } from "../views/split-view.js";
import { nearestKept } from "./moving.js";

/** @import { Block } from "../edits/blocks.js" */
/** @import { Command, Context } from "./table.js" */

/** @param {Context} context @returns {Command[]} */
export function aligning({ editor }) {
  /** @param {Block[]} blocks @param {string} done @param {number} [cursor] */
  function apply(blocks, done, cursor) {
    const { size } = relinked(editor.blocks, blocks);
    const repaired = tn(
      size,
      "The edges of 1 block were repaired.",
      "The edges of {n} blocks were repaired.",
    );
    editor.edit(blocks, { cursor });
    editor.emit("say", size ? `${done} ${repaired}` : done);
  }

  /** A folded row stands for all that it hides. */
  function withFolded() {
    const ids = new Set(editor.ids);
    for (const { block, hidden } of editor.rowOf.values()) {
      if (hidden && block.parent && ids.has(block.parent)) ids.add(block.id);
    }
    return ids;
  }

  function mergeSelection() {
    const parts = mergeParts(editor.blocks, editor.ids);
    const done = t("Merged {n} blocks.", { n: parts.length });
    apply(merge(editor.blocks, editor.ids, editor.stream), done, parts[0].id);
  }

  function splitCurrent() {
    const { block } = /** @type {import("../rows.js").Row} */ (editor.current);
    const choices = splitPoints(block, editor.stream);
    if (!choices.places.length) return editor.emit("say", t("This block is too short to split."));
    chooseSplit(choices, (point) => {
      const blocks = split(editor.blocks, block.id, point);
      const second = blocks[blocks.findIndex(({ id }) => id === block.id) + 1];
      apply(blocks, t("Split in two."), second.id);
    });
  }

  const restoring = () => Boolean(editor.current?.block.left_out);

  function leaveOutOrRestore() {
    const ids = withFolded();
    const n = editor.blocks.filter((block) => ids.has(block.id) && block.left_out === restoring()).length;
    if (!restoring()) {
      const done = tn(n, "Left out 1 block.", "Left out {n} blocks.");
      return apply(leaveOut(editor.blocks, ids), done, nearestKept(editor));
    }
    // The rest of the run stays open, whichever of its blocks opened it.
    for (const { block, gap } of editor.rows) if (block.left_out && !gap) editor.opened.add(block.id);
    for (const id of ids) editor.opened.delete(id);
    apply(restore(editor.blocks, ids), tn(n, "Restored 1 block.", "Restored {n} blocks."));
  }

  /** @param {1 | -1} step @param {string} done */
  const move = (step, done) => ({
    enabled: () => Boolean(neighbour(editor.blocks, editor.ids, step)),
    run: () => apply(reorder(editor.blocks, withFolded(), step), done),
  });

  return [
    {
      name: "merge",
      keys: ["KeyM"],
      label: t("Merge"),
      hint: t("Merge the selection, or this block into the one before"),
      enabled: () => mergeParts(editor.blocks, editor.ids).length > 1,
      refusal: t("There is no kept block to merge with."),
      run: mergeSelection,
    },
    {
      name: "split",
      keys: ["Slash", "NumpadDivide"],
      label: t("Split block"),
      hint: t("Split this block in two"),
      enabled: () => editor.selected.length === 1,
      refusal: t("Select one block to split."),
      run: splitCurrent,
    },
    {
      name: "leave-out",
      keys: ["KeyX"],
      get label() {
        return restoring() ? t("Restore") : t("Leave out");
      },
      hint: t("Leave out, or restore"),
      enabled: () => editor.selected.length > 0,
      run: leaveOutOrRestore,
    },
    { name: "earlier", keys: ["Alt+ArrowUp"], label: t("Move earlier"), ...move(-1, t("Moved earlier.")) },
    { name: "later", keys: ["Alt+ArrowDown"], label: t("Move later"), ...move(1, t("Moved later.")) },
  ];
}
