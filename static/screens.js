// The little that the screens outside the editor need: copy buttons, jobs' progress, and double clicks.

const REFRESH_MILLISECONDS = 700;
const DOUBLE_CLICK_MILLISECONDS = 500;

for (const form of document.forms) {
  let sentAt = -Infinity;
  form.addEventListener("submit", (event) => {
    if (event.timeStamp - sentAt < DOUBLE_CLICK_MILLISECONDS) event.preventDefault();
    else sentAt = event.timeStamp;
  });
}

for (const button of document.querySelectorAll("[data-copies]")) {
  button.addEventListener("click", async () => {
    const field = /** @type {HTMLInputElement} */ (
      document.getElementById(button.getAttribute("data-copies") ?? "")
    );
    field.select();
    // The clipboard is closed to pages on plain HTTP; the text is then at least selected.
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(field.value);
    button.textContent = button.getAttribute("data-copied");
  });
}

/** Show jobs' progress until they end, and then the pages that they added. */
async function followJobs() {
  const url = document.getElementById("activity")?.dataset.refresh;
  if (!url) return;
  await new Promise((done) => setTimeout(done, REFRESH_MILLISECONDS));
  const response = await fetch(url).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser()
      .parseFromString(await response.text(), "text/html")
      .getElementById("activity");
    const isWriting = document.querySelector("#add[open]") !== null;
    if (!fresh?.dataset.refresh && !isWriting) return location.reload();
    const shown = document.getElementById("activity");
    if (!fresh?.isEqualNode(shown)) shown?.replaceWith(fresh ?? "");
  }
  followJobs();
}

followJobs();
