/** The page's history: every save, how it differs from the present, and restoring it. */

import { dialog, element, h } from "../dom.js";
import { byId, FIELDS } from "../edits/blocks.js";
import { chordOf } from "../keys.js";
import { buildRows } from "../rows.js";
import { t, tn } from "../strings.js";
import { chip, excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */
/** @import { Block } from "../edits/blocks.js" */
/** @import { Api, Revision } from "../saving/api.js" */

/** @param {Editor} editor @param {Api} api @param {Promise<void>} saved Settles when the latest edits are through. */
export async function showRevisions(editor, api, saved) {
  const list = /** @type {HTMLSelectElement} */ (element("revisions-list"));
  const button = /** @type {HTMLButtonElement} */ (element("revisions-restore"));
  const [summary, preview] = [element("revisions-summary"), element("revisions-preview")];

  /** @param {string} text */
  function clear(text) {
    summary.textContent = text;
    preview.replaceChildren();
    button.disabled = true;
  }
  const fail = () => clear(t("The history cannot be loaded. Try again when the server is back."));

  async function show() {
    const n = list.value;
    button.disabled = true;
    const blocks = await api.revision(Number(n)).catch(() => null);
    if (list.value !== n) return;
    if (!blocks) return fail();
    const count = drawPreview(preview, editor, blocks);
    summary.textContent = count
      ? tn(count, "1 block differs from now.", "{n} blocks differ from now.")
      : t("The blocks and labels are as they are now.");
    button.disabled = false;
    button.onclick = () => {
      dialog("revisions").close();
      editor.edit(blocks, { cause: "history" });
      editor.emit("say", t("Revision {n} is restored. You can undo this.", { n }));
    };
  }

  list.replaceChildren();
  list.onchange = show;
  list.onkeydown = (event) => {
    if (chordOf(event) !== "Enter") return;
    event.preventDefault();
    event.stopPropagation();
    button.click();
  };
  clear("");
  dialog("revisions").showModal();
  const revisions = await saved.then(() => api.revisions()).catch(() => null);
  if (!revisions) return fail();
  if (!revisions.length) return clear(t("Nothing has been saved yet. Every edit will be listed here."));
  list.replaceChildren(...revisions.map(option));
  await show();
}

/** @param {Revision} revision */
function option({ number, saved_at, is_current, is_stale, is_submitted }) {
  const time = new Date(saved_at).toLocaleString(document.documentElement.lang, {
    month: "short",
    day: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    hourCycle: "h23",
  });
  const marks = [
    is_current && t("current"),
    is_submitted && t("submitted"),
    is_stale && t("set aside in a conflict"),
  ];
  const text = [number, time, ...marks].filter(Boolean).join(" · ");
  return h(
    "option",
    { value: String(number), selected: is_current, className: is_stale ? "stale" : "" },
    text,
  );
}

/** @param {HTMLElement} preview @param {Editor} editor @param {Block[]} blocks @returns {number} How many blocks differ. */
function drawPreview(preview, editor, blocks) {
  const now = byId(editor.blocks);
  const said = (/** @type {Block | undefined} */ block) =>
    block &&
    JSON.stringify([
      block.ranges,
      block.left_out,
      block.note,
      block.unsure,
      FIELDS.map((field) => block[field]),
    ]);
  const before = new Map(editor.blocks.map((block, at) => [block.id, editor.blocks[at - 1]?.id]));
  const differing = new Set(
    blocks.filter(
      (block, at) => said(block) !== said(now.get(block.id)) || before.get(block.id) !== blocks[at - 1]?.id,
    ),
  );
  const rows = [...buildRows(blocks, new Set(), new Set()).rowOf.values()];
  const lines = rows.flatMap(({ block, depth }) => {
    const differs = differing.has(block);
    if (block.left_out && !differs) return [];
    const line = h(
      "div",
      { className: differs ? "differs" : "" },
      h("span", {}, chip(editor, block, "sibling")),
      h(block.left_out ? "s" : "span", { className: "text", dir: "auto" }, excerpt(editor, block)),
      chip(editor, block, "parent"),
    );
    line.style.setProperty("--depth", String(depth));
    return line;
  });
  preview.replaceChildren(...lines);
  preview.querySelector(".differs")?.scrollIntoView({ block: "center" });
  return differing.size;
}
