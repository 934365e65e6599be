/** Choosing a block by a hint letter, the arrow keys or a click. Only legal targets can be chosen. */

import { element, h } from "../dom.js";
import { NOBODY } from "../edits/blocks.js";
import { t } from "../strings.js";
import { excerpt } from "./row.js";

/** @import { Editor } from "../editor.js" */

const SINGLES = [..."ASDFGHJKLQWERTYUIOPM"];
/** No single hint begins a double one, so a hint is complete as soon as it matches. */
const HINTS = [...SINGLES, ...[..."ZXCVBN"].flatMap((first) => SINGLES.map((second) => first + second))];

export class Picker {
  /** @type {Map<number, string>} Each target's hint. The farthest have none. */
  #hints = new Map();
  /** @type {number[]} Nearest first. */
  #targets = [];
  #typed = "";
  /** @type {(id: number) => void} */
  #done = () => {};
  /** @type {number | undefined} The target that the arrow keys are on. */
  aimed;
  /** @type {(id: number) => void} */
  onAim = () => {};

  /** @param {Editor} editor */
  constructor(editor) {
    this.editor = editor;
    element("picker-cancel").addEventListener("click", () => this.close());
    editor.on("blocks", (cause) => cause !== "suggestion" && this.close());
  }

  get active() {
    return this.#targets.length > 0;
  }

  /**
   * @param {string} prompt @param {number[]} targets Nearest first.
   * @param {number[]} likely Listed below the outline too, since they may be far off screen.
   * @param {(id: number) => void} done
   */
  open(prompt, targets, likely, done) {
    const lettered = [...new Set([...likely, ...targets])].filter((id) => id !== NOBODY);
    this.#hints = new Map(lettered.map((id, at) => [id, HINTS[at] ?? ""]));
    if (targets.includes(NOBODY)) this.#hints.set(NOBODY, "0");
    this.#targets = targets;
    this.#done = done;
    element("picker-prompt").textContent = prompt;
    element("picker-likely").replaceChildren(...likely.slice(-7).map((id) => this.#button(id)));
    this.#show();
  }

  close() {
    if (!this.active) return;
    this.#targets = [];
    this.#hints.clear();
    this.#typed = "";
    this.aimed = undefined;
    this.#show();
  }

  /** What is left to type for a block, or undefined if it is not on offer. @param {number} id */
  hintFor(id) {
    const hint = this.#hints.get(id);
    return hint?.startsWith(this.#typed) ? hint.slice(this.#typed.length) : undefined;
  }

  /** @param {number} id */
  choose(id) {
    if (!this.#hints.has(id)) return this.editor.emit("say", t("That block cannot be chosen here."));
    this.close();
    this.#done(id);
    this.editor.emit("cursor");
  }

  /** @param {string} chord @returns {boolean} Whether the key was the picker's. */
  press(chord) {
    const letter = /^(?:Key|Digit)(.)$/.exec(chord)?.[1];
    if (letter) this.#type(letter);
    else if (chord === "ArrowUp" || chord === "ArrowDown") this.#aim(chord === "ArrowUp" ? 1 : -1);
    else if (chord === "Enter") this.choose(this.aimed ?? this.#targets[0]);
    else if (chord === "Escape") {
      this.close();
      this.editor.emit("cursor");
    } else return false;
    return true;
  }

  /** @param {string} letter */
  #type(letter) {
    const typed = this.#typed + letter;
    const matches = [...this.#hints].filter(([, hint]) => hint.startsWith(typed));
    if (matches[0]?.[1] === typed) return this.choose(matches[0][0]);
    this.#typed = matches.length ? typed : "";
    this.#show();
  }

  /** @param {number} step */
  #aim(step) {
    const shown = this.#targets.filter((id) => this.editor.rowOf.get(id)?.hidden === false);
    const at = shown.indexOf(this.aimed ?? -1) + step;
    this.aimed = shown[Math.max(0, Math.min(shown.length - 1, at))];
    this.#show();
    this.onAim(this.aimed);
  }

  /** @param {number} id */
  #button(id) {
    const block = this.editor.rowOf.get(id)?.block;
    const text = h("span", { dir: "auto" }, block ? excerpt(this.editor, block) : t("No parent"));
    return h("button", { onclick: () => this.choose(id) }, h("kbd", {}, this.#hints.get(id)), text);
  }

  #show() {
    element("picker").hidden = !this.active;
    element("palette").inert = this.active;
    this.editor.emit("draw");
  }
}
