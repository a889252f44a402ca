// One sheet of one edition: its measures, and its cells, which are fetched in tiles as they come on screen.
import { Axis } from "./axis.js";
import { askAbout } from "./link.js";
import { LAST_COLUMN, LAST_ROW, areaName, overlaps } from "./spots.js";
/** @import {Area, Box, Cell, Edition, Layout} from "./types.js" */

const TILE_ROWS = 64;
const TILE_COLUMNS = 32;
const MOST_TILES = 300;

/** @param {number} row @param {number} column */
function tileKey(row, column) {
  return Math.floor((row - 1) / TILE_ROWS) * LAST_COLUMN + Math.floor((column - 1) / TILE_COLUMNS);
}

export class Sheet {
  /** @param {Edition} edition @param {string} name @param {Layout} layout @param {number} zoom */
  constructor(edition, name, layout, zoom) {
    this.edition = edition;
    this.name = name;
    this.layout = layout;
    /** @type {Map<number, Map<number, Cell>>} */
    this.tiles = new Map();
    this.scale = 0;
    this.rows = this.columns = new Axis(1, 1, [], 1);
    this.setZoom(zoom);
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    this.scale = (zoom * 4) / 3;
    this.rows = new Axis(LAST_ROW, this.layout.row_height, this.layout.rows, this.scale);
    this.columns = new Axis(LAST_COLUMN, this.layout.column_width, this.layout.columns, this.scale);
  }

  /** @param {number} row @param {number} column */
  cell(row, column) {
    return this.tiles.get(tileKey(row, column))?.get(row * LAST_COLUMN + column);
  }

  /** @param {number} row @param {number} column */
  has(row, column) {
    return this.tiles.has(tileKey(row, column));
  }

  /** Fetches the tile that holds a cell. @param {number} row @param {number} column */
  async load(row, column) {
    const [top, left] = [row - ((row - 1) % TILE_ROWS), column - ((column - 1) % TILE_COLUMNS)];
    const range = areaName([top, left, top + TILE_ROWS - 1, left + TILE_COLUMNS - 1]);
    const { cells, looks } = await askAbout(this.edition, "cells", { sheet: this.name, range });
    const tile = new Map();
    for (const cell of cells) tile.set(cell.row * LAST_COLUMN + cell.column, { ...cell, look: looks[cell.style] });
    this.tiles.set(tileKey(row, column), tile);
    for (const old of this.tiles.keys()) if (this.tiles.size > MOST_TILES) this.tiles.delete(old);
  }

  /** @param {Area} area @returns {Box} */
  box([top, left, bottom, right]) {
    const [x, y] = [this.columns.start(left), this.rows.start(top)];
    return { x, y, width: this.columns.start(right + 1) - x, height: this.rows.start(bottom + 1) - y };
  }

  /** @param {Layout["drawings"][0]} drawing @returns {Box} */
  drawingBox({ from, to, size = [0, 0] }) {
    const corner = (/** @type {number[]} */ [row, column, down, across]) => [this.columns.start(column) + across * this.scale, this.rows.start(row) + down * this.scale];
    const [x, y] = corner(from);
    const [right, bottom] = to ? corner(to) : [x + size[0] * this.scale, y + size[1] * this.scale];
    return { x, y, width: right - x, height: bottom - y };
  }

  /** An area with the whole of each merge that it touches. @param {Area} area @returns {Area} */
  widened(area) {
    for (;;) {
      const [top, left, bottom, right] = area;
      const merge = this.layout.merges.find((each) => overlaps(each, area) && (each[0] < top || each[1] < left || each[2] > bottom || each[3] > right));
      if (!merge) return area;
      area = [Math.min(top, merge[0]), Math.min(left, merge[1]), Math.max(bottom, merge[2]), Math.max(right, merge[3])];
    }
  }
}
