/** Commands that go from difference to difference, and pick a side at each. */

import { missingField } from "../edits/blocks.js";
import { pick } from "../edits/pick.js";
import { differences } from "../edits/sides.js";
import { t } from "../strings.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block } from "../edits/blocks.js" */
/** @import { Sides } from "../edits/sides.js" */
/** @import { Command } from "./table.js" */

/** @param {number} side */
export const letterOf = (side) => (side < 26 ? String.fromCharCode(65 + side) : String(side + 1));

/**
 * The open difference beyond a block, going round the page, or any difference once none is open.
 * @param {Block[]} blocks @param {Sides} sides @param {number} from @param {1 | -1} step
 */
function beyond(blocks, sides, from, step) {
  const all = differences(blocks, sides);
  const wanted = all.some(({ open }) => open) ? all.filter(({ open }) => open) : all;
  const cut = sides.cutOf.get(from);
  const others = wanted.filter(({ id }) => !cut || sides.cutOf.get(id) !== cut);
  const place = new Map(blocks.map(({ id }, at) => [id, at * step]));
  const ids = (others.length ? others : wanted).map(({ id }) => id);
  if (step < 0) ids.reverse();
  return ids.find((id) => Number(place.get(id)) > (place.get(from) ?? -Infinity)) ?? ids[0];
}

/** A side's key is its letter, or Shift with it where the letter does something else. @param {Editor} editor @param {Sides} sides @returns {Command[]} */
export function adjudicating(editor, sides) {
  /** @param {number} side */
  function take(side) {
    let { blocks, cursor } = editor;
    for (const { id } of editor.selected) {
      const picked = pick(blocks, id, side, sides);
      if (picked) [blocks, cursor] = [picked, sides.version(side, id)[0].id];
      else if (editor.selected.length === 1) {
        return editor.emit(
          "say",
          t("That answer no longer fits, since the blocks here were changed by hand."),
        );
      }
    }
    const taken = blocks.filter(({ id }) => sides.version(side, cursor).some((own) => own.id === id));
    const lacking = taken.find((block) => !block.left_out && missingField(block));
    const isDone = !blocks.some((block) => sides.isOpen(block));
    const next = lacking?.id ?? (isDone ? cursor : beyond(blocks, sides, cursor, 1));
    editor.opened.clear();
    editor.edit(blocks, { cursor: next });
    editor.select(next);
    const remarks = [
      lacking
        ? t("With your other choices, this block has an edge that needs a relation.")
        : taken.some((block) => sides.isOpen(block))
          ? t("That answer depends on another difference, so it stays open until you have settled that.")
          : taken.some((block) => !sides.behind(block).includes(side)) &&
            t("Your other choices rule out that exact edge, so it has the nearest one."),
      isDone && t("Every difference is settled. The gold is ready to submit."),
    ];
    editor.emit("say", remarks.filter(Boolean).join(" "));
  }

  /** @param {1 | -1} step */
  const jump = (step) => ({
    enabled: () => editor.blocks.some((block) => sides.isOpen(block) || sides.differ(block)),
    refusal: t("There are no differences on this page."),
    run: () => editor.select(beyond(editor.blocks, sides, editor.cursor, step)),
  });

  return [
    ...sides.trees.map((_, side) => ({
      name: `pick-${side}`,
      keys: side < 26 ? [`Key${letterOf(side)}`, `Shift+Key${letterOf(side)}`] : [],
      label: t("Pick {side}", { side: letterOf(side) }),
      hint: t("Take the answer of side {side}, and go to the next difference", { side: letterOf(side) }),
      enabled: () => editor.selected.some((block) => sides.isOpen(block) || sides.differ(block)),
      refusal: t("All sides agree on this block."),
      run: () => take(side),
    })),
    { name: "next-difference", keys: ["KeyJ", "Period"], label: t("Next difference"), ...jump(1) },
    {
      name: "previous-difference",
      keys: ["Shift+KeyJ", "Comma"],
      label: t("Previous"),
      hint: t("Previous difference"),
      ...jump(-1),
    },
  ];
}
