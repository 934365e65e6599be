/** Keys are named by position, as in "Ctrl+KeyZ", so that they work on every layout and under an IME. */

const MAC = /Mac|iP/.test(navigator.platform);

/** @type {Record<string, string>} */
const CAPS = {
  ArrowUp: "↑",
  ArrowDown: "↓",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
  Slash: "/",
  Backslash: "\\",
  Comma: ",",
  Period: ".",
  Semicolon: ";",
  Quote: "'",
  Backquote: "`",
  BracketLeft: "[",
  BracketRight: "]",
  Minus: "-",
  Equal: "=",
  ...(MAC ? { Ctrl: "⌘", Alt: "⌥" } : {}),
};

/** The name of a key press, or nothing while it belongs to an IME's composition. @param {KeyboardEvent} event */
export function chordOf(event) {
  if (event.isComposing) return "";
  const code = event.code.replace("NumpadEnter", "Enter").replace(/^Numpad(\d)$/, "Digit$1");
  const held = [(event.ctrlKey || event.metaKey) && "Ctrl", event.altKey && "Alt", event.shiftKey && "Shift"];
  return [...held.filter(Boolean), code].join("+");
}

/** Whether browsers keep a key for themselves, or people would miss it. @param {string} chord */
export const isReserved = (chord) => /^(Ctrl\+(Shift\+)?Key[LNQRTW]|F5|F11|F12|Alt\+F4)$/.test(chord);

/** A chord as it is shown. @param {string} chord */
export function keyLabel(chord) {
  if (!chord) return "–";
  if (chord === "Shift+Slash") return "?";
  const caps = chord.split("+").map((code) => CAPS[code] ?? code.replace(/^(Key|Digit)/, ""));
  return caps.join("+");
}

/**
 * Whether the focused control has its own use for the key.
 * @param {KeyboardEvent} event
 */
export function belongsToControl({ target, code, ctrlKey, metaKey }) {
  if (document.querySelector("dialog[open]")) return true;
  if (!(target instanceof Element)) return false;
  if (target.matches("input, textarea, select")) return true;
  return target.matches("button, a") && /Enter|Space/.test(code) && !ctrlKey && !metaKey;
}
