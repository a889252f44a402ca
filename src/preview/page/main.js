// Starts the page, in a browser's tab or in a chat, and minds the buttons and keys that belong to no view.
import { joinChat, textOfResult } from "./chat.js";
import { byId, clamp, make } from "./dom.js";
import { Folder } from "./folder.js";
import { Refusal } from "./link.js";
import { Panel } from "./panel.js";
import { Pointing } from "./selection.js";
import { parseArea, spotOf } from "./spots.js";
import { Watching, showProblem, showState } from "./watching.js";

const ZOOMS = [0.25, 0.5, 0.67, 0.8, 1, 1.25, 1.5, 2, 3];

/** @type {import("./watching.js").Desk} */
const desk = { panel: new Panel(), pointing: new Pointing(), zoom: 1, follows: false };

/** @param {string} path */
function watchFile(path) {
  desk.panel.watching?.stop();
  return new Watching(desk, path);
}

/** @param {number} step 0 goes back to the usual size. */
function zoomBy(step) {
  desk.zoom = step ? ZOOMS[clamp(ZOOMS.indexOf(desk.zoom) + step, 0, ZOOMS.length - 1)] : 1;
  byId("zoom-fit").textContent = `${Math.round(desk.zoom * 100)}%`;
  desk.panel.watching?.view?.setZoom(desk.zoom);
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  const step = { "+": 1, "=": 1, "-": -1, 0: 0 }[event.key];
  const isCommand = event.ctrlKey || event.metaKey;
  if (event.target instanceof HTMLInputElement || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") void desk.pointing.clear();
  else if (event.key === "c" && isCommand && getSelection()?.isCollapsed) void desk.pointing.copy();
  else if (step !== undefined && !isCommand) zoomBy(step);
}

/** @param {boolean} isShown */
function showGallery(isShown) {
  byId("gallery").hidden = !isShown;
  byId("view").inert = isShown;
  byId("drawn").ariaPressed = String(isShown);
}

/** Where office_render was asked to look. @param {import("./types.js").Edition} edition @param {any} input */
function spotOfCall(edition, { pages, sheet, range = "" }) {
  if (edition.kind !== "workbook") return { page: parseInt(String(pages ?? 1), 10) };
  const name = edition.sheets?.find((each) => each.name.toLowerCase() === sheet?.toLowerCase())?.name ?? edition.sheets?.[0]?.name;
  return spotOf(edition, range) ?? (sheet || range ? { sheet: name, area: parseArea(range) } : {});
}

/** The file itself is shown where it can be. Else, and for what only the call drew, its own pictures are.
 * @param {any} input @param {any} result @param {boolean} canAsk */
async function showResult(input, result, canAsk) {
  const pictures = (result.content ?? []).filter((/** @type {any} */ block) => block.type === "image" && /^image\/(png|jpeg)$/.test(block.mimeType));
  byId("name").textContent = String(input.path ?? "quire");
  if (result.isError) return showProblem(new Refusal({ code: "failed", message: textOfResult(result) }));
  byId("gallery").replaceChildren(...pictures.map((/** @type {any} */ { mimeType, data }, /** @type {number} */ index) =>
    Object.assign(make("img"), { src: `data:${mimeType};base64,${data}`, alt: `Picture ${index + 1}` })));
  showGallery(pictures.length > 0);
  const watching = canAsk && !input.password ? watchFile(String(input.path)) : undefined;
  await watching?.opened;
  if (!watching?.edition) {
    watching?.stop();
    document.body.classList.add("is-still");
    showProblem(pictures.length ? undefined : watching?.problem);
    return showState("As drawn", false);
  }
  byId("drawn").hidden = !pictures.length;
  showGallery(pictures.length > 0 && Boolean(input.contact_sheet || input.shape_ids || input.markup === false));
  return watching.view?.reveal(spotOfCall(watching.edition, input));
}

byId("zoom-out").addEventListener("click", () => zoomBy(-1));
byId("zoom-fit").addEventListener("click", () => zoomBy(0));
byId("zoom-in").addEventListener("click", () => zoomBy(1));
byId("follow").addEventListener("click", () => (byId("follow").ariaPressed = String((desk.follows = !desk.follows))));
byId("drawn").addEventListener("click", () => showGallery(Boolean(byId("gallery").hidden)));
addEventListener("keydown", pressKey);

// quire watch lets no other page frame this one, so a frame is a chat's.
if (parent === window) {
  void new Folder(watchFile, () => desk.follows && !desk.pointing.address).watch();
} else {
  const onEnd = async () => {
    desk.panel.watching?.stop();
    await desk.pointing.clear();
  };
  void joinChat({ onResult: showResult, onEnd });
}
