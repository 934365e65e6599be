/** Writing to the lead: a note on a block, or the reason for skipping the page. */

import { dialog, element } from "../dom.js";
import { remark } from "../edits/remark.js";
import { chordOf } from "../keys.js";
import { Refusal } from "../saving/api.js";
import { t } from "../strings.js";
import { excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */

/** The note is kept as it is typed, so no way of leaving loses it, and one undo takes it back. @param {Editor} editor */
export function writeNote(editor) {
  const { block } = /** @type {import("../rows.js").Row} */ (editor.current);
  const text = /** @type {HTMLTextAreaElement} */ (element("note-text"));
  const unsure = /** @type {HTMLInputElement} */ (element("note-unsure"));
  const steps = editor.history.past.length;
  element("note-block").textContent = excerpt(editor, block);
  text.value = block.note;
  unsure.checked = block.unsure;
  text.oninput = unsure.onchange = () => {
    const values = { note: text.value.trim().toWellFormed(), unsure: unsure.checked };
    editor.edit(remark(editor.blocks, new Set([block.id]), values), { cause: "remark" });
    editor.history.past.splice(steps + 1);
  };
  text.onkeydown = (event) => {
    if (!["Enter", "Ctrl+Enter"].includes(chordOf(event))) return;
    event.preventDefault();
    event.stopPropagation();
    dialog("note").close();
  };
  dialog("note").showModal();
}

/** @param {(reason: string) => Promise<void>} skip */
export function askWhySkip(skip) {
  const reason = /** @type {HTMLInputElement} */ (element("skip-reason"));
  const fault = element("skip-error");
  fault.textContent = "";
  element("skip-cancel").onclick = () => dialog("skip").close();
  element("skip-form").onsubmit = (event) => {
    event.preventDefault();
    skip(reason.value.toWellFormed()).catch((error) => {
      fault.textContent = (error instanceof Refusal && error.message) || t("The server cannot be reached.");
    });
  };
  dialog("skip").showModal();
}
