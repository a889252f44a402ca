// A deck's slides or a document's pages in one column, with thumbnails. Only what is on screen is drawn.
import { bringIntoView, button, make, put, setCurrent, walkByArrows } from "./dom.js";
import { askAbout, refusalOf } from "./link.js";
import { Picker } from "./picking.js";
import { draw, jobSources, needsDrawing, pictureOf, sideFor, work } from "./pictures.js";
/** @import {Chooser, Edition, Place, Spot, Target} from "./types.js" */
/** @import {Pick} from "./picking.js" */

const THUMBNAIL_SIDE = 320;
const MARGIN = 24;
const WIDEST_PAGE = 900;

/** One page, and its thumbnail. */
export class Slot {
  /** @param {number} number @param {() => void} go */
  constructor(number, go) {
    this.number = number;
    this.page = { width: 1, height: 1, key: "" };
    this.image = make("img");
    this.overlay = make("div", "places");
    this.element = make("section", "page", this.image, this.overlay);
    this.small = make("img");
    this.frame = make("span", "frame", this.small);
    this.thumbnail = button("thumbnail", go, make("span", "number", String(number)), this.frame);
    this.image.alt = this.small.alt = "";
    this.image.draggable = false;
    this.element.dataset.page = this.thumbnail.dataset.page = String(number);
    /** @type {Pick[]} */
    this.picks = [];
    /** The key of the page that its places are for. */
    this.placed = "";
    /** The key of the page that its picture shows. */
    this.shown = "";
  }
}

export class PagesView {
  /** @param {HTMLElement} holder @param {Edition} edition @param {Chooser} [chooser] */
  constructor(holder, edition, chooser) {
    this.edition = edition;
    this.chooser = chooser;
    this.isDeck = edition.kind === "deck";
    this.noun = this.isDeck ? "Slide" : "Page";
    /** @type {Slot[]} */
    this.slots = [];
    this.zoom = 1;
    this.current = 1;
    this.scale = 1;
    /** @type {Map<string, Target>} */
    this.selected = new Map();
    /** @type {Set<string>} */
    this.marked = new Set();
    /** @type {Spot | undefined} */
    this.sought = undefined;
    this.column = make("div", "column");
    this.scroller = make("div", "stage", this.column);
    this.scroller.tabIndex = 0;
    this.scroller.role = "group";
    this.scroller.ariaLabel = `${this.noun}s. Left and right turn them, and up and down select.`;
    this.rail = make("nav", "rail");
    this.rail.ariaLabel = "Thumbnails";
    walkByArrows(this.rail);
    holder.replaceChildren(make("div", `pages ${edition.kind}`, chooser ? this.rail : "", this.scroller));
    /** What is on screen or near it. @type {Set<Element>} */
    this.near = new Set();
    this.observers = [this.scroller, this.rail].map((root) => new IntersectionObserver((entries) => this.notice(entries), { root, rootMargin: "40% 0px" }));
    this.resizing = new ResizeObserver(() => this.fit());
    this.resizing.observe(this.scroller);
    this.scroller.addEventListener("scroll", () => this.findCurrent());
    if (chooser) new Picker(this);
    this.source = () => this.jobs();
    jobSources.add(this.source);
  }

  close() {
    jobSources.delete(this.source);
    for (const observer of [...this.observers, this.resizing]) observer.disconnect();
  }

  /** @param {Edition} edition */
  async show(edition) {
    const pages = edition.pages ?? [];
    const anchor = this.slots[this.current - 1];
    const stays = pages[this.current - 1]?.key === anchor?.page.key;
    const movedTo = stays ? 0 : pages.findIndex(({ key }) => key === anchor?.page.key) + 1;
    this.edition = edition;
    for (const slot of this.slots.splice(pages.length)) {
      this.observers[0].unobserve(slot.element);
      this.observers[1].unobserve(slot.thumbnail);
      this.near.delete(slot.element);
      this.near.delete(slot.thumbnail);
      slot.element.remove();
      slot.thumbnail.remove();
    }
    while (this.slots.length < pages.length) this.addSlot(this.slots.length + 1);
    for (const [index, page] of pages.entries()) {
      const slot = this.slots[index];
      if (slot.page.key !== page.key) this.setPlaces(slot, "", []);
      slot.page = page;
      slot.element.ariaLabel = slot.thumbnail.ariaLabel = slot.thumbnail.title =
        `${this.noun} ${slot.number}${page.title ? `: ${page.title}` : ""}${page.hidden ? " (hidden)" : ""}`;
      slot.thumbnail.classList.toggle("is-hidden", Boolean(page.hidden));
      slot.frame.style.aspectRatio = slot.element.style.aspectRatio = `${page.width} / ${page.height}`;
      slot.element.style.width = `calc(var(--scale) * ${page.width}px)`;
    }
    this.column.dataset.empty = `This ${edition.kind} has no ${this.noun.toLowerCase()}s yet.`;
    this.fit();
    // The slide that was being looked at stays in its place when others come or go before it.
    if (movedTo) {
      this.scroller.scrollTop += this.slots[movedTo - 1].element.offsetTop - this.slots[Math.min(anchor.number, pages.length) - 1].element.offsetTop;
    }
    this.setCurrentPage(Math.max(Math.min(movedTo || this.current, pages.length), 1));
    this.refresh();
  }

  /** @param {number} number */
  addSlot(number) {
    const slot = new Slot(number, () => this.goTo(number));
    setCurrent(slot.thumbnail, false);
    this.slots.push(slot);
    this.column.append(slot.element);
    this.rail.append(slot.thumbnail);
    this.observers[0].observe(slot.element);
    this.observers[1].observe(slot.thumbnail);
  }

  /** @param {number} zoom */
  setZoom(zoom) {
    this.zoom = zoom;
    this.fit();
  }

  /** At the usual size a whole slide shows, or a page's whole width. */
  fit() {
    const { scroller, slots } = this;
    const widest = slots.reduce((most, { page }) => Math.max(most, page.width), 1);
    const margin = scroller.offsetWidth < 600 ? MARGIN / 2 : MARGIN;
    const across = (scroller.clientWidth - 2 * margin) / widest;
    const most = this.isDeck ? (scroller.offsetHeight - 2 * margin) / (slots[0]?.page.height ?? 1) : WIDEST_PAGE / (slots[0]?.page.width ?? 1);
    const scale = Math.max(Math.min(across, most), 0.05) * this.zoom;
    if (!scroller.clientWidth || (scale === this.scale && this.column.style.padding)) return;
    const anchor = slots[this.current - 1]?.element;
    const share = anchor?.offsetHeight && scroller.scrollTop ? (scroller.scrollTop - anchor.offsetTop) / anchor.offsetHeight : undefined;
    this.scale = scale;
    this.column.style.padding = this.column.style.gap = `${margin}px`;
    this.column.style.setProperty("--scale", String(scale));
    if (share !== undefined) scroller.scrollTop = anchor.offsetTop + share * anchor.offsetHeight;
    void work();
  }

  /** @param {IntersectionObserverEntry[]} entries */
  notice(entries) {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting) this.near.add(target);
      else this.near.delete(target);
    }
    this.refresh();
  }

  /** @param {Slot} slot */
  pictureKey(slot, size = "") {
    return `${this.edition.path}\n${slot.page.key}${size}`;
  }

  /** An old picture stays until the new one has come. One that is far off screen is let go. */
  refresh() {
    for (const slot of this.slots) {
      const isNear = this.near.has(slot.element);
      if (!isNear && !this.near.has(slot.thumbnail) && !slot.image.src && !slot.small.src) continue;
      const [large, small] = [pictureOf(this.pictureKey(slot)), pictureOf(this.pictureKey(slot, " small"))];
      for (const [image, picture, isWanted] of /** @type {const} */ ([[slot.image, large ?? small, isNear], [slot.small, small ?? large, this.near.has(slot.thumbnail)]])) {
        if (!isWanted || picture?.problem) image.removeAttribute("src");
        else if (picture?.image && image.src !== picture.image) image.src = picture.image;
      }
      slot.shown = large || small ? slot.page.key : "";
      slot.element.dataset.problem = (large ?? small)?.problem ?? "";
      slot.element.ariaBusy = String(!large);
    }
    void work();
  }

  /** @param {Slot} slot */
  isOnScreen({ element }) {
    const { scrollTop, clientHeight } = this.scroller;
    return element.offsetTop < scrollTop + clientHeight && element.offsetTop + element.offsetHeight > scrollTop;
  }

  /** @returns {import("./pictures.js").Job[]} */
  jobs() {
    const wants = this.slots.flatMap((slot) => {
      const side = sideFor(Math.max(slot.page.width, slot.page.height) * this.scale);
      const far = Math.min(Math.abs(slot.number - this.current) / 1000, 0.9);
      if (this.near.has(slot.element) && needsDrawing(this.pictureKey(slot), side)) {
        return { slot, side, key: this.pictureKey(slot), urgency: far + (this.isOnScreen(slot) ? 0 : 2) };
      }
      const key = this.pictureKey(slot, " small");
      const lacksThumbnail = this.near.has(slot.thumbnail) && !pictureOf(this.pictureKey(slot)) && !pictureOf(key);
      return lacksThumbnail ? { slot, side: THUMBNAIL_SIDE, key, urgency: far + 3 } : [];
    });
    const pictures = wants.map(({ slot, side, key, urgency }) => ({
      urgency,
      run: async () => {
        // Slides that are equally urgent are converted together.
        const others = wants.filter((other) => other.urgency < 1 === urgency < 1).sort((a, b) => a.urgency - b.urgency);
        await draw(key, this.edition, { page: slot.number, side, with: others.slice(0, 8).map((other) => other.slot.number) });
        this.refresh();
      },
    }));
    const unplaced = this.slots.filter((slot) => this.near.has(slot.element) && slot.shown === slot.page.key && slot.placed !== slot.page.key);
    return [...pictures, ...unplaced.map((slot) => ({ urgency: this.isOnScreen(slot) ? 1 : 2.95, run: () => this.picksOf(slot) }))];
  }

  /** @param {Slot} slot */
  async picksOf(slot) {
    const { key } = slot.page;
    if (slot.placed === key) return slot.picks;
    /** @type {Place[]} */
    let places = [];
    slot.overlay.dataset.problem = "";
    try {
      if (this.edition.is_editable) ({ places } = await askAbout(this.edition, "places", { page: slot.number }));
    } catch (error) {
      slot.overlay.dataset.problem = `Nothing here can be selected: ${refusalOf(error).message}`;
    }
    if (slot.page.key === key) this.setPlaces(slot, key, places);
    return slot.picks;
  }

  /** @param {Slot} slot @param {string} key @param {Place[]} places */
  setPlaces(slot, key, places) {
    const { width, height } = slot.page;
    slot.placed = key;
    slot.picks = places.map((place) => {
      const [x, y, across, down] = place.box;
      const element = put(make("div", `place ${place.kind === "empty cell" ? "paragraph" : place.kind}`), { x: (x / width) * 100, y: (y / height) * 100, width: (across / width) * 100, height: (down / height) * 100 }, "%");
      element.style.rotate = `${place.turn ?? 0}deg`;
      element.dataset.id = place.id;
      element.role = "img";
      element.ariaLabel = place.text || place.name || place.kind;
      return { slot, place, element };
    });
    slot.overlay.replaceChildren(...slot.picks.map(({ element }) => element));
    this.decorate([slot]);
    if (key && this.sought?.page === slot.number) this.pointOut(slot, this.sought);
  }

  /** @param {Slot} slot @param {Place} place @returns {Target} */
  targetOf(slot, place) {
    return this.isDeck ? { slide: slot.number, shape: place.shape } : { block: place.id };
  }

  /** @param {Slot} slot @param {Place} place */
  keyOf(slot, place) {
    return JSON.stringify(this.targetOf(slot, place));
  }

  /** @param {{slot: Slot, place: Place}} pick */
  isSelected({ slot, place }) {
    return this.selected.has(this.keyOf(slot, place));
  }

  decorate(slots = this.slots) {
    for (const pick of slots.flatMap((slot) => slot.picks)) {
      pick.element.classList.toggle("is-selected", this.isSelected(pick));
      pick.element.classList.toggle("is-changed", this.marked.has(`${this.isDeck ? pick.slot.number : ""} ${pick.place.id}`));
    }
  }

  /** @param {Target[]} targets */
  showSelection(targets) {
    this.selected = new Map(targets.map((target) => [JSON.stringify(target), target]));
    this.decorate();
  }

  /** @param {Target[]} targets */
  report(targets) {
    this.showSelection(targets);
    const all = [...this.selected.values()];
    if (!all.length) this.chooser?.(null);
    else if (this.isDeck) this.chooser?.({ slide: all[0].slide, shapes: all.map(({ shape }) => shape ?? "") });
    else this.chooser?.({ blocks: all.flatMap(({ block }) => block ?? []) });
  }

  /** Shapes are selected on one slide at a time. @param {Pick[]} picks @param {boolean} adds */
  choose(picks, adds) {
    const targets = picks.map(({ slot, place }) => this.targetOf(slot, place));
    const kept = adds ? [...this.selected.values()].filter(({ slide }) => !targets.length || slide === targets[0].slide) : [];
    this.report([...kept, ...targets]);
  }

  /** @param {Pick} pick */
  unchoose({ slot, place }) {
    this.selected.delete(this.keyOf(slot, place));
    this.report([...this.selected.values()]);
  }

  /** @param {Spot[]} spots */
  mark(spots) {
    this.marked = new Set(spots.flatMap(({ page, ids = [] }) => ids.map((id) => `${this.isDeck ? page : ""} ${id}`)));
    const touched = new Set(spots.map(({ page }) => page));
    const whole = new Set(spots.filter(({ ids }) => !ids?.length).map(({ page }) => page));
    for (const { number, thumbnail, element } of this.slots) {
      thumbnail.classList.toggle("is-changed", touched.has(number));
      element.classList.toggle("is-changed", whole.has(number));
    }
    this.decorate();
  }

  /** @param {Spot} spot */
  isShowing({ page = 0 }) {
    return Boolean(this.slots[page - 1]) && this.isOnScreen(this.slots[page - 1]);
  }

  /** @param {Spot} spot */
  async reveal(spot) {
    const slot = this.slots[(spot.page ?? 0) - 1];
    if (!slot) return;
    if (this.isDeck || !spot.ids || !this.isOnScreen(slot)) this.goTo(slot.number);
    this.sought = spot;
    if (slot.placed === slot.page.key) this.pointOut(slot, spot);
  }

  /** @param {Slot} slot @param {Spot} spot */
  pointOut(slot, { ids }) {
    const elements = slot.picks.filter(({ place }) => ids?.includes(place.id)).map(({ element }) => element);
    this.sought = undefined;
    for (const old of this.column.querySelectorAll(".is-sought")) old.classList.remove("is-sought");
    if (elements.length) bringIntoView(this.scroller, elements[0], !this.isDeck);
    for (const element of elements) element.classList.add("is-sought");
  }

  /** @param {number} number */
  goTo(number) {
    const element = this.slots[number - 1]?.element;
    if (!element) return;
    this.scroller.scrollTop = element.offsetTop - parseFloat(this.column.style.padding || "0");
    this.wentTo = this.scroller.scrollTop;
    this.setCurrentPage(number);
  }

  /** The last pages cannot be scrolled to the top, so one that was gone to stays the current one. */
  findCurrent() {
    const { scrollTop, clientHeight } = this.scroller;
    if (scrollTop === this.wentTo) return;
    const slot = this.slots.find(({ element }) => element.offsetTop + element.offsetHeight - Math.min(element.offsetHeight, clientHeight) / 2 > scrollTop);
    this.wentTo = -1;
    if (slot && slot.number !== this.current) this.setCurrentPage(slot.number);
  }

  /** @param {number} number */
  setCurrentPage(number) {
    const [old, slot] = [this.slots[this.current - 1], this.slots[number - 1]];
    if (old) setCurrent(old.thumbnail, false);
    this.current = number;
    if (!slot) return;
    setCurrent(slot.thumbnail, true);
    if (slot !== old) bringIntoView(this.rail, slot.thumbnail);
  }
}
