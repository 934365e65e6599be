/** What becomes of the work. A real page is saved and handed in; the tour's page is not. */

import { element } from "./dom.js";
import { Ahead } from "./saving/ahead.js";
import { Refusal } from "./saving/api.js";
import { autosave, PATIENCE } from "./saving/autosave.js";
import { askWhySkip } from "./views/notes.js";
import { showRevisions } from "./views/revisions.js";

/** @import { Editor } from "./editor.js" */
/** @import { Api } from "./saving/api.js" */
/** @import { SaveQueue } from "./saving/queue.js" */
/** @import { Work } from "./work.js" */

/**
 * @typedef {object} Desk
 * @property {() => void} submit Sends the page, which is complete, and opens the next.
 * @property {() => void} [skip]
 * @property {() => void} [revisions]
 */

/** @param {Editor} editor @param {SaveQueue} queue @param {Work} work @returns {Desk} */
export function realDesk(editor, queue, work) {
  const { api } = queue;
  const ahead = work.gold ? null : new Ahead(api);
  api.onPreferences = () => ahead?.renew();
  reloadIfOutdated(editor, queue);
  // A reload, or coming back, must reach the server and must not offer to take anything back again.
  history.replaceState(null, "", work.urls.editor);
  const saved = () => Promise.race([queue.flush(), new Promise((resolve) => setTimeout(resolve, PATIENCE))]);

  element("back").onclick = async (event) => {
    if (!queue.saves.length || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    await saved();
    location.assign(work.urls.pages);
  };
  const submit = autosave(editor, queue, work, () =>
    location.assign(ahead?.url ?? `${work.urls.next}&submitted`),
  );
  const skipGold = () => saved().then(() => location.assign(work.urls.next));
  const skipWork = () =>
    askWhySkip(async (reason) => {
      await saved();
      await api.skip(reason);
      location.assign(`${work.urls.next}&skipped`);
    });
  return {
    async submit() {
      if (!queue.submitted || queue.state !== "saved") return submit();
      // It may have been returned or taken back since this tab heard of it.
      const latest = await api.latest().catch(() => null);
      if (latest?.submitted && queue.state === "saved") location.assign(work.urls.next);
      else submit();
    },
    skip: work.gold ? skipGold : skipWork,
    revisions: () => showRevisions(editor, api, saved()),
  };
}

/** @param {Api} api @param {Work} work @returns {Desk} */
export function practiceDesk(api, work) {
  return {
    async submit() {
      await api.prefer({ is_new: false }).catch(() => {});
      location.assign(work.urls.editor);
    },
  };
}

/**
 * The work may have changed since this page was made: it came from the cache, or a reload overtook the last save.
 * @param {Editor} editor @param {SaveQueue} queue
 */
async function reloadIfOutdated(editor, queue) {
  const outdated = await queue
    .flush()
    .then(() => queue.api.latest())
    .then(
      ({ revision, assisted }) => revision !== queue.base || assisted !== editor.assisted,
      (error) => error instanceof Refusal && error.status === 404,
    );
  if (outdated && queue.state === "saved" && !editor.history.past.length) location.reload();
}
