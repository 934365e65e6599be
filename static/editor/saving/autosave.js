/** Joins the editor to the save queue: saving, conflicts, leaving and submitting. */

import { watchActivity } from "../activity.js";
import { dialog, element } from "../dom.js";
import { fromWire } from "../edits/blocks.js";
import { t } from "../strings.js";
import { drawSaveState } from "../views/save-state.js";

/** @import { Editor } from "../editor.js" */
/** @import { Work } from "../work.js" */
/** @import { SaveQueue } from "./queue.js" */

/** How long leaving waits for a save, in milliseconds. What is not through by then goes at the next visit. */
export const PATIENCE = 1500;

/**
 * @param {Editor} editor @param {SaveQueue} queue @param {Work} work @param {() => void} onSubmitted
 * @returns {() => void} Submits.
 */
export function autosave(editor, queue, work, onSubmitted) {
  let submitting = false;
  const activeSeconds = watchActivity();

  async function loadLatest() {
    const latest = await queue.api.latest();
    queue.startFrom(latest);
    editor.load(latest.blocks.map(fromWire));
  }

  editor.on("blocks", () => {
    submitting = false;
    queue.add(editor.blocks, activeSeconds());
  });
  let state = queue.state;
  queue.onChange = () => {
    drawSaveState(queue, work);
    const block = queue.refusal?.block;
    if (queue.state === "refused" && state !== "refused" && block && editor.rowOf.has(block))
      editor.select(block);
    if (queue.state === "saved" && submitting) onSubmitted();
    if (queue.state === "saved") submitting = false;
    state = queue.state;
  };
  queue.onChange();

  element("keep-mine").onclick = () => queue.keepMine();
  element("load-newer").onclick = () => {
    submitting = false;
    loadLatest().catch(() => {
      element("conflict-error").textContent = t("The newer version could not be loaded. Try again.");
    });
  };
  // A conflict has no third way out, so Escape does not dismiss it.
  dialog("conflict").onclose = () => drawSaveState(queue, work);

  for (const type of ["online", "focus", "pagehide"]) addEventListener(type, () => queue.flush());
  document.addEventListener("visibilitychange", () => queue.flush());
  addEventListener("beforeunload", (event) => {
    queue.flush();
    if (queue.saves.length && !queue.stored) event.preventDefault();
  });

  // What an earlier visit left may prove to have been stored long ago, and worked on elsewhere since.
  queue.flush().then(() => {
    const behind = (queue.base ?? 0) < (work.revision ?? 0);
    if (!behind || queue.state !== "saved") return;
    queue.startFrom(work);
    editor.load(work.blocks.map(fromWire));
  });

  return () => {
    if (submitting && queue.saves.at(-1)?.submit) return void queue.flush();
    queue.add(editor.blocks, activeSeconds(), true);
    submitting = true;
    queue.flush();
  };
}
