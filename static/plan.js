// Shows who would get what, as the lead fills in the form for handing pages out.

const PAUSE_MILLISECONDS = 200;

/** @param {HTMLElement} draw @param {HTMLFormElement} form */
function follow(draw, form) {
  let latest = 0;

  async function refresh() {
    const asked = latest;
    const query = new URLSearchParams([...new FormData(form)].map(([name, value]) => [name, String(value)]));
    query.delete("csrf_token");
    const response = await fetch(`${draw.dataset.from}?${query}`, { redirect: "error" }).catch(() => null);
    const answer = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    if (asked !== latest) return;
    const refusal = answer.querySelector("[role=alert]");
    refusal?.classList.add("notice", "warn");
    draw.replaceChildren(...(refusal ? [refusal] : answer.body.children));
  }

  form.addEventListener("input", () => {
    clearTimeout(latest);
    latest = setTimeout(refresh, PAUSE_MILLISECONDS);
  });
  // Browsers restore the fields on the way back, after scripts have run.
  addEventListener("pageshow", refresh);
}

const draw = document.getElementById("draw");
const form = draw?.closest("form");
if (draw && form) follow(draw, form);
