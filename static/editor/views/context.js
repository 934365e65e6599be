/** What stays in view however far one scrolls: the current block's parent and sibling, progress, and messages. */

import { element, h } from "../dom.js";
import { kept } from "../edits/blocks.js";
import { textOf } from "../edits/text.js";
import { t } from "../strings.js";
import { chip, excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */

const MESSAGE_TIME = 6000;

/** @param {Editor} editor @param {(id: number, event: MouseEvent) => void} onClick */
export function showStrip(editor, onClick) {
  const none = {
    parent: t("None: this block is at the top level"),
    sibling: t("None: it has no earlier sibling"),
  };
  for (const edge of /** @type {const} */ (["parent", "sibling"])) {
    const line = element(`strip-${edge}`);
    line.onclick = (event) => {
      const id = editor.current?.block[edge];
      if (id) onClick(id, event);
    };
    editor.on("draw", () => {
      const block = editor.current?.block;
      const end = block && editor.rowOf.get(block[edge]);
      line.classList.toggle("linked", Boolean(end));
      if (!block || !end) {
        const reason = block?.left_out ? t("None: this block is left out") : none[edge];
        return line.replaceChildren(h("span", { className: "muted" }, block ? reason : ""));
      }
      line.replaceChildren(
        h("span", { className: "number" }, String(end.number)),
        h("span", { className: "text", dir: "auto" }, excerpt(editor, end.block)),
        chip(editor, block, edge) ?? "",
      );
    });
  }
}

/** @param {Editor} editor */
export function showProgress(editor) {
  const bar = /** @type {HTMLProgressElement} */ (element("progress-bar"));
  editor.on("draw", () => {
    const { undone } = editor;
    const all = new Set([...kept(editor.blocks), ...undone]).size;
    const done = all - undone.length;
    Object.assign(bar, { max: all || 1, value: done });
    element("progress").textContent = t("{done} of {all} reviewed", { done, all });
    element("submit").classList.toggle("primary", done === all);
    element("empty").hidden = editor.blocks.length > 0;
  });
}

/** @param {Editor} editor */
export function showMessages(editor) {
  let timer = 0;
  editor.on("say", (text) => {
    clearTimeout(timer);
    element("message").textContent = text;
    if (text) timer = setTimeout(() => editor.emit("say", ""), MESSAGE_TIME);
  });
}

/** With no page to read it on, the current block is shown in full. @param {Editor} editor */
export function showWithoutPage(editor) {
  element("page-scroller").hidden = element("fit").hidden = true;
  element("no-page").hidden = false;
  editor.on("draw", () => {
    const block = editor.current?.block;
    element("full-text").textContent = block ? textOf(block, editor.stream) || t("Picture") : "";
  });
}
