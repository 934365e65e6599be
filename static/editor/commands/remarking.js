/** Commands for telling the lead something, and for looking at the page as a whole. */

import { remark } from "../edits/remark.js";
import { t } from "../strings.js";
import { writeNote } from "../views/notes.js";

/** @import { Command, Context } from "./table.js" */

/** @param {Context} context @returns {Command[]} */
export function remarking({ editor, diagram, desk: { skip, revisions } }) {
  const onKept = {
    enabled: () => editor.current?.block.left_out === false,
    refusal: t("The lead does not see left-out blocks. Restore it first."),
  };
  const notInTour = t("The tour's page is not saved.");

  function toggleUnsure() {
    const unsure = !editor.current?.block.unsure;
    editor.edit(remark(editor.blocks, editor.ids, { unsure }), { cause: "remark" });
  }

  return [
    { name: "note", keys: ["KeyC"], label: t("Write a note"), ...onKept, run: () => writeNote(editor) },
    { name: "unsure", keys: ["KeyU"], label: t("Mark as unsure, or not"), ...onKept, run: toggleUnsure },
    {
      name: "diagram",
      keys: ["KeyD"],
      label: t("Diagram"),
      hint: t("Show the tree as a diagram"),
      enabled: () => editor.blocks.some((block) => !block.left_out),
      refusal: t("There is no kept block to draw."),
      run: diagram,
    },
    {
      name: "revisions",
      keys: ["KeyH"],
      label: t("History"),
      hint: t("Browse and restore revisions"),
      enabled: () => Boolean(revisions),
      refusal: notInTour,
      run: () => revisions?.(),
    },
    {
      name: "skip",
      keys: ["KeyK"],
      label: t("Skip this page"),
      enabled: () => Boolean(skip),
      refusal: notInTour,
      run: () => skip?.(),
    },
  ];
}
