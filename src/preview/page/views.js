// The view for each kind of file.
import { GridView } from "./grid.js";
import { ask } from "./link.js";
import { PagesView } from "./pages.js";
import { inTurn } from "./pictures.js";
/** @import {Chooser, Edition, View} from "./types.js" */

/** Without a chooser, nothing in it is selected for an agent. @param {HTMLElement} holder @param {Edition} edition @param {Chooser} [chooser] @returns {View} */
export function makeView(holder, edition, chooser) {
  return edition.kind === "workbook" ? new GridView(holder, edition, chooser) : new PagesView(holder, edition, chooser);
}

/** Opening a document lays it out, so that waits for the job in hand. @param {string} path @param {string} [sha256] @returns {Promise<Edition>} */
export function openEdition(path, sha256) {
  const open = () => ask("open", { path, sha256 });
  return /\.(xl[st][xm]|pptx|csv|tsv)$/i.test(path) ? open() : inTurn(-1, open);
}
