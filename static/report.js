// Has the model parse the rest of a report's pages, in short requests, and then shows the report again.

const button = /** @type {HTMLButtonElement} */ (document.getElementById("parse"));
const progress = /** @type {HTMLProgressElement} */ (document.querySelector("progress"));

button.addEventListener("click", async () => {
  button.disabled = true;
  progress.hidden = false;
  const request = { method: "POST", headers: { "X-CSRFToken": button.dataset.token ?? "" } };
  try {
    for (let left = progress.max; left > 0; progress.value = progress.max - left) {
      ({ left } = await (await fetch(button.dataset.url ?? "", request)).json());
    }
  } finally {
    location.reload();
  }
});
