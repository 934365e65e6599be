/** Asks the parser again after each edit, so that a correction teaches the rest of the page. */

import { amend, FIELDS, needsWork } from "./edits/blocks.js";
import { confirm } from "./edits/relation.js";
import { withSuggestions } from "./edits/suggest.js";
import { t } from "./strings.js";

/** @import { Block } from "./edits/blocks.js" */
/** @import { Editor } from "./editor.js" */

/** An answer within this many milliseconds is part of the edit. After that the annotator is reading. */
const PROMPT = 150;
/** Accepting changes little, so a run of Enters is answered once, when it pauses. */
const PAUSE = 300;

export class Reparser {
  #wanted = false;
  #busy = false;
  #failing = false;
  /** Goes up whenever an answer on its way must be dropped. */
  #epoch = 0;
  #promptUntil = 0;
  #pauseTimer = 0;
  #waitTimer = 0;
  /** @type {(() => void) | null} */
  #waiting = null;

  /** @param {Editor} editor @param {(blocks: Block[]) => Promise<Block[]>} ask */
  constructor(editor, ask) {
    this.editor = editor;
    this.ask = ask;
    // The parser is slow on its first reading of a page, so let that be now and not at the first correction.
    if (editor.assisted && editor.blocks.some(needsWork)) ask(editor.blocks).catch(() => {});
    editor.on("blocks", (cause) => {
      if (cause === "suggestion" || cause === "remark" || !editor.assisted) return;
      if (cause !== "acceptance") this.cancel();
      if (cause === "correction") this.#start();
      if (cause !== "acceptance") return;
      clearTimeout(this.#pauseTimer);
      this.#pauseTimer = setTimeout(() => this.#request(), PAUSE);
    });
  }

  cancel() {
    clearTimeout(this.#pauseTimer);
    this.#wanted = false;
    this.#epoch++;
  }

  /** Ask now, and call back once the answer is drawn or is no longer prompt. @param {() => void} callback */
  afterAnswer(callback) {
    this.#waiting = callback;
    this.#waitTimer = setTimeout(() => this.stopWaiting(), PROMPT);
    if (this.editor.assisted) this.#start();
    else this.stopWaiting();
  }

  /** Called before every key and click too, so that typing ahead acts on the row that it was meant for. */
  stopWaiting() {
    const callback = this.#waiting;
    clearTimeout(this.#waitTimer);
    this.#waiting = null;
    this.#promptUntil = 0;
    callback?.();
  }

  #start() {
    clearTimeout(this.#pauseTimer);
    this.#promptUntil = performance.now() + PROMPT;
    this.#request();
  }

  async #request() {
    this.#wanted = true;
    if (this.#busy) return;
    this.#busy = true;
    let held = 0;
    while (this.#wanted) {
      this.#wanted = false;
      held = await this.#parse(held);
    }
    this.#busy = false;
    this.stopWaiting();
  }

  /**
   * @param {number} held A block to present as decided, or 0.
   * @returns {Promise<number>} The block to hold next time, if the answer would have moved it under the cursor.
   */
  async #parse(held) {
    const { editor } = this;
    const epoch = this.#epoch;
    const question = editor.blocks.map((block) => (block.id === held ? asDecided(block) : block));
    const answer = await this.ask(question).catch(() => null);
    if (epoch !== this.#epoch) return 0;
    if (!answer && !this.#failing) editor.emit("say", t("The suggestions could not be updated."));
    this.#failing = !answer;
    const blocks = answer && withSuggestions(editor.blocks, answer);
    const current = editor.current?.block;
    if (!blocks || !current) return 0;
    const at = editor.blocks.indexOf(current);
    const moves = FIELDS.some((field) => current[field] !== null && current[field] !== blocks[at][field]);
    if (moves && performance.now() > this.#promptUntil) {
      this.#wanted ||= held !== current.id;
      return current.id;
    }
    // The parser was told that a held block is certain, so its confidence in that one says nothing.
    const { confidence } = editor.rowOf.get(held)?.block ?? {};
    editor.suggest(blocks.map((block) => (block.id === held ? amend(block, { confidence }) : block)));
    return 0;
  }
}

/** @param {Block} block */
function asDecided(block) {
  const set = FIELDS.filter((field) => block[field] !== null);
  return set.reduce((result, field) => confirm(result, field), block);
}
