// Selecting cells by pointer and by key.
import { clamp } from "./dom.js";
import { LAST_COLUMN, LAST_ROW } from "./spots.js";
/** @import {Area} from "./types.js" */
/** @import {GridView} from "./grid.js" */

const DRAG_TICK_MS = 50;

export class Cursor {
  /** @param {GridView} view */
  constructor(view) {
    this.view = view;
    /** The selection reaches from the first to the second. A row or column of 0 stands for all of them. */
    this.anchor = this.focus = [1, 1];
    view.screen.addEventListener("pointerdown", (event) => this.press(event));
    view.scroller.addEventListener("keydown", (event) => this.key(event));
  }

  /** @param {Area} area */
  adopt([top, left, bottom, right]) {
    this.anchor = [top, left];
    this.focus = [bottom, right];
  }

  /** @param {number[]} to @param {boolean} extends_ */
  move(to, extends_) {
    const { sheet } = this.view;
    this.focus = to;
    if (!extends_) this.anchor = to;
    const span = (/** @type {number} */ axis, /** @type {number} */ last) =>
      this.anchor[axis] ? [this.anchor[axis], Math.max(to[axis], 1)].sort((a, b) => a - b) : [1, last];
    const [[top, bottom], [left, right]] = [span(0, LAST_ROW), span(1, LAST_COLUMN)];
    /** @type {Area} */
    const area = [top, left, bottom, right];
    this.view.setArea(sheet && this.anchor[0] && this.anchor[1] ? sheet.widened(area) : area);
  }

  /** @param {PointerEvent} down */
  press(down) {
    const { view } = this;
    if (down.button || !view.sheet) return;
    const isTouch = down.pointerType === "touch";
    const drawing = view.drawingAt(down);
    const gesture = new AbortController();
    const options = { signal: gesture.signal };
    let pointer = down;
    const follow = () => drawing < 0 && this.move(view.cellAt(pointer, false), true);
    // Held past an edge, it scrolls.
    const ticking = setInterval(() => {
      const edge = view.screen.getBoundingClientRect();
      const [x, y] = [pointer.clientX - clamp(pointer.clientX, edge.left, edge.right), pointer.clientY - clamp(pointer.clientY, edge.top, edge.bottom)];
      if (isTouch || (!x && !y)) return;
      view.scroller.scrollBy(x, y);
      follow();
    }, DRAG_TICK_MS);
    const end = () => {
      gesture.abort();
      clearInterval(ticking);
    };
    if (!isTouch && drawing < 0) this.move(view.cellAt(down, true), down.shiftKey && Boolean(view.areaHere()));
    addEventListener("pointermove", (move) => {
      pointer = move;
      if (!isTouch) follow();
    }, options);
    addEventListener("pointerup", (up) => {
      end();
      if (drawing >= 0) return view.chooseDrawing(drawing);
      if (isTouch) this.move(view.cellAt(up, true), false);
      view.report();
    }, options);
    addEventListener("pointercancel", end, options);
  }

  /** @param {KeyboardEvent} event @returns {number[] | undefined} */
  destination({ key, ctrlKey, metaKey, shiftKey }) {
    const { sheet, scroller } = this.view;
    if (!sheet) return undefined;
    const [row, column] = (shiftKey ? this.focus : this.anchor).map((index) => index || 1);
    const [lastRow, lastColumn] = sheet.layout.used.slice(2).map((index) => index || 1);
    const [top, left, bottom, right] = sheet.widened([row, column, row, column]);
    const jumps = ctrlKey || metaKey;
    const rowBy = (/** @type {number} */ pixels) => sheet.rows.at(sheet.rows.start(row) + pixels);
    if (!this.view.areaHere() && key.startsWith("Arrow")) return this.view.firstShown();
    return {
      ArrowUp: [jumps ? 1 : sheet.rows.beside(top, -1), column],
      ArrowDown: [jumps ? lastRow : sheet.rows.beside(bottom, 1), column],
      ArrowLeft: [row, jumps ? 1 : sheet.columns.beside(left, -1)],
      ArrowRight: [row, jumps ? lastColumn : sheet.columns.beside(right, 1)],
      PageUp: [rowBy(-scroller.clientHeight * 0.9), column],
      PageDown: [rowBy(scroller.clientHeight * 0.9), column],
      Home: [jumps ? 1 : row, 1],
      End: [jumps ? lastRow : row, lastColumn],
    }[key];
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const step = { "[": -1, "]": 1 }[event.key];
    if (step && !event.metaKey) return this.view.walkDrawings(step);
    const to = event.altKey ? undefined : this.destination(event);
    if (!to) return;
    event.preventDefault();
    this.move(to, event.shiftKey && Boolean(this.view.areaHere()));
    this.view.scrollTo(to, false);
    this.view.report();
  }
}
