/** One quiet line below the outline. It never takes the focus, and no row moves when it comes or goes. */

import { element, h } from "../dom.js";
import { keyLabel } from "../keys.js";

/**
 * @param {(Node | string)[]} text @param {string} label @param {() => void} action
 * @param {() => void} [onDismiss]
 */
export function showBanner(text, label, action, onDismiss) {
  element("banner-text").replaceChildren(...text);
  Object.assign(element("banner-action"), { textContent: label, hidden: !label, onclick: action });
  element("banner-close").hidden = !onDismiss;
  element("banner-close").onclick = () => {
    hideBanner();
    onDismiss?.();
  };
  element("banner").hidden = false;
}

export function hideBanner() {
  element("banner").hidden = true;
}

/** A sentence in which each `[command]` is shown as its key. @param {string} text @param {import("../commands/table.js").Commands} commands */
export const withKeys = (text, commands) =>
  text.split(/\[(.+?)\]/).map((part, at) => (at % 2 ? h("kbd", {}, keyLabel(commands.keyOf(part))) : part));
