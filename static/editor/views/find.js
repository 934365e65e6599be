/** Finding text, in folded and left-out blocks too. */

import { element } from "../dom.js";
import { textOf } from "../edits/text.js";
import { chordOf } from "../keys.js";
import { t } from "../strings.js";

/** @import { Editor } from "../editor.js" */

/** @param {string} text */
const plain = (text) => text.normalize("NFKC").toLowerCase();

/** @param {Editor} editor @param {() => void} onClose @returns {() => void} Opens the search field. */
export function setUpFind(editor, onClose) {
  const input = /** @type {HTMLInputElement} */ (element("find-text"));

  /** @param {-1 | 0 | 1} step With 0, stay on the current block if it matches. */
  function search(step) {
    const query = plain(input.value.trim());
    const { blocks, stream } = editor;
    const here = blocks.findIndex((block) => block.id === editor.cursor);
    const hits = blocks.flatMap((block, at) =>
      query && plain(textOf(block, stream)).includes(query) ? at : [],
    );
    const hit =
      step < 0
        ? (hits.findLast((at) => at < here) ?? hits.at(-1))
        : (hits.find((at) => at >= here + step) ?? hits[0]);
    const count =
      hit === undefined ? t("No match") : t("{n} of {all}", { n: hits.indexOf(hit) + 1, all: hits.length });
    element("find-count").textContent = query && count;
    if (hit !== undefined) editor.select(blocks[hit].id);
  }

  function close() {
    element("find").hidden = true;
    onClose();
  }

  input.oninput = (event) => /** @type {InputEvent} */ (event).isComposing || search(0);
  input.addEventListener("compositionend", () => search(0));
  input.onkeydown = (event) => {
    const chord = chordOf(event);
    if (chord === "Escape") close();
    else if (chord === "Enter" || chord === "ArrowDown") search(1);
    else if (chord === "Shift+Enter" || chord === "ArrowUp") search(-1);
    else return;
    event.preventDefault();
  };
  input.onblur = () => {
    if (document.hasFocus()) element("find").hidden = true;
  };
  element("find-previous").onclick = () => search(-1);
  element("find-next").onclick = () => search(1);
  element("find-close").onclick = close;

  return () => {
    element("find").hidden = false;
    input.focus();
    input.select();
  };
}
