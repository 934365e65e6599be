// A live page's styles as text that needs no network and looks the same in a frame of any height.

const CSS_STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'`;
const CSS_URL = String.raw`url\(\s*(?:${CSS_STRING}|(?:[^)\\]|\\.)*?)\s*\)`;
const CSS_TOKEN = new RegExp(
  [
    String.raw`(?<comment>/\*[^]*?\*/|@charset[^;]*;|@namespace[^;]*;)`,
    String.raw`@import\s*(?<imported>${CSS_URL}|${CSS_STRING})(?<conditions>[^;]*);?`,
    `(?<url>${CSS_URL})`,
    String.raw`(?<inImageSet>${CSS_STRING})(?=\s+[\d.]+(?:x|dppx)\b)`,
    CSS_STRING,
    String.raw`(?<defined>:defined\b)`,
    String.raw`(?<optionalFont>font-display\s*:\s*(?:optional|fallback))`,
    String.raw`@media(?<query>[\s(][^{;]*)\{`,
    String.raw`(?<=[\s:(,*/])(?<!\\.)(?<height>-?[\d.]+)[sld]?vh\b`,
  ].join("|"),
  "gi",
);

// What an element from a shadow tree or a frame takes along, since its own style sheets cannot come.
const BAKED = `display position inset float clear box-sizing width height min-width min-height max-width
  max-height margin padding border-top border-right border-bottom border-left border-radius border-collapse
  overflow opacity visibility color background font-family font-size font-style font-weight line-height
  letter-spacing text-align text-decoration text-indent text-transform white-space direction vertical-align
  list-style-type flex flex-flow order gap justify-content align-items align-self grid-template-columns
  grid-template-rows grid-template-areas grid-area box-shadow transform clip clip-path object-fit fill
  stroke`.split(/\s+/);
const BY_SIDE = /^(inset|margin|padding)$/;

export class Styles {
  /**
   * @param {Record<string, string>} downloaded Each linked sheet's text, by URL.
   * @param {(url: string) => string} file Gives what stands for a URL in the snapshot.
   * @param {boolean} scripted Whether scripts may have changed rules.
   * @param {string} prefix Keeps this document's baked rules apart from another's.
   */
  constructor(downloaded, file, scripted, prefix) {
    this.prefix = prefix;
    this.scripted = scripted;
    this.downloaded = downloaded;
    this.file = file;
    /** @type {Map<string, string>} */
    this.baked = new Map();
  }

  /** The text of each sheet that applies, in order. @returns {string[]} */
  sheets() {
    return [...document.styleSheets, ...document.adoptedStyleSheets]
      .filter((sheet) => !sheet.disabled && matchMedia(sheet.media.mediaText || "all").matches)
      .filter(
        (sheet) =>
          !(sheet.ownerNode instanceof HTMLLinkElement && sheet.ownerNode.relList.contains("alternate")),
      )
      .map((sheet) => this.rewrite(this.textOf(sheet), sheet.href ?? document.baseURI));
  }

  bakedSheet() {
    return [...this.baked].map(([rules, name]) => `[data-webdp-style="${name}"]{${rules}}`).join("\n");
  }

  /** The name of a rule that gives an element its present look. @param {Element} element */
  bake(element) {
    const computed = element.computedStyleMap();
    const resolved = getComputedStyle(element);
    const rules = BAKED.flatMap((name) => {
      if (!BY_SIDE.test(name)) return `${name}:${computed.get(name) ?? resolved.getPropertyValue(name)}`;
      const sides = ["top", "right", "bottom", "left"].map((side) =>
        name === "inset" ? side : `${name}-${side}`,
      );
      return sides.map((side) => `${side}:${computed.get(side)}`);
    });
    const text = this.rewrite(rules.map((rule) => `${rule}!important`).join(";"), element.baseURI);
    if (!this.baked.has(text)) this.baked.set(text, `${this.prefix.slice(0, 8)}${this.baked.size}`);
    return this.baked.get(text);
  }

  /**
   * The source is used where it can be, because the CSSOM loses shorthands that hold var().
   * @param {CSSStyleSheet} sheet
   */
  textOf(sheet) {
    const source = sheet.href ? (this.downloaded[sheet.href] ?? "") : (sheet.ownerNode?.textContent ?? "");
    if (source && !this.scripted) return source;
    try {
      const parsed = new CSSStyleSheet();
      parsed.replaceSync(source);
      const now = [...sheet.cssRules].map((rule) => rule.cssText);
      const written = [...parsed.cssRules].map((rule) => rule.cssText);
      const isUnchanged = now.filter((rule) => !rule.startsWith("@import")).join() === written.join();
      return source && isUnchanged ? source : now.join("\n");
    } catch {
      return source; // Another origin's sheet is closed to scripts, so they cannot have changed it.
    }
  }

  /** @param {string} css @param {string} base @param {string[]} importers @returns {string} */
  rewrite(css, base, importers = []) {
    return css.replace(CSS_TOKEN, (token, ...rest) => {
      const { comment, imported, conditions, url, query, height, optionalFont, inImageSet, defined } =
        rest.at(-1);
      if (comment) return "";
      if (optionalFont) return "font-display:swap";
      if (defined) return ":is(*)";
      if (inImageSet) return `url(${this.file(absolute(inImageSet, base))})`;
      if (height) return `${(Number(height) * innerHeight) / 100}px`;
      if (query) return matchMedia(query).matches ? "@media all{" : "@media not all{";
      if (imported) return this.inline(absolute(imported, base), conditions, [...importers, base]);
      if (!url || /^url\(\s*["']?(#|data:.{0,2000}$)/i.test(url)) return token;
      return `url(${this.file(absolute(url, base))})`;
    });
  }

  /** @param {string} url @param {string} conditions @param {string[]} importers */
  inline(url, conditions, importers) {
    const layer = /^\s*layer(?:\(([^)]*)\))?/.exec(conditions);
    const media = conditions.slice(layer?.[0].length).replace(/supports\(.*\)/, "");
    if (importers.includes(url) || !matchMedia(media.trim() || "all").matches) return "";
    const css = this.rewrite(this.downloaded[url] ?? "", url, importers);
    return layer ? `@layer ${layer[1] ?? ""}{${css}}` : css;
  }
}

/** @param {string} token A url() or a string. @param {string} base */
function absolute(token, base) {
  const quoted = token.replace(/^url\(\s*|\s*\)$/gi, "");
  return (
    URL.parse(quoted.replace(/^(["'])(.*)\1$/s, "$2").replace(/\\([^0-9a-f])/gi, "$1"), base)?.href ?? ""
  );
}
