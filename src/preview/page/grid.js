// A workbook: a formula bar, one sheet as a grid with its frozen panes, and the tabs.
import { Cursor } from "./cursor.js";
import { button, clamp, make, put, setCurrent, toast, walkByArrows } from "./dom.js";
import { askAbout, refusalOf } from "./link.js";
import { Pane, boxesMeet, drawingKey } from "./paint.js";
import { draw, jobSources, needsDrawing, pictureOf, sideFor, work } from "./pictures.js";
import { Sheet } from "./sheet.js";
import { areaName, columnName, overlaps, parseArea } from "./spots.js";
/** @import {Area, Chooser, Edition, Spot, Target} from "./types.js" */

const HEAD_HEIGHT = 22;
/** Browsers cannot make an element much taller. Past this, a pixel of scrolling goes further. */
const TALLEST_ELEMENT = 8e6;
const SPARE_PIXELS = 400;

export class GridView {
  /** @param {HTMLElement} holder @param {Edition} edition @param {Chooser} [chooser] */
  constructor(holder, edition, chooser) {
    this.edition = edition;
    this.chooser = chooser;
    this.name = "";
    /** Unset for a sheet that is a chart. @type {Sheet | undefined} */
    this.sheet = undefined;
    this.zoom = 1;
    /** The selection, which is on the sheet `areaSheet`. @type {Area | undefined} */
    this.area = undefined;
    this.areaSheet = "";
    /** Or else the chart or picture that is selected there. @type {{kind?: string, handle?: string} | undefined} */
    this.drawing = undefined;
    /** @type {Spot | undefined} */
    this.sought = undefined;
    /** @type {Spot[]} */
    this.marks = [];
    /** @type {Pane[]} */
    this.panes = [];
    /** @type {Map<string, HTMLImageElement>} */
    this.images = new Map();
    /** Where each sheet was scrolled to. @type {Map<string, number[]>} */
    this.positions = new Map();
    /** How far it can be scrolled beyond what the sheet uses. */
    this.reach = { x: 0, y: 0 };
    this.turn = this.frameRequest = 0;
    this.isLoading = false;
    /** One whose cells could not be fetched. @type {Sheet | undefined} */
    this.failed = undefined;
    this.height = 0;
    this.nameBox = make("input", "name-box");
    this.nameBox.ariaLabel = this.nameBox.title = "Go to a cell or a range";
    this.nameBox.placeholder = "Go to…";
    this.formula = make("output", "formula");
    this.formula.ariaLabel = "The cell's content";
    this.screen = make("div", "screen");
    this.extent = make("div", "extent", this.screen);
    this.scroller = make("div", "cells", this.extent);
    this.scroller.tabIndex = 0;
    this.scroller.role = "application";
    this.scroller.ariaLabel = "Cells. The arrows move, and with Shift select a range. The square brackets select charts and pictures.";
    this.tabs = make("nav", "tabs");
    this.tabs.ariaLabel = "Sheets";
    walkByArrows(this.tabs);
    holder.replaceChildren(make("div", "grid", make("div", "formula-bar", this.nameBox, make("i", "", "fx"), this.formula), this.scroller, this.tabs));
    this.cursor = new Cursor(this);
    this.nameBox.addEventListener("keydown", ({ key }) => key === "Enter" && this.goToTyped());
    this.scroller.addEventListener("scroll", () => this.schedule());
    this.resizing = new ResizeObserver(() => this.schedule());
    this.resizing.observe(this.scroller);
    this.source = () => this.jobs();
    jobSources.add(this.source);
  }

  close() {
    this.turn++;
    this.sheet = undefined;
    this.resizing.disconnect();
    jobSources.delete(this.source);
  }

  /** @param {Edition} edition */
  async show(edition) {
    const sheets = edition.sheets ?? [];
    const usual = sheets.find(({ is_active, hidden }) => is_active && !hidden) ?? sheets.find(({ hidden }) => !hidden) ?? sheets[0];
    const hadFocus = this.tabs.contains(document.activeElement);
    this.edition = edition;
    this.tabs.replaceChildren(...sheets.map(({ name, hidden }) => {
      const tab = button(hidden ? "is-hidden" : "", () => void this.open(name).catch((error) => toast(refusalOf(error).message)), name);
      tab.title = hidden ? "A hidden sheet" : "";
      return tab;
    }));
    if (usual) await this.open(sheets.some(({ name }) => name === this.name) ? this.name : usual.name);
    if (hadFocus) [...this.tabs.querySelectorAll("button")].find((tab) => tab.textContent === this.name)?.focus();
  }

  /** What is shown stays until the cells that replace it have come. @param {string} name */
  async open(name) {
    const { edition, scroller } = this;
    const turn = ++this.turn;
    const isSame = name === this.name;
    const isChart = edition.sheets?.find((sheet) => sheet.name === name)?.is_chart;
    if (!isSame) this.positions.set(this.name, [scroller.scrollLeft, scroller.scrollTop]);
    for (const tab of this.tabs.children) setCurrent(tab, tab.textContent === name);
    this.name = name;
    scroller.ariaBusy = "true";
    try {
      const sheet = isChart ? undefined : new Sheet(edition, name, await askAbout(edition, "sheet", { sheet: name }), this.zoom);
      if (sheet && isSame) await this.fill(sheet, () => turn === this.turn);
      if (turn !== this.turn) return;
      const isOther = this.sheet?.name !== name;
      this.sheet = sheet;
      if (isOther) this.reach = { x: 0, y: 0 };
      this.measure();
      if (isOther) scroller.scrollTo(.../** @type {[number, number]} */ (this.positions.get(name) ?? [0, 0]));
      this.render();
    } finally {
      if (turn === this.turn) scroller.ariaBusy = "false";
    }
  }

  /** Fetches what is on screen, one tile at a time, so that what has been scrolled past is never asked for.
   * @param {Sheet} sheet @param {() => boolean} isWanted */
  async fill(sheet, isWanted) {
    while (isWanted()) {
      const active = this.areaSheet === sheet.name && this.area && !sheet.has(this.area[0], this.area[1]) ? this.area : undefined;
      const missing = this.makePanes(sheet).map((pane) => pane.missing()).find(Boolean) ?? active;
      if (!missing) return;
      await sheet.load(missing[0], missing[1]);
      if (sheet === this.sheet) this.schedule();
    }
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    const corner = this.sheet && this.firstShown();
    this.zoom = zoom;
    this.sheet?.setZoom(zoom);
    this.measure();
    if (corner) this.scrollTo(corner, false);
    this.schedule();
  }

  /** The room that the headings and the frozen panes take, and how far the rest is scrolled. @param {Sheet} sheet */
  geometry({ layout, rows, columns }) {
    const { clientWidth, clientHeight, scrollLeft, scrollTop, scrollHeight } = this.scroller;
    const headWidth = 22 + 7 * String(Math.max(layout.used[2], rows.at(this.reach.y), 100)).length;
    // Panes that would leave no room for the rest are not frozen.
    const [frozenX, frozenY] = [[columns.start(layout.frozen_columns + 1), clientWidth], [rows.start(layout.frozen_rows + 1), clientHeight]]
      .map(([length, room]) => (length > 0 && length < room * 0.6 ? length : 0));
    const stretch = scrollHeight > clientHeight ? (this.height - clientHeight) / (scrollHeight - clientHeight) : 1;
    return { headWidth, frozenX, frozenY, stretch, x: Math.round(scrollLeft), y: Math.round(scrollTop * stretch), width: clientWidth - headWidth, height: clientHeight - HEAD_HEIGHT };
  }

  measure() {
    const { sheet, scroller } = this;
    const boxes = sheet ? [sheet.box([1, 1, sheet.layout.used[2], sheet.layout.used[3]]), ...sheet.layout.drawings.map((drawing) => sheet.drawingBox(drawing))] : [];
    const spare = sheet ? SPARE_PIXELS : 0;
    const width = Math.max(boxes.reduce((most, box) => Math.max(most, box.x + box.width), this.reach.x) + spare, scroller.clientWidth);
    this.height = Math.max(boxes.reduce((most, box) => Math.max(most, box.y + box.height), this.reach.y) + spare, scroller.clientHeight);
    Object.assign(this.extent.style, { width: `${width}px`, height: `${Math.min(this.height, TALLEST_ELEMENT)}px` });
    Object.assign(this.screen.style, { width: `${scroller.clientWidth}px`, height: `${scroller.clientHeight}px` });
  }

  /** @param {Sheet} sheet */
  makePanes(sheet) {
    const { headWidth, frozenX, frozenY, x, y, width, height } = this.geometry(sheet);
    const across = [[0, 0, frozenX], [frozenX, frozenX + x, width - frozenX]].filter(([, , length]) => length > 0);
    const down = [[0, 0, frozenY], [frozenY, frozenY + y, height - frozenY]].filter(([, , length]) => length > 0);
    return down.flatMap(([top, from, tall]) => across.map(([left, start, wide]) => {
      const pane = new Pane(sheet, { x: start, y: from, width: wide, height: tall });
      put(pane.element, { x: headWidth + left, y: HEAD_HEIGHT + top, width: wide, height: tall });
      pane.element.classList.toggle("is-right", left > 0);
      pane.element.classList.toggle("is-below", top > 0);
      return pane;
    }));
  }

  schedule() {
    cancelAnimationFrame(this.frameRequest);
    this.frameRequest = requestAnimationFrame(() => this.render());
  }

  /** @param {Sheet} sheet @param {Area | undefined} area */
  headings(sheet, area) {
    const { headWidth } = this.geometry(sheet);
    return this.panes.flatMap(({ element, window, rows, columns }) => {
      const [left, top] = [parseFloat(element.style.left), parseFloat(element.style.top)];
      const head = (/** @type {string} */ label, /** @type {boolean} */ isOn) => make("div", isOn ? "is-on" : "", label);
      const above = columns.map((column) => put(head(columnName(column), Boolean(area && area[1] <= column && column <= area[3])),
        { x: sheet.columns.start(column) - window.x, y: 0, width: sheet.box([1, column, 1, column]).width, height: HEAD_HEIGHT }));
      const beside = rows.map((row) => put(head(String(row), Boolean(area && area[0] <= row && row <= area[2])),
        { x: 0, y: sheet.rows.start(row) - window.y, width: headWidth, height: sheet.box([row, 1, row, 1]).height }));
      return [
        top === HEAD_HEIGHT ? put(make("div", "headings", ...above), { x: left, y: 0, width: window.width, height: HEAD_HEIGHT }) : "",
        left === headWidth ? put(make("div", "headings", ...beside), { x: 0, y: top, width: headWidth, height: window.height }) : "",
      ];
    });
  }

  render() {
    const { sheet } = this;
    this.measure();
    for (const tab of this.tabs.children) tab.classList.toggle("is-changed", this.marks.some((spot) => spot.sheet === tab.textContent));
    if (!sheet) {
      const picture = pictureOf(this.chartKey());
      this.screen.replaceChildren(Object.assign(make("img", "chart"), picture?.image ? { src: picture.image, alt: this.name } : { alt: picture?.problem ?? "" }));
      this.panes = [];
      void work();
      return;
    }
    const area = this.areaHere();
    const drawing = sheet.layout.drawings[this.drawingHere()];
    this.panes = this.makePanes(sheet);
    for (const [position, pane] of this.panes.entries()) {
      pane.paint(this.images, position);
      for (const spot of this.marks) if (spot.sheet === sheet.name && spot.area) pane.frame("changed", spot.area);
      if (this.sought?.sheet === sheet.name && this.sought.area) pane.frame("sought", this.sought.area);
      if (area) pane.frame("selection", area);
      if (drawing) pane.element.append(put(make("div", "selection of-drawing"), pane.local(sheet.drawingBox(drawing))));
    }
    this.screen.replaceChildren(...this.panes.map(({ element }) => element), ...this.headings(sheet, area));
    const cell = area && sheet.cell(area[0], area[1]);
    const note = area && sheet.layout.notes[columnName(area[1]) + area[0]];
    this.formula.replaceChildren(cell?.typed ?? cell?.text ?? "", note ? make("span", "remark", note) : "");
    if (document.activeElement !== this.nameBox) this.nameBox.value = area ? areaName(area) : "";
    void this.fetchShown(sheet);
    void work();
  }

  /** @param {Sheet} sheet */
  async fetchShown(sheet) {
    if (this.isLoading || this.failed === sheet) return;
    this.isLoading = true;
    try {
      await this.fill(sheet, () => sheet === this.sheet);
    } catch (error) {
      this.failed = sheet;
      toast(refusalOf(error).message);
    }
    this.isLoading = false;
    if (this.sheet && sheet !== this.sheet) this.schedule();
  }

  chartKey() {
    return `${this.edition.sha256}\n${this.name}`;
  }

  /** @returns {import("./pictures.js").Job[]} */
  jobs() {
    const { sheet } = this;
    const job = (/** @type {string} */ key, /** @type {Edition} */ edition, /** @type {{side: number} & Record<string, unknown>} */ details) =>
      needsDrawing(key, details.side) ? { urgency: 1, run: () => draw(key, edition, details).then(() => this.schedule()) } : [];
    if (!sheet) {
      const isChart = this.edition.sheets?.some(({ name, is_chart }) => is_chart && name === this.name);
      return isChart ? [job(this.chartKey(), this.edition, { sheet: this.name, side: sideFor(this.scroller.clientWidth) })].flat() : [];
    }
    return sheet.layout.drawings.flatMap((drawing, index) => {
      const box = sheet.drawingBox(drawing);
      const details = { sheet: sheet.name, drawing: index, width: box.width / sheet.scale, height: box.height / sheet.scale, side: sideFor(Math.max(box.width, box.height) * 1.5) };
      return this.panes.some(({ window }) => boxesMeet(box, window)) ? job(drawingKey(sheet, index), sheet.edition, details) : [];
    });
  }

  /** How far down and across the sheet the pointer is, and whether it is on the headings above or beside it.
   * @param {Sheet} sheet @param {PointerEvent} event */
  pointOf(sheet, { clientX, clientY }) {
    const { headWidth, frozenX, frozenY, x, y, width, height } = this.geometry(sheet);
    const edge = this.screen.getBoundingClientRect();
    const [across, down] = [Math.min(clientX - edge.left - headWidth, width), Math.min(clientY - edge.top - HEAD_HEIGHT, height)];
    return {
      x: frozenX && across < frozenX ? across : Math.max(across, 0) + x,
      y: frozenY && down < frozenY ? down : Math.max(down, 0) + y,
      isAbove: down < 0,
      isBeside: across < 0,
    };
  }

  /** The row and column under the pointer. With `takesHeadings`, a heading gives 0 for the other.
   * @param {PointerEvent} event @param {boolean} takesHeadings */
  cellAt(event, takesHeadings) {
    if (!this.sheet) return [1, 1];
    const { x, y, isAbove, isBeside } = this.pointOf(this.sheet, event);
    return [takesHeadings && isAbove ? 0 : this.sheet.rows.at(y), takesHeadings && isBeside ? 0 : this.sheet.columns.at(x)];
  }

  /** The index of the topmost chart or picture under the pointer, or -1. @param {PointerEvent} event */
  drawingAt(event) {
    const { sheet } = this;
    if (!sheet) return -1;
    const { x, y, isAbove, isBeside } = this.pointOf(sheet, event);
    if (isAbove || isBeside) return -1;
    return sheet.layout.drawings.map((drawing) => Boolean(drawing.kind) && boxesMeet(sheet.drawingBox(drawing), { x, y, width: 1, height: 1 })).lastIndexOf(true);
  }

  /** The index of the selected chart or picture, or -1 unless it is on the sheet that is shown. */
  drawingHere() {
    const { sheet, drawing } = this;
    if (!drawing || sheet?.name !== this.areaSheet) return -1;
    return sheet.layout.drawings.findIndex(({ kind, handle }) => kind === drawing.kind && handle === drawing.handle);
  }

  /** @param {number} index */
  chooseDrawing(index) {
    this.setArea(undefined, this.sheet?.name);
    this.drawing = this.sheet?.layout.drawings[index];
    this.chooser?.({ sheet: this.areaSheet, drawing: index });
  }

  /** Selects the chart or picture after or before the selected one. @param {number} step */
  walkDrawings(step) {
    const drawings = this.sheet?.layout.drawings ?? [];
    const indexes = drawings.flatMap(({ handle }, index) => (handle ? index : []));
    const at = indexes.indexOf(this.drawingHere());
    const index = indexes.at(at < 0 ? Math.min(step, 0) : (at + step) % indexes.length);
    if (index === undefined) return;
    this.chooseDrawing(index);
    this.scrollTo(drawings[index].from, true);
  }

  firstShown() {
    const pane = this.panes[this.panes.length - 1];
    return pane ? [pane.area[0], pane.area[1]] : [1, 1];
  }

  /** Scrolls as little as shows a cell, or with `centres` puts one that does not show in the middle.
   * @param {number[]} cell @param {boolean} centres */
  scrollTo([row, column], centres) {
    if (!this.sheet) return;
    const box = this.sheet.box([row, column, row, column]);
    this.reach = { x: Math.max(this.reach.x, box.x + box.width), y: Math.max(this.reach.y, box.y + box.height) };
    this.measure();
    const { frozenX, frozenY, x, y, width, height, stretch } = this.geometry(this.sheet);
    const [left, top] = [[x, box.x, box.width, frozenX, width], [y, box.y, box.height, frozenY, height]].map(([now, start, length, frozen, room]) => {
      const nearest = clamp(now, Math.min(start + length - room + 2 * stretch, start - frozen), start - frozen);
      if (start < frozen || nearest === now) return now;
      return centres ? Math.min(start - (frozen + room - length) / 2, start - frozen) : nearest;
    });
    this.scroller.scrollTo(left, top / stretch);
    this.schedule();
  }

  goToTyped() {
    const area = parseArea(this.nameBox.value.trim());
    this.nameBox.ariaInvalid = String(!area);
    if (!area) return;
    this.cursor.adopt(area);
    this.setArea(area);
    this.scroller.focus();
    this.scrollTo(area, true);
    this.report();
  }

  /** @param {Area | undefined} area */
  setArea(area, sheet = this.name) {
    this.area = area;
    this.drawing = undefined;
    this.areaSheet = sheet;
    this.sought = undefined;
    this.schedule();
  }

  /** The selection, if it is on the sheet that is shown. */
  areaHere() {
    return this.areaSheet === this.sheet?.name ? this.area : undefined;
  }

  report() {
    if (this.area) this.chooser?.({ sheet: this.areaSheet, range: areaName(this.area) });
  }

  /** @param {Target[]} targets @param {string[]} kinds */
  showSelection([target], [kind] = []) {
    this.setArea(parseArea(target?.range ?? ""), target?.sheet);
    if (target?.name) this.drawing = { kind, handle: target.name };
  }

  /** @param {Spot[]} spots */
  mark(spots) {
    this.marks = spots;
    this.sought = undefined;
    this.schedule();
  }

  /** @param {Spot} spot */
  isShowing({ sheet, area }) {
    return sheet === this.name && (!area || this.panes.some((pane) => overlaps(pane.area, area)));
  }

  /** @param {Spot} spot */
  async reveal(spot) {
    if (spot.sheet && spot.sheet !== this.sheet?.name) await this.open(spot.sheet);
    this.sought = spot;
    if (spot.area) this.scrollTo(spot.area, true);
  }
}
