/** The tree as an SVG file that needs nothing else: parents by elbows on the left, siblings by brackets on the right. */

/** @import { Row } from "./rows.js" */
/** @import { Edge } from "./edits/blocks.js" */
/** @import { Schema } from "./work.js" */
/** @typedef {(text: string, size: number) => number} Measure The width of a text in `FONT`. */

export const FONT =
  "Helvetica, Arial, 'Noto Sans', 'PingFang SC', 'Microsoft YaHei', 'Noto Sans CJK SC', sans-serif";
const SIZE = { text: 12, label: 10 };
const [MARGIN, NUMBERS, PITCH, BOX, PAD, LANE, NARROWEST] = [12, 24, 34, 24, 8, 9, 300];
const INK = "#1c2026";
const RIGHT_TO_LEFT = /^\P{L}*[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/**
 * An edge to a block that is not among the rows is not drawn.
 * @param {(Row & {text: string})[]} rows @param {Schema} schema @param {Measure} measure
 */
export function diagram(rows, schema, measure) {
  const widest = (/** @type {Edge} */ edge) =>
    Math.ceil(Math.max(0, ...rows.map((row) => measure(nameOf(row, edge), SIZE.label))));
  const depths = rows.map((row) => row.depth);
  const [shallowest, deepest] = [Math.min(...depths), Math.max(...depths)];
  const step = widest("parent") + 3 * PAD;
  const leftOf = (/** @type {Row} */ row) => MARGIN + NUMBERS + (row.depth - shallowest) * step;
  const right = MARGIN + NUMBERS + (deepest - shallowest) * step + NARROWEST;
  const firstLane = right + widest("sibling") + 2 * PAD;
  const width = firstLane + (deepest - shallowest) * LANE + MARGIN;
  const height = 2 * MARGIN + rows.length * PITCH;
  const places = new Map(
    rows.map((row, at) => [row.block.id, { x: leftOf(row), y: MARGIN + (at + 0.5) * PITCH }]),
  );

  /** @param {Row} row @param {Edge} edge @param {string} d @param {number} x @param {number} y Where its name goes. */
  function link(row, edge, d, x, y) {
    const relation = schema[`${edge}_relations`].find(({ name }) => name === row.block[`${edge}_relation`]);
    const dashes = edge === "sibling" ? "4 2" : "none";
    return [
      tag("path", { d, fill: "none", stroke: relation?.colour ?? "gray", "stroke-dasharray": dashes }),
      tag("text", { x, y, "font-size": SIZE.label }, escaped(nameOf(row, edge))),
    ];
  }

  const edges = [];
  const boxes = [];
  for (const row of rows) {
    const { x, y } = /** @type {{x: number, y: number}} */ (places.get(row.block.id));
    const [parent, sibling] = [places.get(row.block.parent ?? 0), places.get(row.block.sibling ?? 0)];
    const lane = firstLane + (deepest - row.depth) * LANE;
    if (parent) {
      const stem = parent.x + PAD;
      const above = sibling?.y ?? parent.y + BOX / 2;
      edges.push(...link(row, "parent", `M${stem} ${above}V${y}H${x}`, stem + PAD, y - 4));
    }
    if (sibling) {
      edges.push(
        ...link(row, "sibling", `M${right} ${sibling.y + 5}H${lane}V${y - 1}H${right}`, right + PAD, y - 5),
      );
    }
    const side = RIGHT_TO_LEFT.test(row.text) ? { x: right - PAD, direction: "rtl" } : { x: x + PAD };
    const words = escaped(shortened(row.text, right - x - 2 * PAD, measure));
    const fill = row.descendants ? "#eef0f3" : "#fff";
    boxes.push(
      tag(
        "text",
        {
          x: MARGIN + NUMBERS - PAD,
          y: y + 4,
          "font-size": SIZE.label,
          "text-anchor": "end",
          fill: "#5a616c",
        },
        String(row.number),
      ),
      tag("rect", { x, y: y - BOX / 2, width: right - x, height: BOX, rx: 4, fill, stroke: "#a9aeb6" }),
      tag("text", { ...side, y: y + 4, "unicode-bidi": "embed" }, words),
    );
  }
  const frame = { xmlns: "http://www.w3.org/2000/svg", width, height, viewBox: `0 0 ${width} ${height}` };
  const parts = [tag("rect", { width, height, fill: "#fff" }), ...edges, ...boxes];
  return tag(
    "svg",
    { ...frame, "font-family": FONT, "font-size": SIZE.text, fill: INK },
    `\n${parts.join("\n")}\n`,
  );
}

/** A question mark follows a suggestion. @param {Row} row @param {Edge} edge */
const nameOf = ({ block }, edge) =>
  (block[`${edge}_relation`] ?? "") +
  (block[edge] && block.origins[`${edge}_relation`] === "unreviewed" ? "?" : "");

/** @param {string} text @param {number} room @param {Measure} measure */
function shortened(text, room, measure) {
  if (measure(text, SIZE.text) <= room) return text;
  const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });
  const ends = [...graphemes.segment(text)].map(({ index }) => index);
  let [low, high] = [0, ends.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (measure(`${text.slice(0, ends[middle])}…`, SIZE.text) <= room) low = middle;
    else high = middle - 1;
  }
  return `${text.slice(0, ends[low]).trimEnd()}…`;
}

/** @param {string} name @param {Record<string, string | number | undefined>} attributes @param {string} [markup] */
function tag(name, attributes, markup = "") {
  const list = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${list.join("")}>${markup}</${name}>`;
}

/** XML cannot hold control characters, even as references. @param {string} text */
const escaped = (text) =>
  text
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "")
    .replace(/[&<>"]/g, (letter) => `&#${letter.charCodeAt(0)};`);
