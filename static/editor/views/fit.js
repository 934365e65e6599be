/** How large the page is shown, and which part of it. */

import { element } from "../dom.js";

/** @import { Box } from "./anchors.js" */

/**
 * "main" and "whole" scale the page as it was laid out at capture. "reflow" lays it out again at the
 * pane's width, for pages whose lines run the full width of a screen and would be too small to read.
 * @typedef {"main" | "whole" | "reflow"} Fit
 */

const MARGIN = 28;
const LARGEST_SCALE = 1.1;
export const REFLOW_SCALE = 0.9;
/** Below this scale, lines are wrapped unless the person has chosen a fit. */
export const SMALL_PRINT = 0.65;
const STORAGE_KEY = "webdp:fit";

/**
 * The scale at which the main column fills the pane, and that column's middle on the page.
 * Narrow strays at its sides, such as a date, may fall outside.
 * @param {Box[]} boxes Those of the blocks to show; with none, all of the page is shown.
 * @param {number} pageWidth @param {number} paneWidth
 */
export function fitColumn(boxes, pageWidth, paneWidth) {
  const onPage = boxes.filter((box) => box.right > 0 && box.left < pageWidth);
  const strays = Math.floor(onPage.length * 0.03);
  const lefts = onPage.map((box) => box.left - MARGIN).sort((a, b) => a - b);
  const rights = onPage.map((box) => box.right + MARGIN).sort((a, b) => b - a);
  const [left, right] = [Math.max(0, lefts[strays] ?? 0), Math.min(pageWidth, rights[strays] ?? pageWidth)];
  return { scale: Math.min(LARGEST_SCALE, paneWidth / (right - left)), middle: (left + right) / 2 };
}

/** Whether more than stray text lies beyond the page's sides. @param {Box[]} boxes @param {number} pageWidth */
export const spillsOver = (boxes, pageWidth) =>
  boxes.filter(({ left, right }) => left < -1 || right > pageWidth + 1).length > boxes.length / 10;

/** Set up the buttons that choose the fit, which this browser remembers. @param {() => void} onChange */
export function chooseFit(onChange) {
  const buttons = [...element("fit").querySelectorAll("button")];
  const fits = {
    /** @type {Fit | null} */
    chosen: null,
    /** @param {Fit} fit The one in use. @param {boolean} poor The others are then offered without being asked for. */
    show(fit, poor) {
      for (const button of buttons) button.ariaPressed = String(button.value === fit);
      element("fit").classList.toggle("wanted", poor);
    },
  };
  try {
    fits.chosen = /** @type {Fit | null} */ (localStorage.getItem(STORAGE_KEY));
  } catch {}
  for (const button of buttons) {
    button.onclick = () => {
      fits.chosen = /** @type {Fit} */ (button.value);
      onChange();
      try {
        localStorage.setItem(STORAGE_KEY, button.value);
      } catch {}
    };
  }
  return fits;
}
