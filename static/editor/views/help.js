/** The list of keys and relations, where each key can be changed. */

import { dialog, element, h } from "../dom.js";
import { chordOf, isReserved, keyLabel } from "../keys.js";
import { t } from "../strings.js";

/** @import { Commands } from "../commands/table.js" */
/** @import { Edge } from "../edits/blocks.js" */
/** @import { Api } from "../saving/api.js" */

/** @param {Commands} commands @param {Api} api */
export function showHelp(commands, api) {
  const status = element("help-status");

  /** @param {Record<string, string>} keys @param {string} done */
  function store(keys, done) {
    commands.rebind(keys);
    draw();
    status.textContent = "";
    api
      .prefer({ keys })
      .then(
        () => done,
        () => t("The server cannot be reached, so this lasts only until you leave the page."),
      )
      .then((text) => status.replaceChildren(text));
  }

  /** @param {string} name @param {string} chord */
  function change(name, chord) {
    const key = keyLabel(chord);
    const holder = commands.byKey.get(chord);
    if (holder && holder.name !== name) {
      status.textContent = t("{key} is taken by “{command}”. Press another key.", {
        key,
        command: holder.label,
      });
    } else if (isReserved(chord)) {
      status.textContent = t("{key} belongs to the browser. Press another key.", { key });
    } else {
      store({ ...commands.changed, [name]: chord }, t("{key} is saved with your account.", { key }));
      dialog("help")
        .querySelector(`[value="${CSS.escape(name)}"]`)
        ?.closest("button")
        ?.focus();
    }
  }

  /** @param {string} name @param {(Node | string)[]} meaning */
  function entry(name, ...meaning) {
    const title = t("Change the key for “{command}”", { command: commands.get(name).label });
    const button = h(
      "button",
      { className: "key", value: name, title },
      h("kbd", {}, keyLabel(commands.keyOf(name))),
    );
    /** @param {boolean} waiting */
    const wait = (waiting) => {
      if (waiting || button.ariaPressed)
        status.textContent = waiting ? t("Press the new key, or Esc to keep the old one.") : "";
      button.ariaPressed = waiting ? "true" : null;
    };
    button.classList.toggle("changed", name in commands.changed);
    button.onclick = () => {
      button.focus();
      wait(true);
    };
    button.onblur = () => wait(false);
    button.onkeydown = (event) => {
      const chord = chordOf(event);
      if (!button.ariaPressed || !event.code || /^(Tab|Shift|Control|Alt|Meta)/.test(event.code)) return;
      event.preventDefault();
      if (chord === "Escape") wait(false);
      else if (chord) change(name, chord);
    };
    return h("div", {}, h("dt", {}, button), h("dd", {}, ...meaning));
  }

  /** @param {Edge} edge */
  const relations = (edge) =>
    commands.editor.schema[`${edge}_relations`].map(({ name, colour, definition, example }) => {
      const node = entry(
        `${edge}:${name}`,
        h("b", {}, h("bdi", {}, name)),
        ` ${definition}`,
        h("div", { className: "muted" }, example),
      );
      node.className = "relation";
      node.style.setProperty("--colour", colour);
      return node;
    });

  function draw() {
    const keys = commands.groups.flatMap(({ title, commands, tip }) => {
      const own = commands.filter(({ name, edits }) => !name.includes(":") && !edits);
      const node = section(
        title,
        own.map(({ name, hint, label }) => entry(name, hint ?? label)),
      );
      if (tip) node.append(h("p", { className: "muted" }, tip));
      return own.length ? node : [];
    });
    element("help-keys").replaceChildren(...keys);
    element("help-relations").replaceChildren(
      section(t("A block and its parent"), relations("parent")),
      section(t("A block and its sibling"), relations("sibling")),
    );
    element("help-reset").hidden = !Object.keys(commands.changed).length;
  }

  element("help-reset").onclick = () => {
    store({}, t("All keys are as they were at first."));
    element("help-title").focus();
  };
  status.textContent = t("Click a key to change it.");
  draw();
  dialog("help").showModal();
}

/** @param {string} title @param {HTMLElement[]} entries */
const section = (title, entries) => h("section", {}, h("h3", {}, title), h("dl", {}, ...entries));
