/** All interface text in scripts passes through here as whole sentences, so that it can be translated. */

/** By English text. A page that is not in English loads them ahead of its own scripts. */
const translations = new Map(Object.entries(Reflect.get(globalThis, "translations") ?? {}));

/** @param {string} text With `{name}` for each value. @param {Record<string, string | number>} [values] */
export function t(text, values = {}) {
  /** @type {string} */
  const sentence = translations.get(text) ?? text;
  return sentence.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * The sentence for a count, which it names as `{n}`. A translation has one form, filed under the singular.
 * @param {number} n @param {string} one @param {string} many
 */
export const tn = (n, one, many) => t(n === 1 || translations.has(one) ? one : many, { n });
