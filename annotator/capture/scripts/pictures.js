// What stands in a snapshot for each picture, including those that did not arrive.

/**
 * The URL that a picture was meant to come from, if it is on the web.
 * @param {HTMLImageElement} image
 */
export function webAddress(image) {
  const { webdpSrc, src, original } = image.dataset;
  const candidates = [webdpSrc, image.currentSrc, image.getAttribute("src"), src, original];
  const urls = candidates.map((url) => (url ? URL.parse(url, image.baseURI) : null));
  return urls.find((url) => url?.protocol.startsWith("http") && url.hostname !== "saved.invalid")?.href;
}

/** A grey box of the size that a missing picture says it has. @param {HTMLImageElement} image */
export function standIn(image) {
  const stated = (/** @type {string} */ name) =>
    Number(/^([\d.]+)(px)?$/.exec(image.getAttribute(name) || image.style.getPropertyValue(name))?.[1]);
  const ratio = Number(image.dataset.ratio) || stated("height") / stated("width");
  const inSentence = [image.previousSibling, image.nextSibling].every((node) => node?.nodeValue?.trim());
  const isIcon =
    /icon|arrow|bullet|spacer|\b(btn|up|down|left|right)\./i.test(
      image.getAttribute("src")?.split("/").at(-1) ?? "",
    ) || image.closest("nav, button") !== null;
  const width =
    stated("width") || Number(image.dataset.w) || stated("height") || (inSentence || isIcon ? 18 : 240);
  return greyBox(width, stated("height") || width * (ratio || (width > 100 ? 0.5625 : 1)));
}

/** @param {number} width @param {number} height */
export function greyBox(width, height) {
  const size = `width='${Math.round(width)}' height='${Math.round(height)}'`;
  const svg = `<svg xmlns='http://www.w3.org/2000/svg' ${size}><rect width='100%' height='100%' fill='#8884'/></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** What is drawn on a canvas or in a picture, as a data URL. @param {HTMLCanvasElement | HTMLImageElement} source */
export function pixels(source) {
  const canvas = document.createElement("canvas");
  const isImage = "naturalWidth" in source;
  canvas.width = isImage ? source.naturalWidth : source.width;
  canvas.height = isImage ? source.naturalHeight : source.height;
  try {
    canvas.getContext("2d")?.drawImage(source, 0, 0);
    return canvas.toDataURL();
  } catch {
    return greyBox(source.width, source.height); // It is empty, or holds another origin's picture.
  }
}
