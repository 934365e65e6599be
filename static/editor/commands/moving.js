/** Commands that move the cursor or change what is shown. None of them is an edit. */

import { t } from "../strings.js";

/** @import { Editor } from "../editor.js" */
/** @import { Command, Context } from "./table.js" */

/** @param {Context} context @returns {Command[]} */
export function moving({ editor, outline, find }) {
  /** @param {number} by @param {boolean} [extend] */
  function step(by, extend) {
    const rows = editor.rows.filter((row) => !row.gap);
    const at = rows.findIndex((row) => row.block.id === editor.cursor) + by;
    const row = rows[Math.max(0, Math.min(rows.length - 1, at))];
    if (row) editor.select(row.block.id, extend);
  }
  const screenful = () => Math.max(1, outline.onScreen().length - 1);
  const leftOut = () => editor.blocks.filter((block) => block.left_out).map((block) => block.id);

  return [
    { name: "down", keys: ["ArrowDown"], label: t("Next block"), run: () => step(1) },
    { name: "up", keys: ["ArrowUp"], label: t("Previous block"), run: () => step(-1) },
    { name: "extend-down", keys: ["Shift+ArrowDown"], label: t("Select down"), run: () => step(1, true) },
    { name: "extend-up", keys: ["Shift+ArrowUp"], label: t("Select up"), run: () => step(-1, true) },
    { name: "page-down", keys: ["PageDown"], label: t("A screen down"), run: () => step(screenful()) },
    { name: "page-up", keys: ["PageUp"], label: t("A screen up"), run: () => step(-screenful()) },
    { name: "first", keys: ["Home"], label: t("First block"), run: () => step(-Infinity) },
    { name: "last", keys: ["End"], label: t("Last block"), run: () => step(Infinity) },
    { name: "deselect", keys: ["Escape"], label: t("Select one block only"), run: () => step(0) },
    {
      name: "fold",
      keys: ["Space"],
      label: t("Fold or unfold"),
      enabled: () => Boolean(editor.current?.descendants),
      refusal: t("This block has no children to fold."),
      run: () => toggleFold(editor, editor.cursor),
    },
    {
      name: "show-left-out",
      keys: ["KeyL"],
      label: t("Show or hide left-out blocks"),
      enabled: () => editor.blocks.some((block) => block.left_out),
      refusal: t("No block is left out."),
      run() {
        toggleLeftOut(editor, leftOut());
        // The rows that open above the current one may have pushed it out of view.
        editor.emit("cursor");
      },
    },
    { name: "find", keys: ["KeyF", "Ctrl+KeyF"], label: t("Find text"), run: find },
  ];
}

/** @param {Editor} editor @param {number} id */
export function toggleFold(editor, id) {
  if (!editor.folded.delete(id)) editor.folded.add(id);
  if (editor.ancestors(editor.cursor).includes(id)) editor.select(id);
  editor.refresh();
}

/** Show the blocks if any is hidden, else hide them. @param {Editor} editor @param {number[]} ids */
export function toggleLeftOut(editor, ids) {
  const show = ids.some((id) => editor.rowOf.get(id)?.hidden);
  for (const id of ids) editor.opened[show ? "add" : "delete"](id);
  if (!show && ids.includes(editor.cursor)) editor.select(nearestKept(editor) ?? editor.cursor);
  editor.refresh();
}

/** The kept block after the selection or, if there is none, the one before it. @param {Editor} editor */
export function nearestKept({ rows, current, ids }) {
  const others = rows.filter((row) => !row.block.left_out && !ids.has(row.block.id));
  return (others.find((row) => row.position > (current?.position ?? 0)) ?? others.at(-1))?.block.id;
}
