/** The list of keys and relations. */

import { dialog, element, h } from "../dom.js";
import { keyLabel } from "../keys.js";
import { t } from "../strings.js";

/** @import { Commands } from "../commands/table.js" */
/** @import { Relation, Schema } from "../work.js" */

/** @param {Commands} commands @param {Schema} schema */
export function showHelp(commands, schema) {
  const keys = commands.groups.map(({ title, commands }) => {
    const own = commands.filter(({ name }) => !name.includes(":"));
    return section(
      title,
      own.map(({ keys, hint, label }) => entry(keys[0], hint ?? label)),
    );
  });
  element("help-keys").replaceChildren(...keys);
  element("help-relations").replaceChildren(
    section(t("A block and its parent"), schema.parent_relations.map(relationEntry)),
    section(t("A block and its sibling"), schema.sibling_relations.map(relationEntry)),
  );
  dialog("help").showModal();
}

/** @param {string} title @param {HTMLElement[]} entries */
const section = (title, entries) => h("section", {}, h("h3", {}, title), h("dl", {}, ...entries));

/** @param {string} key @param {(Node | string)[]} meaning */
const entry = (key, ...meaning) =>
  h("div", {}, h("dt", {}, h("kbd", {}, keyLabel(key))), h("dd", {}, ...meaning));

/** @param {Relation} relation */
function relationEntry({ key, name, colour, definition, example }) {
  const node = entry(key, h("b", {}, name), ` ${definition}`, h("div", { className: "muted" }, example));
  node.className = "relation";
  node.style.setProperty("--colour", colour);
  return node;
}
