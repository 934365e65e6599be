/** Choosing where to split a block. The text stays one paragraph, so that shaping and direction are kept. */

import { dialog, element } from "../dom.js";
import { PICTURE } from "../edits/text.js";
import { chordOf } from "../keys.js";

/**
 * @param {{text: string, places: {point: number, offset: number}[]}} choices From `splitPoints`.
 * @param {(point: number) => void} done Not called if the annotator cancels.
 */
export function chooseSplit({ text, places }, done) {
  const view = dialog("split");
  const [paragraph, head, tail] = ["split-text", "split-head", "split-tail"].map(element);
  const shown = text.replaceAll(PICTURE, "▣");
  /** The places where a sentence or a word begins. @param {"sentence" | "word"} granularity */
  const starts = (granularity) => {
    const segments = new Intl.Segmenter(undefined, { granularity }).segment(text);
    const offsets = new Set([...segments].map(({ index }) => index));
    return places.flatMap(({ offset }, index) => (offsets.has(offset) ? index : []));
  };
  const [sentences, words] = [starts("sentence"), starts("word")];
  let at = 0;

  /** @param {number | undefined} index */
  function moveTo(index = at) {
    at = Math.max(0, Math.min(places.length - 1, index));
    head.textContent = shown.slice(0, places[at].offset);
    tail.textContent = shown.slice(places[at].offset);
    const line = tail.getClientRects()[0];
    const { top, bottom } = paragraph.getBoundingClientRect();
    if (line.top < top || line.bottom > bottom) paragraph.scrollTop += line.top - (top + bottom) / 2;
  }

  /** @param {number[]} stops @param {number} step */
  const jump = (stops, step) =>
    moveTo(step > 0 ? stops.find((stop) => stop > at) : stops.findLast((stop) => stop < at));

  function finish() {
    view.close();
    done(places[at].point);
  }

  view.onkeydown = (event) => {
    const right = paragraph.matches(":dir(rtl)") ? -1 : 1;
    /** @type {Record<string, () => void>} */
    const actions = {
      ArrowRight: () => moveTo(at + right),
      ArrowLeft: () => moveTo(at - right),
      "Shift+ArrowRight": () => jump(words, right),
      "Shift+ArrowLeft": () => jump(words, -right),
      ArrowDown: () => jump(sentences, 1),
      ArrowUp: () => jump(sentences, -1),
      Home: () => moveTo(0),
      End: () => moveTo(Infinity),
      ...(event.target instanceof HTMLButtonElement ? {} : { Enter: finish }),
    };
    const action = actions[chordOf(event)];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  };
  paragraph.onclick = ({ clientX, clientY }) => {
    const caret = document.caretPositionFromPoint(clientX, clientY);
    if (!caret || !paragraph.contains(caret.offsetNode)) return;
    const offset = caret.offset + (tail.contains(caret.offsetNode) ? places[at].offset : 0);
    const index = places.findIndex((place) => place.offset >= offset);
    moveTo(index < 0 ? Infinity : index);
  };
  element("split-confirm").onclick = finish;
  view.showModal();
  moveTo(sentences[0] ?? words[0]);
}
