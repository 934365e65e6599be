/** What blocks say. Positions count code points, as Python does, so the stream is an array of them. */

/** @import { Block, Span } from "./blocks.js" */
/** @typedef {string[]} Stream */

export const PICTURE = "\ufffc";

// biome-ignore lint/suspicious/noControlCharactersInRegex: Python takes these for white space, and must agree.
const SPACES = /[\p{White_Space}\x1c-\x1f]+/gu;

/** @param {string} text */
export const collapse = (text) => text.replace(SPACES, " ").replace(/^ | $/g, "");

/** @param {Stream} stream @param {Span} span */
export const slice = (stream, [start, end]) => stream.slice(start, end).join("");

/** @type {WeakMap<object, string>} */
const texts = new WeakMap();

/** A block's words, which are none for a picture. @param {Block} block @param {Stream} stream */
export function textOf({ content, ranges }, stream) {
  if (content) return content.picture ? "" : content.text;
  let text = texts.get(ranges);
  if (text === undefined) {
    const joined = ranges.map((span) => slice(stream, span)).join(" ");
    text = collapse(joined.replaceAll(PICTURE, ""));
    texts.set(ranges, text);
  }
  return text;
}
