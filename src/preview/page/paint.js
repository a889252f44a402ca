// One pane of a sheet: the cells that lie within a window on it, and what lies over them.
import { cellElements } from "./cell.js";
import { make, put } from "./dom.js";
import { pictureOf } from "./pictures.js";
import { columnName, overlaps } from "./spots.js";
/** @import {Area, Box, Cell, Look, Table} from "./types.js" */
/** @import {Sheet} from "./sheet.js" */

const FARTHEST_SPILL = 12;

/** @param {Sheet} sheet @param {number} index */
export function drawingKey({ edition, name }, index) {
  return `${edition.sha256}\n${name}\n${index}`;
}

/** @param {Box} a @param {Box} b */
export function boxesMeet(a, b) {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

/** A table's style lies beneath the cell's own, but colours text that is only black. @param {Table | undefined} table @param {number} row @param {Cell | undefined} cell @returns {Look} */
function lookIn(table, row, cell) {
  const own = cell?.look ?? {};
  if (!table) return { ...own, ...cell?.over };
  const [top, , bottom] = table.range;
  const isHead = table.has_header && row === top;
  const isTotal = table.has_totals && row === bottom;
  const isBand = table.has_stripes && !isTotal && (row - top) % 2 === (table.has_header ? 1 : 0);
  const body = isBand ? (table.band ?? table.body) : table.body;
  const color = isHead ? table.head_text : table.text;
  return {
    fill: isHead ? table.head : body,
    bottom: table.line ? { style: "thin", color: table.line } : undefined,
    top: isTotal ? { style: "double", color: table.head } : undefined,
    bold: isHead || isTotal,
    ...own,
    color: own.color && own.color !== "#000000" ? own.color : color,
    ...cell?.over,
  };
}

export class Pane {
  /** @param {Sheet} sheet @param {Box} window In the sheet's pixels. */
  constructor(sheet, window) {
    this.sheet = sheet;
    this.window = window;
    this.rows = sheet.rows.between(window.y, window.y + window.height);
    this.columns = sheet.columns.between(window.x, window.x + window.width);
    /** @type {Area} */
    this.area = [this.rows[0], this.columns[0], this.rows[this.rows.length - 1], this.columns[this.columns.length - 1]];
    this.merges = sheet.layout.merges.filter((merge) => overlaps(merge, this.area));
    this.element = make("div", "pane");
  }

  /** A cell that it needs and that has not been fetched. */
  missing() {
    const wanted = [...this.rows.flatMap((row) => this.columns.map((column) => [row, column])), ...this.merges];
    return wanted.find(([row, column]) => !this.sheet.has(row, column));
  }

  /** @param {Box} box */
  local(box) {
    return { ...box, x: box.x - this.window.x, y: box.y - this.window.y };
  }

  /** Frames an area, which may be far larger than an element can be. @param {string} className @param {Area} area */
  frame(className, area) {
    if (!overlaps(area, this.area)) return;
    const [top, left, bottom, right] = this.area;
    const box = this.sheet.box([Math.max(area[0], top - 1), Math.max(area[1], left - 1), Math.min(area[2], bottom + 1), Math.min(area[3], right + 1)]);
    this.element.append(put(make("div", className), this.local(box)));
  }

  /** @param {number} row @param {number} column */
  mergeAt(row, column) {
    return this.merges.find((merge) => overlaps(merge, [row, column, row, column]));
  }

  /** @param {Area} area @param {Table[]} tables @param {boolean} isMerged */
  paintCell(area, tables, isMerged) {
    const { sheet } = this;
    const [row, column] = area;
    const cell = sheet.cell(row, column);
    const table = tables.find(({ range }) => overlaps(range, area));
    const note = sheet.layout.notes[columnName(column) + row];
    if (!cell && !table && !isMerged && !note) return;
    const look = lookIn(table, row, cell);
    if (isMerged) {
      const last = sheet.cell(area[2], area[3])?.look;
      Object.assign(look, { fill: look.fill ?? "#fff", right: last?.right ?? look.right, bottom: last?.bottom ?? look.bottom });
    }
    const spare = (/** @type {number} */ step) => {
      let far = column;
      const isFree = (/** @type {number} */ at) => at >= 1 && !sheet.cell(row, at)?.kind && !this.mergeAt(row, at);
      while (!isMerged && Math.abs(far - column) < FARTHEST_SPILL && isFree(far + step)) far += step;
      return step > 0 ? sheet.columns.start(far + 1) - sheet.columns.start(column + 1) : sheet.columns.start(column) - sheet.columns.start(far);
    };
    const box = this.local(sheet.box(area));
    this.element.append(...cellElements(cell, look, box, sheet.scale, spare));
    if (note) this.element.append(put(make("div", "note"), box));
  }

  /** @param {Map<string, HTMLImageElement>} images The drawings' elements, which outlast a pane so that they do not flicker. @param {number} position Among the panes. */
  paint(images, position) {
    const { sheet, window, element } = this;
    if (sheet.layout.has_lines) {
      for (const row of this.rows) element.append(put(make("div", "line"), { x: 0, y: sheet.rows.start(row + 1) - window.y - 1, width: window.width, height: 1 }));
      for (const column of this.columns) element.append(put(make("div", "line"), { x: sheet.columns.start(column + 1) - window.x - 1, y: 0, width: 1, height: window.height }));
    }
    const tables = sheet.layout.tables.filter(({ range }) => overlaps(range, this.area));
    for (const row of this.rows) {
      // Text may run in from a cell to the left.
      let outside = this.columns[0] - 1;
      while (outside > Math.max(this.columns[0] - FARTHEST_SPILL, 1) && !sheet.cell(row, outside)?.kind) outside--;
      for (const column of outside ? [outside, ...this.columns] : this.columns) {
        if (!this.mergeAt(row, column) && sheet.box([row, column, row, column]).width) this.paintCell([row, column, row, column], tables, false);
      }
    }
    for (const merge of this.merges) this.paintCell(merge, tables, true);
    for (const [index, drawing] of sheet.layout.drawings.entries()) {
      const box = sheet.drawingBox(drawing);
      if (!boxesMeet(box, window)) continue;
      const key = `${sheet.name}\n${index}\n${position}`;
      const image = images.get(key) ?? make("img", "drawing");
      const picture = pictureOf(drawingKey(sheet, index));
      images.set(key, image);
      image.alt = picture?.problem ?? drawing.name;
      image.draggable = false;
      image.classList.toggle("is-shape", Boolean(drawing.is_shape));
      if (picture?.problem) image.removeAttribute("src");
      else if (picture?.image && image.src !== picture.image) image.src = picture.image;
      element.append(put(image, this.local(box)));
    }
  }
}
