/** Says whether the work is saved and, when it is not, what to do about it. */

import { dialog, element } from "../dom.js";
import { t } from "../strings.js";

/** @import { SaveQueue } from "../saving/queue.js" */
/** @import { Work } from "../work.js" */

/** @param {SaveQueue} queue @param {Work} work */
export function drawSaveState({ state, refusal, stored, submitted, base, saves }, work) {
  const { user } = work;
  const draft = work.submitted ? t("Saved: submit again") : t("Saved");
  const saved = submitted ? t("Submitted") : base === null ? t("No edits yet") : draft;
  const label = { saved, saving: t("Saving…") }[/** @type {string} */ (state)] ?? t("Not saved");
  const badge = element("save-state");
  badge.dataset.state = state;
  if (badge.textContent !== label) badge.textContent = label;

  // The server names a full disk or an absent database. A proxy's own answer names nothing.
  const cause = refusal && [503, 507].includes(refusal.status) && refusal.message;
  const trouble = {
    offline: cause
      ? t("{cause} Saving will resume by itself.", { cause })
      : t("The server cannot be reached. Saving will resume by itself."),
    "signed-out": t("You are no longer signed in as {name}.", { name: user.name }),
    refused: t("The server refused this version. {reason}", { reason: refusal?.message ?? "" }),
  }[/** @type {string} */ (state)];
  const safety = stored
    ? t("Your edits are kept in this browser.")
    : t("This browser cannot store your edits, so keep this tab open.");
  const waiting = saves.at(-1)?.submit && t("The page will be submitted once it is saved.");
  const text = trouble ? [trouble, safety, waiting].filter(Boolean).join(" ") : "";
  element("trouble").hidden = !trouble;
  if (element("trouble-text").textContent !== text) element("trouble-text").textContent = text;
  element("sign-in").hidden = state !== "signed-out";

  if (state !== "conflict") dialog("conflict").close();
  else if (!dialog("conflict").open) dialog("conflict").showModal();
}
