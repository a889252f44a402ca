// The panel at the side: the latest changes, the history, and what office_check finds.
import { compare } from "./compare.js";
import { button, byId, counted, make } from "./dom.js";
import { ask, refusalOf } from "./link.js";
import { spotOf, spotsOfChange } from "./spots.js";
/** @import {Change, Finding, Spot, Version} from "./types.js" */
/** @import {Watching} from "./watching.js" */

const TITLES = { changes: "Latest changes", history: "History", findings: "Findings" };
const MOST_LISTED = 200;
/** @type {Record<string, string>} */
const DEEDS = {
  office_edit: "Edited", office_generate: "Written anew", office_recalc: "Recalculated", office_convert: "Converted",
  work_history: "Restored", work_exec: "Changed by a program", work_files: "Replaced or deleted",
};

/** @param {string} text */
export function sentence(text) {
  return text.charAt(0).toUpperCase() + text.slice(1) + (/[.?!]$/.test(text) ? "" : ".");
}

/** @param {string} time */
function whenOf(time) {
  const date = new Date(time);
  return date.toDateString() === new Date().toDateString() ? date.toLocaleTimeString() : date.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
}

/** @param {string} text */
function remark(text) {
  return make("p", "empty", text);
}

/** A paragraph's id says little to a person, so its page goes with it. @param {string} where @param {Spot | undefined} spot */
function addressOf(where, spot) {
  return make("code", "", where.startsWith("[") && spot?.page ? `page ${spot.page} ${where}` : where);
}

export class Panel {
  constructor() {
    /** @type {keyof typeof TITLES | undefined} */
    this.subject = undefined;
    /** @type {Watching | undefined} */
    this.watching = undefined;
    this.turn = 0;
    for (const subject of /** @type {(keyof typeof TITLES)[]} */ (Object.keys(TITLES))) {
      byId(`open-${subject}`).addEventListener("click", () => this.open(subject === this.subject ? undefined : subject));
    }
    byId("panel-close").addEventListener("click", () => this.close());
    byId("panel").addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      this.close();
    });
  }

  close() {
    byId(`open-${this.subject}`).focus();
    this.open(undefined);
  }

  /** @param {keyof typeof TITLES | undefined} subject */
  open(subject) {
    this.subject = subject;
    for (const each of Object.keys(TITLES)) byId(`open-${each}`).ariaExpanded = String(each === subject);
    byId("panel").hidden = !subject;
    byId("panel-title").textContent = subject ? TITLES[subject] : "";
    byId("panel-body").replaceChildren();
    if (subject) byId("panel-close").focus();
    void this.refresh();
  }

  async refresh() {
    const { watching, subject } = this;
    const turn = ++this.turn;
    const findings = watching?.findings ?? [];
    const grave = findings.filter(({ severity }) => severity !== "note");
    for (const [id, count] of /** @type {const} */ ([["changes", watching?.latest?.total], ["findings", grave.length]])) {
      /** @type {HTMLElement} */ (byId(`open-${id}`).lastElementChild).textContent = count ? String(Math.min(count, 999)) : "";
    }
    byId("open-findings").classList.toggle("has-errors", grave.some(({ severity }) => severity === "error"));
    if (!watching || !subject) return;
    const content = await this[subject](watching);
    if (turn !== this.turn) return;
    const body = byId("panel-body");
    const focused = [...body.querySelectorAll("button")].findIndex((each) => each === document.activeElement);
    body.replaceChildren(...content);
    body.querySelectorAll("button")[focused]?.focus();
  }

  /** A button if it has a place to lead to. @param {Spot | undefined} spot @param {string} className @param {(Node | string)[]} children */
  entry(spot, className, ...children) {
    const go = () => {
      // In a narrow window the panel covers the file.
      if (getComputedStyle(byId("panel")).position === "absolute") this.close();
      if (spot) void this.watching?.view?.reveal(spot);
    };
    return spot ? button(`entry ${className}`, go, ...children) : make("div", `entry ${className}`, ...children);
  }

  /** @param {Watching} watching */
  changes({ latest, edition, path }) {
    if (!latest || !edition) return [remark("Nothing has changed since you opened this file. What changes next is marked, and listed here.")];
    const row = (/** @type {Change} */ change) => this.entry(spotsOfChange(edition, change)[0], "",
      make("span", "about", addressOf(change.where, spotsOfChange(edition, change)[0]), change.kind.replaceAll("_", " ") + (change.also ? `, and ${change.also.length} more` : "")),
      change.before ? make("del", "", change.before) : "", change.after ? make("ins", "", change.after) : "");
    return [
      button("wide", () => void compare("The latest change", path, [latest.before, edition.sha256]), "See before and after"),
      ...latest.changes.slice(0, MOST_LISTED).map(row),
      latest.total > MOST_LISTED ? remark(`And ${counted(latest.total - MOST_LISTED, "more change")}.`) : "",
      latest.total ? "" : remark(latest.problem ?? "The file was saved with the same content."),
    ];
  }

  /** @param {Watching} watching */
  async history({ path, edition, problem }) {
    try {
      /** @type {{versions: Version[], can_restore: boolean}} */
      const { versions, can_restore } = await ask("history", { path });
      const states = [problem ? undefined : edition?.sha256, ...versions.map(({ sha256 }) => sha256)];
      if (!versions.length) return [remark("There are no earlier versions. quire keeps one each time that it changes the file.")];
      return versions.map(({ version, sha256, time, tool }, index) => {
        const deed = DEEDS[tool] ?? "Changed";
        const open = () => void compare(`${deed}, ${whenOf(time)}`, path, [sha256, states[index]], can_restore ? version : undefined);
        return button("entry version", open, make("span", "about", make("strong", "", deed), whenOf(time)), make("span", "hint", `${tool} replaced version ${version}`));
      });
    } catch (error) {
      return [remark(sentence(refusalOf(error).message))];
    }
  }

  /** @param {Watching} watching */
  findings({ findings, unlisted, unchecked, edition }) {
    if (!findings || !edition) return [remark(unchecked ?? "Checking…")];
    const row = (/** @type {Finding} */ { severity, where, message, hint }) => this.entry(spotOf(edition, where), severity,
      make("span", "about", addressOf(where, spotOf(edition, where)), make("span", "severity", severity)), make("span", "", sentence(message)), make("span", "hint", hint));
    if (!findings.length) return [remark("office_check finds nothing wrong.")];
    return [...findings.map(row), unlisted ? remark(`And ${unlisted.toLocaleString("en")} more of these kinds.`) : ""];
  }
}
