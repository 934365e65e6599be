/** Shows the diagram of the rows that are unfolded, or of a selected run, and saves it. */

import { diagram, FONT } from "../diagram.js";
import { dialog, element, h } from "../dom.js";
import { excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */

/** @param {Editor} editor @param {string} name The page's, for the file. */
export function showDiagram(editor, name) {
  const shown = editor.rows.filter((row) => !row.block.left_out);
  const run = shown.filter((row) => editor.ids.has(row.block.id));
  const rows = (run.length > 1 ? run : shown).map((row) => ({ ...row, text: excerpt(editor, row.block) }));
  const pen = /** @type {CanvasRenderingContext2D} */ (h("canvas").getContext("2d"));
  const svg = diagram(rows, editor.schema, (text, size) => {
    pen.font = `${size}px ${FONT}`;
    return pen.measureText(text).width;
  });
  const address = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}`;
  Object.assign(element("diagram-picture"), { src: address });
  Object.assign(element("diagram-save"), { href: address, download: `${name}.svg` });
  dialog("diagram").showModal();
}
