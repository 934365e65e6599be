/** Selecting text on the page, word by word, to make a block of it or to split there. */

import { element } from "../dom.js";
import { carve, splitAt, within } from "../edits/carve.js";
import { t } from "../strings.js";
import { onDrag } from "./pointer.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block, Span } from "../edits/blocks.js" */
/** @import { PageView } from "./page.js" */

const GAP = 14;

/**
 * @param {Editor} editor @param {PageView} page
 * @returns {(command: string) => boolean} Offered each command first; says if the selection took it.
 */
export function setUpSelecting(editor, page) {
  const menu = element("selection");
  const [makeButton, splitButton] = [element("selection-make"), element("selection-split")];

  function close() {
    menu.hidden = true;
    page.highlight(null);
  }

  /** @param {Block[]} blocks @param {Block | undefined} made @param {string} done */
  function apply(blocks, made, done) {
    close();
    if (made?.left_out) editor.opened.add(made.id);
    editor.edit(blocks, { cursor: made?.id });
    editor.emit("say", done);
  }

  /** @param {Span} span @param {PointerEvent} at */
  function offer(span, { clientX, clientY }) {
    const { stream } = editor;
    makeButton.onclick = () => {
      const blocks = carve(editor.blocks, span, stream);
      apply(blocks, within(blocks, span, stream)[0], t("The selection is now one block."));
    };
    splitButton.onclick = () => {
      const blocks = splitAt(editor.blocks, span[0], stream);
      const old = new Set(editor.blocks.map(({ id }) => id));
      const second = blocks.find(({ id }) => !old.has(id));
      apply(blocks, second, t("Split in two."));
    };
    splitButton.hidden = splitAt(editor.blocks, span[0], stream) === editor.blocks;
    menu.hidden = false;
    const { right, bottom } = page.pane.getBoundingClientRect();
    menu.style.left = `${Math.max(GAP, Math.min(clientX - GAP, right - menu.offsetWidth - GAP))}px`;
    menu.style.top = `${Math.min(clientY + GAP, bottom - menu.offsetHeight)}px`;
  }

  onDrag(page.overlay, page.pane, (start) => {
    const first = page.wordAt(start);
    if (!first || page.picker.active) return null;
    let span = first;
    let latest = start;
    return {
      move(event) {
        const last = page.wordAt(event);
        if (last) span = [Math.min(first[0], last[0]), Math.max(first[1], last[1])];
        latest = event;
        page.highlight(span);
      },
      end: (dropped) => (dropped ? offer(span, latest) : close()),
    };
  });
  addEventListener("pointerdown", ({ target }) => menu.contains(/** @type {Node} */ (target)) || close());
  editor.on("blocks", (cause) => cause !== "suggestion" && close());

  return (command) => {
    if (menu.hidden) return false;
    const button = { accept: makeButton, merge: makeButton, split: splitButton }[command];
    if (button && !button.hidden) button.click();
    close();
    return Boolean(button);
  };
}
