// Two versions side by side, with a button that brings the earlier one back.
import { byId, counted, make, toast } from "./dom.js";
import { ask, askAbout, link, refusalOf } from "./link.js";
import { spotsOfChange } from "./spots.js";
import { makeView, openEdition } from "./views.js";
/** @import {Change, Edition, Spot, View} from "./types.js" */

const dialog = /** @type {HTMLDialogElement} */ (byId("compare"));
/** @type {{view: View, spots: Spot[]}[]} */
let sides = [];
let comparison = 0;
let changeShown = -1;

function closeSides() {
  comparison++;
  for (const { view } of sides) view.close();
  sides = [];
}

/** Each side goes to its own place for the change, since what came or went has moved the rest. */
async function showNextChange() {
  const most = Math.max(...sides.map(({ spots }) => spots.length));
  changeShown = (changeShown + 1) % (most || 1);
  const [fallback] = sides.flatMap(({ spots }) => spots[changeShown] ?? []);
  if (!fallback) return;
  await Promise.all(sides.map(({ view, spots }) => view.reveal(spots[changeShown] ?? spots.at(-1) ?? { page: fallback.page, sheet: fallback.sheet })));
}

/** The side that the person is on leads the other. @param {HTMLElement} leader @param {HTMLElement} follower */
function scrollAlong(leader, follower) {
  let [left, top] = [0, 0];
  let isLeading = false;
  for (const name of ["wheel", "pointerdown", "keydown"]) {
    dialog.addEventListener(name, ({ target }) => (isLeading = leader.contains(/** @type {Node} */ (target))), { capture: true, passive: true });
  }
  leader.addEventListener("scroll", () => {
    if (isLeading) follower.scrollBy(leader.scrollLeft - left, leader.scrollTop - top);
    [left, top] = [leader.scrollLeft, leader.scrollTop];
  });
}

/** @param {string} path @param {number} version */
async function restoreVersion(path, version) {
  try {
    await link.restore(path, version);
    const { is_open_in_office } = await ask("stamp", { path }).catch(() => ({}));
    dialog.close();
    toast(`Version ${version} is back. ${is_open_in_office ? "Close the file in Office without saving, or that will replace it again." : "What it replaced is in the history."}`);
  } catch (error) {
    byId("compare-note").textContent = `It was not restored: ${refusalOf(error).message}. ${refusalOf(error).hint}`;
  }
}

/** @param {HTMLElement} holder @param {string} path @param {string | undefined} sha256 @returns {Promise<Edition | undefined>} */
async function openSide(holder, path, sha256) {
  holder.replaceChildren(make("p", "empty", sha256 ? "Opening…" : "The file is gone, or cannot be read."));
  try {
    return sha256 ? await openEdition(path, sha256) : undefined;
  } catch (error) {
    holder.replaceChildren(make("p", "empty", `This version cannot be shown: ${refusalOf(error).message}.`));
    return undefined;
  }
}

/**
 * @param {string} title @param {string} path
 * @param {(string | undefined)[]} versions The SHA-256 of the earlier and of the later.
 * @param {number} [restorable] The earlier one's number in the history.
 */
export async function compare(title, path, versions, restorable) {
  closeSides();
  const own = comparison;
  const holders = [byId("before"), byId("after")];
  byId("compare-title").textContent = title;
  byId("compare-count").textContent = byId("compare-note").textContent = "";
  byId("compare-next").hidden = true;
  byId("restore").hidden = restorable === undefined;
  byId("restore").onclick = () => void restoreVersion(path, restorable ?? 0);
  dialog.showModal();
  const editions = await Promise.all(holders.map((holder, side) => openSide(holder, path, versions[side])));
  if (own !== comparison) return;
  try {
    sides = editions.flatMap((edition, side) => (edition ? { view: makeView(holders[side], edition), spots: [] } : []));
    await Promise.all(editions.filter((edition) => edition !== undefined).map((edition, side) => sides[side].view.show(edition)));
    const [before, after] = editions;
    if (!before || !after) return;
    /** @type {{changes: Change[], total: number}[]} */
    const found = await Promise.all([askAbout(before, "changes", { before: after.sha256 }), askAbout(after, "changes", { before: before.sha256 })]);
    if (own !== comparison) return;
    for (const [side, edition] of [before, after].entries()) {
      sides[side].spots = found[side].changes.flatMap((change) => spotsOfChange(edition, change));
      sides[side].view.mark(sides[side].spots);
      scrollAlong(sides[side].view.scroller, sides[1 - side].view.scroller);
    }
    byId("compare-count").textContent = counted(found[1].total, "change");
    byId("compare-next").hidden = sides.every(({ spots }) => spots.length < 2);
    changeShown = -1;
    await showNextChange();
  } catch (error) {
    if (own === comparison) byId("compare-note").textContent = `They could not be compared: ${refusalOf(error).message}.`;
  }
}

dialog.addEventListener("close", () => dialog.open || closeSides());
byId("compare-close").addEventListener("click", () => dialog.close());
byId("compare-next").addEventListener("click", showNextChange);
