// How one cell looks: its fill, its borders and its text.
import { make, put } from "./dom.js";
import { columnName } from "./spots.js";
/** @import {Box, Cell, Look} from "./types.js" */

const PADDING = 3;
const SMALLEST_SHARE = 0.72;
const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));

/** @type {Record<string, string>} */
const BORDERS = {
  hair: "1px dotted", dotted: "1px dotted", dashed: "1px dashed", dashDot: "1px dashed", dashDotDot: "1px dashed", medium: "2px solid",
  mediumDashed: "2px dashed", mediumDashDot: "2px dashed", mediumDashDotDot: "2px dashed", slantDashDot: "2px dashed", thick: "3px solid", double: "3px double",
};
/** @type {Record<string, string>} */
const ALIGNMENTS = { number: "right", truth: "center", error: "center", missing: "center", centerContinuous: "center", distributed: "center" };
/** @type {Record<string, string>} */
const LEVELS = { top: "flex-start", center: "center", justify: "center", distributed: "center" };

/** @param {Look} look @param {number} pixels */
function fontOf({ italic, bold, font = "Calibri" }, pixels) {
  const family = font.replace(/["\\\p{Cc}]/gu, "");
  return `${italic ? "italic " : ""}${bold ? "700 " : ""}${pixels}px "${family}", Calibri, Carlito, "Segoe UI", sans-serif`;
}

/** @param {string} text @param {Look} look @param {number} pixels */
function widthOf(text, look, pixels) {
  ruler.font = fontOf(look, pixels);
  return ruler.measureText(text).width;
}

/** A number that is cut off reads as another number. As in Excel, a general one drops decimals and any other shows as
 * ###, but first it may shrink a little, since this browser's fonts may be wider than Excel's.
 * @param {string} text @param {Look} look @param {number} pixels @param {number} room @returns {[string, number]} */
function fitNumber(text, look, pixels, room) {
  const value = Number(text);
  const spellings = [text];
  for (let digits = 10; look.is_general && value && digits; digits--) {
    const rounded = String(Number(value.toPrecision(digits)));
    if (text.includes(".") && digits >= Math.log10(Math.abs(value)) && !rounded.includes("e")) spellings.push(rounded);
  }
  const fitting = spellings.find((spelling) => widthOf(spelling, look, pixels) <= room);
  if (fitting !== undefined) return [fitting, pixels];
  const share = room / widthOf(text, look, pixels);
  if (share >= SMALLEST_SHARE || look.shrink) return [text, pixels * share];
  const short = look.is_general && value ? value.toExponential(1).toUpperCase() : text;
  return [widthOf(short, look, pixels) <= room ? short : "#".repeat(Math.max(Math.floor(room / widthOf("#", look, pixels)), 1)), pixels];
}

/** @param {NonNullable<Look["icon"]>} icon */
function iconOf({ set, level, of }) {
  const rank = Math.round((level / Math.max(of - 1, 1)) * 4);
  const element = make("span", "sign", /Arrows|Triangles/.test(set) ? "↓↘→↗↑"[rank] : "●");
  element.style.color = /Gray|Rating|Quarters/.test(set) ? `rgb(0 0 0 / ${20 + rank * 18}%)` : ["#d2402f", "#e08a2e", "#dfae1f", "#8fb04a", "#3d9960"][rank];
  return element;
}

/**
 * @param {Cell} cell @param {Look} look @param {Box} box @param {number} scale
 * @param {(step: number) => number} spare How far text may run into the empty cells on one side.
 */
function textOf(cell, look, box, scale, spare) {
  const isText = cell.kind === "text";
  const own = look.align === "general" ? undefined : look.align;
  const align = ALIGNMENTS[own ?? cell.kind ?? ""] ?? (own === "right" || own === "center" ? own : "left");
  const indent = (look.indent ?? 0) * 7 * scale;
  const room = box.width - PADDING - indent;
  let [text, pixels] = [cell.kind === "missing" ? "no value" : (cell.text ?? ""), (look.size ?? 11) * scale];
  if (cell.kind === "number" && !look.rotate) [text, pixels] = fitNumber(text, look, pixels, room);
  else if (look.shrink && !look.wrap) pixels *= Math.min(room / widthOf(text, look, pixels), 1);
  const words = make("span", "", look.hides_value ? "" : text);
  const element = make("div", `text ${cell.kind}${look.wrap && isText ? " wraps" : ""}`, look.icon ? iconOf(look.icon) : "", words);
  const spills = isText && !look.wrap && !look.rotate && widthOf(text, look, pixels) > room;
  let [before, after] = [spills && align !== "left" ? spare(-1) : 0, spills && align !== "right" ? spare(1) : 0];
  if (align === "center") before = after = Math.min(before, after);
  put(element, { ...box, x: box.x - before, width: box.width + before + after });
  element.dataset.cell = columnName(cell.column) + cell.row;
  Object.assign(element.style, {
    font: fontOf(look, pixels),
    lineHeight: "1.2",
    color: look.color ?? "",
    textAlign: align,
    justifyContent: align,
    alignItems: LEVELS[look.valign ?? ""] ?? "flex-end",
    textDecoration: `${look.underline ? "underline" : ""} ${look.strike ? "line-through" : ""}`.trim(),
    [align === "right" ? "paddingRight" : "paddingLeft"]: `${PADDING - 1 + indent}px`,
  });
  if (look.rotate === 255) words.className = "stacked";
  else if (look.rotate === 90 || look.rotate === 180) words.className = look.rotate === 90 ? "upward" : "downward";
  else if (look.rotate) Object.assign(words.style, { rotate: `${look.rotate > 90 ? look.rotate - 90 : -look.rotate}deg`, alignSelf: "center" });
  return element;
}

/** @param {Cell | undefined} cell @param {Look} look @param {Box} box @param {number} scale @param {(step: number) => number} spare */
export function cellElements(cell, look, box, scale, spare) {
  const elements = [];
  const outer = { x: box.x - 1, y: box.y - 1, width: box.width + 1, height: box.height + 1 };
  if (look.fill) {
    elements.push(put(make("div", "fill"), outer));
    elements[0].style.backgroundColor = look.fill;
  }
  if (look.bar) {
    const bar = put(make("div", "bar"), { x: box.x + 1, y: box.y + 2, width: ((box.width - 3) * look.bar) / 100, height: box.height - 5 });
    bar.style.backgroundColor = look.bar_color ?? "";
    elements.push(bar);
  }
  if (look.top || look.right || look.bottom || look.left) {
    const borders = put(make("div", "borders"), outer);
    for (const side of /** @type {const} */ (["top", "right", "bottom", "left"])) {
      const line = look[side];
      if (line) borders.style.setProperty(`border-${side}`, `${BORDERS[line.style] ?? "1px solid"} ${line.color ?? "#000"}`);
    }
    elements.push(borders);
  }
  if (cell?.kind) elements.push(textOf(cell, look, box, scale, spare));
  return elements;
}
