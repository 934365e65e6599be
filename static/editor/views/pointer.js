/** Telling a drag from a click. */

/** @typedef {{move: (event: PointerEvent) => void, end: (dropped: boolean) => void}} Drag */

/** How far the pointer may slip, in pixels, and still make a click. */
const SLIP = 6;
/** Within this many pixels of its top or bottom, the pane scrolls. */
const VERGE = 24;

/**
 * Any key, such as Escape, calls the drag off.
 * @param {HTMLElement} node @param {HTMLElement} pane The one that scrolls `node`.
 * @param {(start: PointerEvent) => Drag | null} begin
 */
export function onDrag(node, pane, begin) {
  let begun = false;
  // The click that follows the release is part of the drag.
  node.addEventListener("click", (click) => begun && click.stopImmediatePropagation(), true);
  node.addEventListener("pointerdown", (start) => {
    begun = false;
    if (start.button !== 0 || start.pointerType === "touch") return;
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    /** @type {Drag | null} */
    let drag = null;
    let latest = start;

    function scroll() {
      if (!drag) return;
      const { top, bottom } = pane.getBoundingClientRect();
      const beyond = Math.min(0, latest.clientY - top - VERGE) + Math.max(0, latest.clientY - bottom + VERGE);
      if (beyond) {
        pane.scrollTop += beyond / 3;
        drag.move(latest);
      }
      requestAnimationFrame(scroll);
    }

    /** @param {PointerEvent} event */
    function move(event) {
      latest = event;
      if (!begun) {
        if (Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) < SLIP) return;
        drag = begin(start);
        if (!drag) return listening.abort();
        begun = true;
        node.classList.add("dragging");
        scroll();
      }
      drag?.move(event);
    }

    function callOff() {
      drag?.end(false);
      drag = null;
    }

    /** @param {PointerEvent} event */
    function release(event) {
      node.classList.remove("dragging");
      drag?.end(event.type === "pointerup");
      listening.abort();
      drag = null;
    }

    addEventListener("pointermove", move, options);
    addEventListener("pointerup", release, options);
    addEventListener("pointercancel", release, options);
    addEventListener("keydown", callOff, options);
  });
}
