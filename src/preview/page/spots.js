// From the addresses in changes and findings, such as "slide 3 [5]", "[k3x9a] row 2" or "Plan!B2", to places on screen.
/** @import {Area, Change, Edition, Spot} from "./types.js" */

export const LAST_ROW = 1048576;
export const LAST_COLUMN = 16384;

/** @param {number} column @returns {string} */
export function columnName(column) {
  return column ? columnName(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26)) : "";
}

/** @param {Area} area */
export function areaName([top, left, bottom, right]) {
  if (top === 1 && bottom === LAST_ROW) return `${columnName(left)}:${columnName(right)}`;
  if (left === 1 && right === LAST_COLUMN) return `${top}:${bottom}`;
  return columnName(left) + top + (top === bottom && left === right ? "" : `:${columnName(right)}${bottom}`);
}

/** Reads "B2", "A1:C3", "A:C" or "2:5". @param {string} text @returns {Area | undefined} */
export function parseArea(text) {
  const found = /^([A-Z]{0,3})(\d*)(?::([A-Z]{0,3})(\d*))?$/.exec(text.replaceAll("$", "").toUpperCase());
  if (!found) return undefined;
  const [, firstLetters, firstDigits, lastLetters = firstLetters, lastDigits = firstDigits] = found;
  if (!(firstLetters || firstDigits) || !firstLetters !== !lastLetters || !firstDigits !== !lastDigits) return undefined;
  const number = (/** @type {string} */ letters) => [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0);
  const rows = firstDigits ? [Number(firstDigits), Number(lastDigits)] : [1, LAST_ROW];
  const columns = firstLetters ? [number(firstLetters), number(lastLetters)] : [1, LAST_COLUMN];
  if (Math.min(...rows) < 1 || Math.max(...rows) > LAST_ROW || Math.max(...columns) > LAST_COLUMN) return undefined;
  return [Math.min(...rows), Math.min(...columns), Math.max(...rows), Math.max(...columns)];
}

/** @param {Area} a @param {Area} b */
export function overlaps(a, b) {
  return a[0] <= b[2] && b[0] <= a[2] && a[1] <= b[3] && b[1] <= a[3];
}

/** @param {Edition} edition @param {string} where @returns {Spot | undefined} */
function spotInWorkbook(edition, where) {
  const longestFirst = (edition.sheets ?? []).map(({ name }) => name).sort((a, b) => b.length - a.length);
  for (const sheet of longestFirst) {
    const prefix = [`'${sheet.replaceAll("'", "''")}'!`, `${sheet}!`].find((spelling) => where.startsWith(spelling));
    if (prefix) return { sheet, area: parseArea(where.slice(prefix.length).replace(/^(row|column)s? /, "").split(/[ ,]/)[0]) };
    if (where === sheet || where === `sheet ${sheet}` || where.startsWith(`${sheet} (`)) return { sheet };
  }
  return undefined;
}

/** @type {WeakMap<Edition, Map<string, Spot>>} */
const blockIndexes = new WeakMap();

/** By "[id]" of a paragraph or a table, and by "[id] row 2". @param {Edition} edition */
function blockIndex(edition) {
  let index = blockIndexes.get(edition);
  if (index) return index;
  blockIndexes.set(edition, (index = new Map()));
  for (const [id, page, , row] of edition.blocks ?? []) {
    for (const where of row ? [`[${id}]`, row, row.split(" ")[0]] : [`[${id}]`]) {
      if (!index.has(where)) index.set(where, { page, ids: [] });
      index.get(where)?.ids?.push(id);
    }
  }
  return index;
}

/** @param {Edition} edition @param {string} where @returns {Spot | undefined} */
export function spotOf(edition, where) {
  if (edition.kind === "workbook") return spotInWorkbook(edition, where);
  const [, page, shape] = /^(?:slide|page) (\d+)(?: \[(\d+)\])?/.exec(where) ?? [];
  if (page) return Number(page) <= (edition.pages?.length ?? 0) ? { page: Number(page), ids: shape ? [shape] : undefined } : undefined;
  return blockIndex(edition).get(/^\[\w+\]( row \d+)?/.exec(where)?.[0] ?? "");
}

/** Where a change shows in the edition that it led to. The address of what was deleted is from the one before.
 * @param {Edition} edition @param {Change} change @returns {Spot[]} */
export function spotsOfChange(edition, { kind, where, also = [] }) {
  const spots = [where, ...also].flatMap((each) => spotOf(edition, each) ?? []);
  if (kind !== "deleted") return spots;
  if (edition.kind === "deck") return spots.flatMap(({ page, ids }) => (ids ? { page, ids: / row /.test(where) ? ids : [] } : []));
  return edition.kind === "workbook" && !/!(row|column) /.test(where) ? spots : [];
}
