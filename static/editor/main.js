/** Builds the editor, and routes keys and clicks to it. */

import { greet } from "./arrival.js";
import { toggleFold, toggleLeftOut } from "./commands/moving.js";
import { Commands } from "./commands/table.js";
import { practiceDesk, realDesk } from "./desk.js";
import { element } from "./dom.js";
import { Editor } from "./editor.js";
import { fromWire } from "./edits/blocks.js";
import { belongsToControl, chordOf } from "./keys.js";
import { Reparser } from "./reparser.js";
import { Api } from "./saving/api.js";
import { Outbox } from "./saving/outbox.js";
import { SaveQueue } from "./saving/queue.js";
import { runTour, suggestNothingNew } from "./tour.js";
import { showMessages, showProgress, showStrip, showWithoutPage } from "./views/context.js";
import { showControls } from "./views/controls.js";
import { showDiagram } from "./views/diagram-view.js";
import { setUpDragging } from "./views/dragging.js";
import { setUpFind } from "./views/find.js";
import { showHelp } from "./views/help.js";
import { Outline } from "./views/outline.js";
import { PageView } from "./views/page.js";
import { Picker } from "./views/picker.js";
import { setUpSelecting } from "./views/selecting.js";
import { showSides } from "./views/sides-panel.js";
import { readWork } from "./work.js";

const work = readWork();
const api = new Api(work);
const queue = work.practice || work.viewing ? null : new SaveQueue(api, new Outbox(work.key), work);
const editor = new Editor(work, queue?.saves.at(-1)?.blocks ?? work.blocks.map(fromWire));
const reparser = new Reparser(editor, queue ? (blocks) => api.suggestions(blocks) : suggestNothingNew);
const picker = new Picker(editor);
// First, so that the snapshot loads while the rest is built.
const page = work.urls.snapshot ? new PageView(editor, picker, work, work.urls.snapshot) : null;
const outline = new Outline(editor, picker, work.urls.snapshot !== null);
const desk = queue ? realDesk(editor, queue, work) : practiceDesk(api, work);
/** @type {Commands} */
const commands = new Commands(
  {
    editor,
    reparser,
    outline,
    picker,
    desk,
    find: setUpFind(editor, () => outline.focus()),
    help: () => showHelp(commands, api),
    diagram: () => showDiagram(editor, work.page.name),
  },
  work.user.keys,
);
/** Each may take a command's key for a purpose of its own. */
const claims = [
  ...(page && !work.viewing ? [setUpSelecting(editor, page)] : []),
  ...(queue ? [greet(commands, api, work)] : []),
];

/** A click on a block, wherever it is shown. @param {number} id @param {MouseEvent} event @param {import("./editor.js").Pane} [pane] */
function clickBlock(id, event, pane) {
  if (picker.active) picker.choose(id);
  else editor.select(id, event.shiftKey, pane);
  outline.focus();
}

outline.tree.addEventListener("click", (event) => {
  const row = outline.rowFor(event);
  if (!row) return;
  const ids = row.gap?.map((block) => block.id);
  if (ids) toggleLeftOut(editor, ids);
  else if (/** @type {Element} */ (event.target).matches(".twisty")) toggleFold(editor, row.block.id);
  else clickBlock(row.block.id, event, "outline");
  if (!(/** @type {Element} */ (event.target).closest(".note"))) return;
  if (work.viewing) editor.emit("say", row.block.note);
  else commands.run(commands.get("note"));
});

picker.onAim = (id) => {
  outline.reveal(id);
  page?.reveal(id);
};

if (page) {
  page.onClick = (id, event) => clickBlock(id, event, "page");
  page.onScroll = (id) => outline.centre(id);
  page.onLoad = () => outline.draw();
  outline.onScroll = (id) => page.centre(id);
  outline.nodes.thumbnail = (block) => page.anchors?.picture(block) ?? "";
  outline.tree.addEventListener("mouseover", (event) => {
    const row = outline.rowFor(event);
    page.hover(row && !row.gap ? row.block.id : 0);
  });
  outline.tree.addEventListener("mouseleave", () => page.hover(0));
} else {
  showWithoutPage(editor);
}

document.addEventListener("keydown", (event) => {
  const chord = chordOf(event);
  if (belongsToControl(event)) return;
  if (picker.active && picker.press(chord)) return event.preventDefault();
  const command = commands.byKey.get(chord);
  if (!command) return;
  event.preventDefault();
  reparser.stopWaiting();
  picker.close();
  page?.hover(0);
  element("more").hidePopover();
  if (!claims.some((claim) => claim(command.name))) commands.run(command);
});

// Clicks leave the focus in the outline, so that Enter and Space never press a button again.
document.addEventListener("mousedown", (event) => {
  reparser.stopWaiting();
  if (/** @type {Element} */ (event.target).closest("dialog, input, #no-page")) return;
  event.preventDefault();
});

element("project").textContent = work.project.name;
element("title").title = work.page.url;
Object.assign(element("back"), { href: work.urls.pages });
Object.assign(element("sign-in"), { href: work.urls.sign_in });
Object.assign(element("help-tour"), { href: work.urls.tour, hidden: !queue });
for (const id of ["guideline", "help-guideline"]) Object.assign(element(id), { href: work.urls.guideline });
if (!work.viewing) setUpDragging(editor, outline);
if (editor.sides) showSides(editor, editor.sides, work.gold?.sides.map(({ name }) => name) ?? []);
showControls(editor, commands);
showStrip(editor, clickBlock);
showProgress(editor);
showMessages(editor);
if (work.practice) runTour(commands, desk.submit);
editor.emit("draw");
if (work.block || editor.sides) editor.emit("cursor");
