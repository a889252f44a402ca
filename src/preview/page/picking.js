// Selecting shapes and paragraphs by pointer and by key.
import { bringIntoView, make, put } from "./dom.js";
/** @import {Place} from "./types.js" */
/** @import {PagesView, Slot} from "./pages.js" */

/** @typedef {{slot: Slot, place: Place, element: HTMLElement}} Pick */

const DRAG_PIXELS = 5;

/** @param {DOMRect} a @param {DOMRect} b */
function touches(a, b) {
  return a.left <= b.right && b.left <= a.right && a.top <= b.bottom && b.top <= a.bottom;
}

/** @param {DOMRect} outer @param {DOMRect} inner */
function encloses(outer, inner) {
  return outer.left <= inner.left && outer.right >= inner.right && outer.top <= inner.top && outer.bottom >= inner.bottom;
}

export class Picker {
  /** @param {PagesView} view */
  constructor(view) {
    this.view = view;
    /** Where the arrows go on from. @type {{slot: Slot, place: Place} | undefined} */
    this.latest = undefined;
    view.scroller.addEventListener("pointerdown", (event) => this.press(event));
    view.scroller.addEventListener("keydown", (event) => this.key(event));
  }

  /** @param {Pick[]} picks @param {boolean} adds */
  take(picks, adds) {
    this.latest = picks.at(-1);
    this.view.choose(picks, adds);
  }

  /** @param {PointerEvent} down */
  press(down) {
    const { scroller, column } = this.view;
    if (down.button || down.target === scroller) return;
    const band = make("div", "band");
    const start = column.getBoundingClientRect();
    const [x, y] = [down.clientX - start.left, down.clientY - start.top];
    const gesture = new AbortController();
    const options = { signal: gesture.signal };
    const end = () => {
      gesture.abort();
      band.remove();
    };
    addEventListener("pointermove", (move) => {
      const now = column.getBoundingClientRect();
      const [across, downward] = [move.clientX - now.left - x, move.clientY - now.top - y];
      if (move.pointerType === "touch" || (!band.isConnected && Math.hypot(across, downward) < DRAG_PIXELS)) return;
      column.append(put(band, { x: x + Math.min(across, 0), y: y + Math.min(downward, 0), width: Math.abs(across), height: Math.abs(downward) }));
    }, options);
    addEventListener("pointerup", (up) => {
      const adds = up.shiftKey || up.ctrlKey || up.metaKey;
      if (band.isConnected) this.take(this.swept(band.getBoundingClientRect()), adds);
      else this.click(up, adds);
      end();
    }, options);
    addEventListener("pointercancel", end, options);
  }

  /** A drag takes the paragraphs that it touches, and the shapes that it holds, or failing that touches. @param {DOMRect} band */
  swept(band) {
    const touched = this.view.slots.flatMap((slot) => slot.picks).filter(({ element }) => touches(band, element.getBoundingClientRect()));
    if (!this.view.isDeck) return touched;
    const held = touched.filter(({ element }) => encloses(band, element.getBoundingClientRect()));
    const picks = held.length ? held : touched;
    // A group stands for what it holds.
    return picks.filter(({ slot, place }) => slot === picks[0].slot && !picks.some((other) => place.groups?.includes(other.place.id)));
  }

  /** Each click at one spot goes to the next thing beneath. @param {PointerEvent} event @param {boolean} adds */
  click(event, adds) {
    const all = this.view.slots.flatMap((slot) => slot.picks);
    const under = document.elementsFromPoint(event.clientX, event.clientY).flatMap((element) => all.filter((pick) => pick.element === element));
    const at = under.findIndex((pick) => this.view.isSelected(pick));
    if (adds && at >= 0) this.view.unchoose(under[at]);
    else this.take(under.length ? [under[(at + 1) % under.length]] : [], adds);
  }

  /** @param {1 | -1} step @param {boolean} adds */
  async walk(step, adds) {
    const { view, latest } = this;
    const goesOn = latest && view.isSelected(latest) && view.slots.includes(latest.slot);
    for (let number = goesOn ? latest.slot.number : view.current; view.slots[number - 1]; number += step) {
      const picks = await view.picksOf(view.slots[number - 1]);
      const ordered = step > 0 ? picks : [...picks].reverse();
      const same = (/** @type {Pick} */ { place, slot }) => goesOn && view.keyOf(slot, place) === view.keyOf(latest.slot, latest.place);
      const next = ordered[ordered.map(same).lastIndexOf(true) + 1];
      if (!next) continue;
      bringIntoView(view.scroller, next.element);
      this.take([next], adds);
      return;
    }
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const { view } = this;
    const page = { ArrowLeft: view.current - 1, ArrowRight: view.current + 1, Home: 1, End: view.slots.length }[event.key];
    const step = /** @type {const} */ ({ ArrowUp: -1, ArrowDown: 1 })[event.key];
    if (event.altKey) return;
    if (page !== undefined) view.goTo(page);
    else if (step && view.edition.is_editable) void this.walk(step, event.shiftKey);
    else return;
    event.preventDefault();
  }
}
