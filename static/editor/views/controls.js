/** The buttons: each `data-command` in editor.html, and one for each relation. */

import { element, h, icon } from "../dom.js";
import { keyLabel } from "../keys.js";
import { t } from "../strings.js";

/** @import { Commands } from "../commands/table.js" */
/** @import { Editor } from "../editor.js" */
/** @import { Edge } from "../edits/blocks.js" */
/** @import { Relation } from "../work.js" */

/** @param {Editor} editor @param {Commands} commands */
export function showControls(editor, commands) {
  showPalette(editor);
  element("more").addEventListener("click", () => element("more").hidePopover(), true);
  editor.on("draw", () => {
    element("selection-make-key").textContent = keyLabel(commands.keyOf("accept"));
    element("selection-split-key").textContent = keyLabel(commands.keyOf("split"));
  });
  for (const button of document.querySelectorAll("button")) {
    if (!button.dataset.command) continue;
    const command = commands.get(button.dataset.command);
    const cap = h("kbd", { ariaHidden: "true" });
    const label = h("span", { className: button.dataset.icon ? "visually-hidden" : "" });
    button.append(button.dataset.icon ? icon(button.dataset.icon) : cap, label);
    button.onclick = () => commands.run(command);
    button.toggleAttribute("data-edits", Boolean(command.edits));
    // Not `disabled`: a click then says why not, and a relation's definition still shows.
    editor.on("draw", () => {
      const key = keyLabel(commands.keyOf(command.name));
      if (cap.textContent !== key) {
        cap.textContent = key;
        cap.classList.toggle("none", !commands.keyOf(command.name));
        if (!button.matches(".relation")) button.title = `${command.hint ?? command.label} (${key})`;
      }
      if (label.textContent !== command.label) label.textContent = command.label;
      button.ariaDisabled = String(!(command.enabled?.() ?? true));
    });
  }
}

/** The relations, and beside them what the one under the pointer, or else the current one, means. @param {Editor} editor */
function showPalette(editor) {
  /** @type {Relation | undefined} */
  let pointed;
  /** @type {Edge} The edge that was labelled last, which is the one to explain. */
  let recent = "parent";
  let previous = editor.current?.block;

  /** @param {Edge} edge */
  const relationOn = (edge) =>
    editor.schema[`${edge}_relations`].find(({ name }) => name === editor.current?.block[`${edge}_relation`]);

  function explain() {
    const relation = pointed ?? relationOn(recent) ?? relationOn("parent") ?? relationOn("sibling");
    element("meaning-name").textContent = relation?.name ?? "";
    element("meaning-definition").textContent =
      relation?.definition ?? t("Point at a relation to see what it means.");
    element("meaning-example").textContent = relation?.example ?? "";
  }

  for (const edge of /** @type {const} */ (["parent", "sibling"])) {
    for (const relation of editor.schema[`${edge}_relations`]) {
      const button = h("button", { className: "relation" });
      button.dataset.command = `${edge}:${relation.name}`;
      button.style.setProperty("--colour", relation.colour);
      for (const type of ["mouseenter", "focus", "mouseleave", "blur"]) {
        button.addEventListener(type, () => {
          pointed = type === "mouseenter" || type === "focus" ? relation : undefined;
          explain();
        });
      }
      element(`${edge}-relations`).append(button);
      editor.on("draw", () => {
        button.ariaPressed = String(relationOn(edge) === relation);
        button.classList.toggle(
          "suggested",
          editor.current?.block.origins[`${edge}_relation`] === "unreviewed",
        );
      });
    }
  }
  editor.on("draw", () => {
    const block = editor.current?.block;
    if (block?.id !== previous?.id || block?.parent_relation !== previous?.parent_relation) recent = "parent";
    else if (block?.sibling_relation !== previous?.sibling_relation) recent = "sibling";
    previous = block;
    explain();
  });
}
