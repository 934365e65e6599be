/** Commands that set parents, siblings and their relations. */

import { NOBODY } from "../edits/blocks.js";
import { canIndent, canOutdent, indent, legalParents, outdent, setParent } from "../edits/parent.js";
import { setRelation } from "../edits/relation.js";
import { legalSiblings, setSibling } from "../edits/sibling.js";
import { t } from "../strings.js";

/** @import { Edge } from "../edits/blocks.js" */
/** @import { Command, Context } from "./table.js" */

/** @param {Context} context @returns {Command[]} */
export function labelling({ editor, picker }) {
  function pickParent() {
    const targets = legalParents(editor.blocks, editor.ids).reverse();
    // The block before and its ancestors cross no edge, so they get the easiest hints.
    const likely = [...new Set([targets[0], ...editor.ancestors(targets[0]), NOBODY])];
    picker.open(t("Choose the parent"), targets, likely, (parent) =>
      editor.edit(setParent(editor.blocks, editor.ids, parent)),
    );
  }

  function pickSibling() {
    const targets = legalSiblings(editor.blocks, editor.cursor).reverse();
    picker.open(t("Choose the sibling"), targets, targets, (sibling) =>
      editor.edit(setSibling(editor.blocks, editor.cursor, sibling)),
    );
  }

  /** @param {Edge} edge @param {string} refusal @returns {Command[]} */
  const relations = (edge, refusal) =>
    editor.schema[`${edge}_relations`].map(({ name, key }) => ({
      name: `${edge}:${name}`,
      keys: key ? [key] : [],
      label: name,
      enabled: () => editor.selected.some((block) => block[edge]),
      refusal,
      run: () => editor.edit(setRelation(editor.blocks, editor.ids, edge, name)),
    }));

  return [
    {
      name: "indent",
      keys: ["ArrowRight"],
      label: t("One level deeper"),
      enabled: () => canIndent(editor.blocks, editor.ids),
      refusal: t("There is no earlier sibling to go under."),
      run: () => editor.edit(indent(editor.blocks, editor.ids)),
    },
    {
      name: "outdent",
      keys: ["ArrowLeft"],
      label: t("One level shallower"),
      enabled: () => canOutdent(editor.blocks, editor.ids),
      refusal: t("This block has no parent to leave."),
      run: () => editor.edit(outdent(editor.blocks, editor.ids)),
    },
    {
      name: "parent",
      keys: ["KeyP"],
      label: t("Parent"),
      hint: t("Choose any earlier block as the parent"),
      enabled: () => editor.selected.some((block) => !block.left_out),
      refusal: t("A left-out block has no parent. Restore it first."),
      run: pickParent,
    },
    {
      name: "sibling",
      keys: ["KeyS"],
      label: t("Sibling"),
      hint: t("Choose another earlier sibling to link to"),
      enabled: () => Boolean(editor.current?.block.sibling),
      refusal: t("This block has no earlier sibling."),
      run: pickSibling,
    },
    ...relations("parent", t("A parent relation needs a parent. Indent the block first.")),
    ...relations("sibling", t("A sibling relation needs an earlier sibling.")),
  ];
}
