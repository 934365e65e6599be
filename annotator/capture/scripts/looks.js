// How an element of a frozen page shows: whether at all, whether it starts a line, and in what style.

const FLOWS_IN_LINE = /^(inline|contents|ruby|math)/;
const LINE_NUMBERS = /(^|[\s_-])(line-?n(o|os|um|umber)|linenos|gutter|ln|lnt)($|\s)/i;

/**
 * Whether a box is part of a line of text, whatever its `display` says.
 * @param {Element} element @param {CSSStyleDeclaration} style @param {CSSStyleDeclaration | undefined} outer
 */
export function isInLine(element, style, outer) {
  if (FLOWS_IN_LINE.test(style.display) || element.parentElement?.closest("math")) return true;
  const isDropCap = style.float !== "none" && /^\p{P}?\p{L}$/u.test(element.textContent?.trim() ?? "");
  const isInBadge =
    /^inline-(flex|grid)$/.test(outer?.display ?? "") &&
    (element.parentElement?.clientHeight ?? 0) < 3 * Number.parseFloat(style.fontSize);
  return isDropCap || isInBadge;
}

/** A listing's line numbers are no more part of its text than a list's bullets are. @param {Element} element @param {CSSStyleDeclaration} style */
export function isLineNumber(element, style) {
  const isNamed = LINE_NUMBERS.test(element.getAttribute("class") ?? "");
  const isMarked = isNamed || (style.userSelect === "none" && element.closest("pre, code") !== null);
  return isMarked && /^[\d\s]+$/.test(element.textContent ?? "");
}

/** Whether a box is folded shut, shrunk to a dot, or put far outside the page. @param {Element} element @param {CSSStyleDeclaration} style */
export function isClippedAway(element, style) {
  if (style.position === "absolute" && /^rect\((?:[01]px,? ?){4}\)$/.test(style.clip)) return true;
  if (style.position === "absolute" && element.getBoundingClientRect().right < -1000) return true;
  if (style.overflow === "visible" || /^(inline|contents)$/.test(style.display) || element === document.body)
    return false;
  const { width, height } = element.getBoundingClientRect();
  return (width <= 1 && style.overflowX !== "visible") || (height <= 1 && style.overflowY !== "visible");
}

/** @param {CSSStyleDeclaration} style @param {boolean} inLine */
export function describe(style, inLine) {
  const borders = [
    style.borderTopWidth,
    style.borderRightWidth,
    style.borderBottomWidth,
    style.borderLeftWidth,
  ];
  return [
    inLine && !FLOWS_IN_LINE.test(style.display) ? "inline" : style.display,
    style.position,
    style.fontFamily.split(",")[0].replace(/["']/g, ""),
    Number.parseFloat(style.fontSize) || 0,
    Math.round(Number(style.fontWeight)),
    style.fontStyle !== "normal",
    style.textDecorationLine.includes("underline"),
    style.color,
    style.backgroundImage !== "none"
      ? "image"
      : style.backgroundColor.endsWith(", 0)") && style.backgroundColor.startsWith("rgba")
        ? ""
        : style.backgroundColor,
    style.textAlign.replace("-webkit-", ""),
    borders.some((width) => width !== "0px"),
    style.whiteSpaceCollapse !== "collapse",
  ];
}
