/** What the editor says when it opens: how to take back what was just done, or how to begin. */

import { h } from "./dom.js";
import { t } from "./strings.js";
import { hideBanner, showBanner, withKeys } from "./views/banner.js";

/** @import { Commands } from "./commands/table.js" */
/** @import { Api } from "./saving/api.js" */
/** @import { Work } from "./work.js" */

/** How long the offer to take a page back outlasts the first edit of the next, in milliseconds. */
const SECOND_THOUGHTS = 10_000;

/**
 * @param {Commands} commands @param {Api} api @param {Work} work
 * @returns {(command: string) => boolean} Offered each command first: until the first edit,
 *   undo takes back the page before.
 */
export function greet(commands, api, { left, skipped, user, urls }) {
  const { editor } = commands;
  /** @param {string} action */
  function reopen(action) {
    const form = h(
      "form",
      { method: "post", action, hidden: true },
      h("input", { name: "csrf_token", value: api.csrf }),
    );
    document.body.append(form);
    form.submit();
  }

  if (left) {
    const title = `\u2068${left.title}\u2069`;
    const text =
      left.how === "skipped"
        ? t("You skipped “{title}”.", { title })
        : t("You submitted “{title}”.", { title });
    showBanner(
      [h("span", { className: "one-line" }, text)],
      t("Take it back"),
      () => reopen(left.reopen),
      () => {},
    );
    let untouched = true;
    editor.on("blocks", () => {
      if (untouched) setTimeout(hideBanner, SECOND_THOUGHTS);
      untouched = false;
    });
    return (command) => {
      if (command !== "undo" || !untouched) return false;
      reopen(left.reopen);
      return true;
    };
  }
  if (skipped) {
    showBanner([t("You skipped this page:"), " ", h("bdi", {}, skipped)], t("Reopen"), () =>
      reopen(urls.reopen),
    );
  } else if (user.is_new) {
    const text = withKeys(t("Mend the row if it is wrong, then press [accept]."), commands);
    const dismiss = () => api.prefer({ is_new: false }).catch(() => {});
    showBanner(text, t("Take the one-minute tour"), () => location.assign(urls.tour), dismiss);
  }
  return () => false;
}
