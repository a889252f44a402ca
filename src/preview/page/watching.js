// Watching one file: opening each new version, marking what changed, and saying so when the file cannot be shown.
import { byId, counted, make, pause, toast } from "./dom.js";
import { ask, askAbout, link, refusalOf } from "./link.js";
import { sentence } from "./panel.js";
import { forgetFailedPictures, inTurn } from "./pictures.js";
import { spotsOfChange } from "./spots.js";
import { makeView, openEdition } from "./views.js";
/** @import {Change, Edition, Finding, View} from "./types.js" */
/** @import {Refusal} from "./link.js" */

/** A file that is being saved is gone or incomplete for a moment, which is not worth a message. */
const PATIENCE_MS = 400;
const RETRY_MS = 5000;
const CHECK_AFTER_MS = 1200;

/** @type {Record<string, [state: string, heading: string, remedy?: string]>} */
const PROBLEMS = {
  not_found: ["Missing", "This file is not there", "It shows here as soon as it is. If quire deleted it, History can bring it back."],
  corrupt: ["Damaged", "This file is damaged, or still being written", "It shows here as soon as it is sound."],
  unsupported_format: ["Unreadable", "This file is of no kind that quire reads, or is still being written", "It shows here as soon as it can be read."],
  encrypted: ["Locked", "This file is locked with a password", "It shows here once the password is taken off."],
  io: ["Unreadable", "This file cannot be read", "It shows here as soon as it can be."],
  offline: ["Stopped", "The preview has lost its connection"],
};

/** @param {string} state @param {boolean} isWell */
export function showState(state, isWell) {
  if (byId("state").textContent !== state) byId("state").textContent = state;
  byId("state").className = isWell ? "is-well" : "";
}

/** @param {Refusal | undefined} problem */
export function showProblem(problem) {
  byId("problem").hidden = !problem;
  byId("view").classList.toggle("is-old", Boolean(problem));
  if (!problem) return;
  const [state, heading, remedy = problem.hint] = PROBLEMS[problem.code] ?? ["Not shown", "This file cannot be shown"];
  showState(state, false);
  byId("problem").replaceChildren(make("strong", "", heading), make("span", "", remedy), make("span", "hint", problem.message));
}

/** @typedef {{panel: import("./panel.js").Panel, pointing: import("./selection.js").Pointing, zoom: number, follows: boolean}} Desk What outlasts a file. */

export class Watching {
  /** @param {Desk} desk @param {string} path */
  constructor(desk, path) {
    this.desk = desk;
    this.path = path;
    /** The latest that could be opened. @type {Edition | undefined} */
    this.edition = undefined;
    /** @type {View | undefined} */
    this.view = undefined;
    /** @type {Refusal | undefined} */
    this.problem = undefined;
    /** @type {{before: string, changes: Change[], total: number, problem?: string} | undefined} */
    this.latest = undefined;
    /** @type {Finding[] | undefined} */
    this.findings = undefined;
    /** How many more there are than were listed. */
    this.unlisted = 0;
    /** Why there are no findings. @type {string | undefined} */
    this.unchecked = undefined;
    this.stamp = "";
    this.triedAt = 0;
    this.isOver = false;
    desk.panel.watching = this;
    void desk.pointing.clear();
    void desk.panel.refresh();
    byId("name").textContent = byId("name").title = path;
    document.title = `${path.split("/").pop()} · quire`;
    byId("view").replaceChildren(make("p", "empty", "Opening…"));
    showProblem(undefined);
    showState("Opening", false);
    /** Settles once the file has been shown, or found wanting. */
    this.opened = this.look(0);
    void this.opened.then(() => this.keepLooking());
  }

  stop() {
    this.isOver = true;
    this.view?.close();
  }

  async keepLooking() {
    while (!this.isOver) {
      await pause(this.problem?.code === "offline" ? 1000 : link.pollMs);
      if (link.isSeen()) await this.look(PATIENCE_MS);
    }
  }

  /** @param {number} patience */
  async look(patience) {
    try {
      const { stamp, is_open_in_office } = await ask("stamp", { path: this.path });
      // The engine may only have been short of time or memory.
      const mayPass = this.problem && /^(offline|engine_failed|io)$/.test(this.problem.code) && Date.now() - this.triedAt > RETRY_MS;
      if (stamp !== this.stamp || mayPass) {
        [this.stamp, this.triedAt] = [stamp, Date.now()];
        await this.take(await openEdition(this.path));
      }
      if (!this.problem && !this.isOver) showState(is_open_in_office ? "Open in Office: as last saved" : "Live", true);
    } catch (error) {
      await pause(patience);
      const now = await ask("stamp", { path: this.path }).catch(() => undefined);
      if (!this.isOver && (!now || now.stamp === this.stamp)) this.fail(refusalOf(error));
    }
  }

  /** @param {Refusal} problem */
  fail(problem) {
    if (problem.code === "offline") this.stamp = "";
    if (problem.message === this.problem?.message) return;
    this.problem = problem;
    // What a file held before it was locked is no longer for showing.
    if (problem.code === "encrypted" || !this.view) {
      this.view?.close();
      this.view = this.edition = this.latest = this.findings = undefined;
      this.unchecked = "The file cannot be checked until it can be read.";
      void this.desk.pointing.clear();
      byId("view").replaceChildren();
    }
    showProblem(problem);
    void this.desk.panel.refresh();
  }

  /** @param {Edition} edition */
  async take(edition) {
    const { desk, edition: old } = this;
    if (this.isOver) return;
    forgetFailedPictures();
    if (!this.view || edition.kind !== old?.kind) {
      this.view?.close();
      this.view = makeView(byId("view"), edition, (choice) => void desk.pointing.choose(this.edition ?? edition, choice));
      this.view.setZoom(desk.zoom);
    }
    const isNew = edition.sha256 !== old?.sha256;
    if (isNew) this.view.mark([]);
    if (isNew || this.problem) await this.view.show(edition);
    if (this.isOver) return;
    if (isNew) {
      this.edition = edition;
      this.findings = this.unchecked = this.latest = undefined;
      void desk.pointing.carryOver(edition, this.view);
      if (old) void this.markChanges(old, edition);
      void this.check(edition, old ? CHECK_AFTER_MS : 0);
    }
    showProblem((this.problem = undefined));
    void desk.panel.refresh();
  }

  /** @param {Edition} old @param {Edition} edition */
  async markChanges(old, edition) {
    const found = await askAbout(edition, "changes", { before: old.sha256 })
      .catch((error) => ({ changes: [], total: 0, problem: `The file changed, but the two could not be compared: ${refusalOf(error).message}.` }));
    const { view } = this;
    if (this.edition !== edition || this.isOver || !view) return;
    this.latest = { before: old.sha256, ...found };
    const spots = found.changes.flatMap((/** @type {Change} */ change) => spotsOfChange(edition, change));
    view.mark(spots);
    void this.desk.panel.refresh();
    if (spots.some((/** @type {import("./types.js").Spot} */ spot) => view.isShowing(spot)) && !this.desk.follows) return;
    if (spots.length && this.desk.follows) void view.reveal(spots[0]);
    else if (spots.length) toast(`${counted(found.total, "change")} elsewhere`, ["Show", () => void view.reveal(spots[0])]);
    else if (found.total) toast(counted(found.total, "change"), ["List", () => this.desk.panel.open("changes")]);
  }

  /** It waits until the file has rested and what is on screen has been drawn. @param {Edition} edition @param {number} delay */
  async check(edition, delay) {
    await pause(delay + 200);
    await inTurn(9, async () => {});
    if (this.edition !== edition || this.isOver) return;
    /** @type {{findings?: Finding[], findings_total?: Record<string, number>, problem?: string}} */
    const { findings = [], findings_total = {}, problem } = await ask("findings", { path: this.path }).catch((error) => ({ problem: sentence(`it was not checked: ${refusalOf(error).message}`) }));
    if (this.edition !== edition || this.isOver) return;
    this.findings = problem ? undefined : findings;
    this.unlisted = Object.values(findings_total).reduce((sum, count) => sum + count, 0) - findings.filter(({ code }) => code in findings_total).length;
    this.unchecked = problem;
    void this.desk.panel.refresh();
  }
}
