// Two more ways to look at a text: as the game wraps it, and as it is stored.

import { $, element } from "./common.js";

const SPACING = 1.35;
const INVISIBLE = /([\p{Cc}\p{Cf}\p{Zl}\p{Zp}]|(?! )\p{Zs})/u;
const NAMES = { "\n": "↵", "\r": "CR", "\t": "TAB", "\u00a0": "NBSP" };

function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// The letters are the browser's, and each row is stretched to its width in the game's font.
export function showBox(figure, box, { dir, lang }) {
  figure.hidden = !box;
  if (!box) return;
  const { rows, font_size: size, max_width: limit, max_lines: most } = box;
  const widest = Math.max(0, ...rows.map(({ width }) => width));
  const [room, pitch, margin] = [limit ?? widest, size * SPACING, size / 2];
  const [width, height] = [Math.max(room, widest) + 2 * margin, Math.max(rows.length, most ?? 0) * pitch + 2 * margin];
  const rightToLeft = dir === "rtl";
  const frame = { x: rightToLeft ? width - room - 2 * margin : 0, width: room + 2 * margin, rx: 4 };
  const drawn = rows.map((row, at) => {
    const outside = (limit && row.width > limit) || (most && at >= most);
    const place = { x: rightToLeft ? width - margin : margin, y: margin + (at + 0.75) * pitch };
    const fit = { textLength: row.width, lengthAdjust: "spacingAndGlyphs", "font-size": size, direction: dir };
    return shape("text", { ...place, ...fit, lang, class: outside ? "outside" : "" }, row.text);
  });
  const label = rows.map(({ text }) => text).join(" / ");
  const picture = { viewBox: `0 0 ${width} ${height}`, width: width * Math.max(1, 16 / size), role: "img", "aria-label": label };
  const edge = shape("rect", { ...frame, height: (most ?? rows.length) * pitch + 2 * margin });
  $("div", figure).replaceChildren(shape("svg", picture, edge, ...drawn));
  const count = `${rows.length}${most ? ` of ${most}` : ""} row${(most ?? rows.length) === 1 ? "" : "s"}`;
  $("figcaption", figure).textContent =
    `In its box: ${count}, the widest ${Math.ceil(widest)}${limit ? ` of ${limit}` : ""} px. Placeholders take no room.`;
}

function spelt(text) {
  return text.split(INVISIBLE).flatMap((part, index) => {
    if (index % 2 === 0) return part ? [element("bdi", "", part)] : [];
    const name = NAMES[part] ?? `U+${part.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}`;
    return [element("span", "invisible", name), ...(part === "\n" ? [part] : [])];
  });
}

// Markup and prose follow each other from left to right in their stored order, whatever their script.
export function showPlain(node, pieces) {
  const stretches = [];
  for (const { text, marks } of pieces) {
    const markup = marks.includes("markup");
    if (stretches.at(-1)?.markup === markup) stretches.at(-1).text += text;
    else stretches.push({ text, markup });
  }
  node.replaceChildren(...stretches.flatMap(({ text, markup }) => (markup ? [element("mark", "markup", ...spelt(text))] : spelt(text))));
}
