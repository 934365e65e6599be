/** All interface text in scripts passes through here as whole sentences, so that it can be translated. */

/** @param {string} text With `{name}` for each value. @param {Record<string, string | number>} [values] */
export function t(text, values = {}) {
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** The sentence for a count, which it names as `{n}`. @param {number} n @param {string} one @param {string} many */
export const tn = (n, one, many) => t(n === 1 ? one : many, { n });
