/** Everything that can be done, as one table. Keys, buttons and the help all go by it. */

import { t } from "../strings.js";
import { aligning } from "./aligning.js";
import { labelling } from "./labelling.js";
import { moving } from "./moving.js";
import { reviewing } from "./reviewing.js";

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} keys Chords. The first is the one shown.
 * @property {string} label
 * @property {string} [hint] What it does, where the label does not say enough.
 * @property {() => boolean} [enabled]
 * @property {string} [refusal] Said when its key is pressed while it is not enabled.
 * @property {() => unknown} run
 *
 * @typedef {object} Context What commands work on.
 * @property {import("../editor.js").Editor} editor
 * @property {import("../reparser.js").Reparser} reparser
 * @property {import("../views/outline.js").Outline} outline
 * @property {import("../views/picker.js").Picker} picker
 * @property {() => void} find
 * @property {() => void} help
 * @property {() => void} submit Sends the page, which is complete, and opens the next.
 */

export class Commands {
  /** @param {Context} context */
  constructor(context) {
    this.editor = context.editor;
    this.groups = [
      { title: t("Move"), commands: moving(context) },
      { title: t("Align the blocks"), commands: aligning(context) },
      { title: t("Label"), commands: labelling(context) },
      { title: t("Review"), commands: reviewing(context) },
    ];
    const all = this.groups.flatMap((group) => group.commands);
    this.byName = new Map(all.map((command) => [command.name, command]));
    this.byKey = new Map(all.flatMap((command) => command.keys.map((key) => [key, command])));
  }

  /** @param {string} name */
  get(name) {
    return /** @type {Command} */ (this.byName.get(name));
  }

  /** @param {Command} command */
  run(command) {
    this.editor.emit("say", "");
    if (command.enabled?.() ?? true) command.run();
    else if (command.refusal) this.editor.emit("say", command.refusal);
  }
}
