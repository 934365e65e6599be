/** Everything that can be done, as one table. Keys, buttons and the help all go by it. */

import { t } from "../strings.js";
import { adjudicating } from "./adjudicating.js";
import { aligning } from "./aligning.js";
import { labelling } from "./labelling.js";
import { moving } from "./moving.js";
import { remarking } from "./remarking.js";
import { reviewing } from "./reviewing.js";

/**
 * @typedef {object} Command
 * @property {string} name
 * @property {string[]} keys Chords, unless the person has chosen another. The first is the one shown.
 * @property {string} label
 * @property {string} [hint] What it does, where the label does not say enough.
 * @property {() => boolean} [enabled]
 * @property {string} [refusal] Said when its key is pressed while it is not enabled.
 * @property {() => unknown} run
 * @property {boolean} [edits] It is out of use, since the page is only being viewed.
 *
 * @typedef {object} Context What commands work on.
 * @property {import("../editor.js").Editor} editor
 * @property {import("../reparser.js").Reparser} reparser
 * @property {import("../views/outline.js").Outline} outline
 * @property {import("../views/picker.js").Picker} picker
 * @property {() => void} find
 * @property {() => void} help
 * @property {() => void} diagram
 * @property {import("../desk.js").Desk} desk
 */

const FOR_VIEWING = new Set(["help", "diagram"]);

export class Commands {
  /** @type {Record<string, string>} The keys that the person has chosen, by command. */
  changed = {};
  /** @type {Map<string, Command>} */
  byKey = new Map();

  /** @param {Context} context @param {Record<string, string>} changed */
  constructor(context, changed) {
    this.editor = context.editor;
    const { sides, isViewing } = context.editor;
    const moves = moving(context);
    const mouse = t(
      "Drag a row to move it, or onto its parent. Select text on the page to make a block of it.",
    );
    /** @type {{title: string, commands: Command[], tip?: string}[]} Where default keys clash, the later wins. */
    this.groups = [
      ...(sides ? [{ title: t("Adjudicate"), commands: adjudicating(context.editor, sides) }] : []),
      { title: t("Move"), commands: moves },
      { title: t("Align the blocks"), commands: aligning(context), tip: mouse },
      { title: t("Label"), commands: labelling(context) },
      { title: t("Review"), commands: reviewing(context) },
      { title: t("Notes and the page"), commands: remarking(context) },
    ];
    const all = this.groups.flatMap((group) => group.commands);
    for (const command of isViewing ? all : []) {
      if (moves.includes(command) || FOR_VIEWING.has(command.name)) continue;
      const refusal = t("You are only viewing this annotation.");
      Object.assign(command, { edits: true, enabled: () => false, refusal });
    }
    this.byName = new Map(all.map((command) => [command.name, command]));
    this.rebind(changed);
  }

  /** A chosen key wins over a default, which it can meet in a project with other relations. @param {Record<string, string>} changed */
  rebind(changed) {
    const all = [...this.byName.values()];
    this.changed = changed;
    this.byKey.clear();
    for (const command of all)
      if (!changed[command.name]) for (const key of command.keys) this.byKey.set(key, command);
    for (const command of all) if (changed[command.name]) this.byKey.set(changed[command.name], command);
    this.editor.emit("draw");
  }

  /** The chord to show for a command, or nothing. @param {string} name */
  keyOf(name) {
    const command = this.get(name);
    return this.changed[name] ?? command.keys.find((key) => this.byKey.get(key) === command) ?? "";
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
