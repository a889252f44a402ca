// Making elements. A file's text only ever becomes a text node or an attribute's value.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className = "", ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} className @param {() => void} act @param {(Node | string)[]} children */
export function button(className, act, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", act);
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {HTMLElement} Kind
 * @param {Kind} element
 * @param {import("./types.js").Box} box
 */
export function put(element, { x, y, width, height }, unit = "px") {
  Object.assign(element.style, { left: x + unit, top: y + unit, width: width + unit, height: height + unit });
  return element;
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(value, high));
}

/** scrollIntoView would also scroll the chat that holds the page. @param {Element} scroller @param {Element} element */
export function bringIntoView(scroller, element, centres = false) {
  const [box, { left, top }] = [element.getBoundingClientRect(), scroller.getBoundingClientRect()];
  const shift = (/** @type {number} */ start, /** @type {number} */ length, /** @type {number} */ room) => clamp(0, Math.min(start + length - room, start), start);
  const down = shift(box.top - top, box.height, scroller.clientHeight);
  scroller.scrollBy(shift(box.left - left, box.width, scroller.clientWidth), centres && down ? box.top - top - Math.max(scroller.clientHeight - box.height, 0) / 2 : down);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Lets the arrows move among a list's buttons, and press the one that they reach. @param {HTMLElement} list */
export function walkByArrows(list) {
  list.addEventListener("keydown", (event) => {
    const buttons = [...list.querySelectorAll("button")];
    const at = buttons.findIndex((each) => each === document.activeElement);
    const to = { ArrowUp: at - 1, ArrowLeft: at - 1, ArrowDown: at + 1, ArrowRight: at + 1, Home: 0, End: buttons.length - 1 }[event.key];
    if (to === undefined || at < 0) return;
    event.preventDefault();
    buttons[to]?.focus();
    buttons[to]?.click();
  });
}

/** Makes one of a list's buttons the current one, and the only one that Tab stops at. @param {Element} item @param {boolean} isCurrent */
export function setCurrent(item, isCurrent) {
  item.setAttribute("aria-current", String(isCurrent));
  item.setAttribute("tabindex", isCurrent ? "0" : "-1");
}

let toastTimer = 0;

/** A passing message, perhaps with a button. @param {string} text @param {[label: string, act: () => void]} [offer] */
export function toast(text, offer) {
  const holder = byId("toast");
  const act = () => {
    holder.replaceChildren();
    offer?.[1]();
  };
  holder.replaceChildren(make("span", "", text), offer ? button("", act, offer[0]) : "");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => holder.replaceChildren(), offer ? 8000 : 4000);
}
