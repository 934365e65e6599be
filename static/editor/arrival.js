/** What the editor says when it opens: how to take back what was just done, or how to begin. */

import { element, h } from "./dom.js";
import { fromWire } from "./edits/blocks.js";
import { t } from "./strings.js";
import { hideBanner, showBanner, withKeys } from "./views/banner.js";

/** @import { Commands } from "./commands/table.js" */
/** @import { Api } from "./saving/api.js" */
/** @import { Gold, Work } from "./work.js" */

/** How long the offer to take a page back outlasts the first edit of the next, in milliseconds. */
const SECOND_THOUGHTS = 10_000;

/**
 * @param {Commands} commands @param {Api} api @param {Work} work
 * @returns {(command: string) => boolean} Offered each command first: until the first edit,
 *   undo takes back the page before.
 */
export function greet(commands, api, { left, skipped, returned, gold, user, urls }) {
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

  if (gold) {
    greetAdjudicator(commands, gold);
    return () => false;
  }
  // It has a place of its own, since the page before may be on offer too.
  if (typeof returned === "string") {
    element("returned-note").textContent = returned;
    element("returned-close").onclick = () => element("returned").remove();
    element("returned").hidden = false;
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

/** Says what the draft goes on from. @param {Commands} commands @param {Gold} gold */
function greetAdjudicator(commands, { basis, start, sides, before }) {
  const { editor } = commands;
  const text = {
    draft: t("This goes on from another adjudicator's draft."),
    gold: t("This page has a gold. Submitting replaces it."),
    outdated: t("Someone submitted this page after the draft was saved. Go through its differences again."),
    overtaken: t(
      "Someone submitted a different tree after this gold was made. Check it, and submit it again.",
    ),
  }[/** @type {string} */ (basis)];
  if (text) {
    const restart = () => {
      hideBanner();
      editor.edit(start.map(fromWire), { cause: "history" });
      editor.select((editor.undone[0] ?? editor.blocks[0]).id);
    };
    showBanner([text], sides.length ? t("Start afresh") : "", restart, () => {});
  } else if (before) {
    const done = t("You submitted the gold of “{title}”.", { title: `\u2068${before.title}\u2069` });
    showBanner(
      [h("span", { className: "one-line" }, done)],
      t("Go back to it"),
      () => location.assign(before.url),
      () => {},
    );
  }
}
