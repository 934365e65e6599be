// The list of pages: ticking rows, and the bar that acts on them.

/** @param {HTMLFieldSetElement} bar */
function setUpActions(bar) {
  /** @param {string} selector */
  const inputs = (selector) => /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(selector)]);
  const boxes = inputs("tbody [name=page]");
  const [all] = inputs("#tick-all");
  const [matching] = inputs("[name=matching]");
  const [kind] = inputs("#actions [name=kind]");
  const [status] = inputs("#ticked");
  let last = 0;

  function show() {
    const ticked = boxes.filter((box) => box.checked).length;
    if (matching && ticked < boxes.length) matching.checked = false;
    const count = matching?.checked ? Number(matching.value) : ticked;
    all.checked = ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    bar.disabled = !ticked;
    status.textContent =
      (ticked ? status.dataset.some?.replace("#", count.toLocaleString("en")) : status.dataset.none) ?? "";
    for (const control of inputs("#actions [data-for]")) {
      control.hidden = control.disabled = !control.dataset.for?.split(" ").includes(kind.value);
    }
  }

  /** @param {HTMLInputElement[]} some @param {boolean} checked */
  function tick(some, checked) {
    for (const box of some) box.checked = checked;
    show();
  }

  for (const [at, box] of boxes.entries()) {
    box.addEventListener("click", (event) => {
      const from = event.shiftKey ? last : at;
      last = at;
      tick(boxes.slice(Math.min(from, at), Math.max(from, at) + 1), box.checked);
    });
  }
  all.addEventListener("change", () => tick(boxes, all.checked));
  matching?.addEventListener("change", () => tick(boxes, matching.checked));
  kind.addEventListener("change", show);
  // Enter would apply whichever action happens to be chosen.
  for (const box of inputs(".listing [type=checkbox]")) {
    box.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
  }
  // Going back, a browser puts the ticks back after scripts have run.
  addEventListener("pageshow", show);
  show();
}

const bar = document.getElementById("actions");
if (bar instanceof HTMLFieldSetElement) setUpActions(bar);

// Empty fields stay out of the address.
document.querySelector("form.filter")?.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});
