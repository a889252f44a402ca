// The files of a watched folder. Each one that changes gets a dot until it is looked at.
import { button, byId, make, pause, setCurrent, walkByArrows } from "./dom.js";
import { ask, link, refusalOf } from "./link.js";
import { showProblem, showState } from "./watching.js";

const FOLDER_POLL_MS = 800;
/** @type {[RegExp, string][]} */
const FAMILIES = [[/\.(xl\w+|ods|[ct]sv)$/i, "workbook"], [/\.(p[op]\w+|odp)$/i, "deck"], [/\.pdf$/i, "pdf"]];

export class Folder {
  /** @param {(path: string) => void} open @param {() => boolean} follows Whether to go to a file that changes. */
  constructor(open, follows) {
    this.openFile = open;
    this.follows = follows;
    this.current = "";
    /** @type {Map<string, string>} */
    this.stamps = new Map();
    /** @type {Set<string>} */
    this.unseen = new Set();
    walkByArrows(byId("files"));
    byId("files-toggle").addEventListener("click", () => this.setOpen(Boolean(byId("files").hidden)));
    byId("files").addEventListener("click", ({ detail }) => detail && getComputedStyle(byId("files")).position === "absolute" && this.setOpen(false));
  }

  /** @param {boolean} isOpen */
  setOpen(isOpen) {
    byId("files").hidden = !isOpen;
    byId("files-toggle").ariaExpanded = String(isOpen);
  }

  /** @param {string} path */
  open(path) {
    if (path === this.current) return;
    this.current = path;
    history.replaceState(null, "", `#${new URLSearchParams({ file: path })}`);
    this.openFile(path);
    this.list();
  }

  list() {
    const holder = byId("files");
    const hadFocus = holder.contains(document.activeElement);
    const paths = [...new Set([...this.stamps.keys(), this.current])].filter(Boolean).sort((a, b) => a.localeCompare(b, undefined, { numeric: true }));
    this.unseen.delete(this.current);
    byId("files-toggle").classList.toggle("is-changed", this.unseen.size > 0);
    holder.replaceChildren(...paths.map((path) => {
      const cut = path.lastIndexOf("/") + 1;
      const family = FAMILIES.find(([pattern]) => pattern.test(path))?.[1] ?? "document";
      const item = button(`${family}${this.unseen.has(path) ? " is-changed" : ""}`, () => this.open(path), make("span", "", path.slice(cut), cut ? make("small", "", path.slice(0, cut)) : ""));
      item.title = path;
      setCurrent(item, path === this.current);
      return item;
    }));
    if (hadFocus) holder.querySelectorAll("button")[paths.indexOf(this.current)]?.focus();
  }

  /** @param {{path: string, stamp: string}[]} files The latest to change is first. @param {boolean} isFirst */
  take(files, isFirst) {
    const changed = files.filter(({ path, stamp }) => this.stamps.get(path) !== stamp).map(({ path }) => path);
    if (!changed.length && files.length === this.stamps.size && !isFirst) return;
    this.stamps = new Map(files.map(({ path, stamp }) => [path, stamp]));
    this.unseen = new Set([...this.unseen, ...(isFirst ? [] : changed)].filter((path) => this.stamps.has(path)));
    const remembered = isFirst ? new URLSearchParams(location.hash.slice(1)).get("file") : null;
    if (changed.length && (!this.current || this.follows())) this.open(remembered && this.stamps.has(remembered) ? remembered : changed[0]);
    this.list();
    if (this.current) return;
    byId("view").replaceChildren(make("p", "empty", "There is no workbook, document or deck here yet. The first one shows as soon as it is made."));
    showState("Live", true);
  }

  async watch() {
    for (let isFirst = true; ; await pause(FOLDER_POLL_MS)) {
      if (!link.isSeen() && !isFirst) continue;
      try {
        const { files, is_folder } = await ask("files");
        if (!is_folder) return this.openFile(files[0].path);
        byId("files-toggle").hidden = false;
        if (isFirst) this.setOpen(innerWidth > 1100);
        this.take(files, isFirst);
        isFirst = false;
      } catch (error) {
        if (!this.current) showProblem(refusalOf(error));
      }
    }
  }
}
