// Makes elements. Text only ever becomes a text node or an attribute's value, never markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} Made
 * @param {Made} element @param {Attributes} attributes @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** An element of page.html. @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** An input or a select of page.html. @param {string} id */
export function fieldById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/**
 * Leaves a text that has not changed alone, so that it can be selected.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Fills a section of a side panel, or hides it if there is nothing to show. @param {string} id @param {Node[]} rows */
export function fillSection(id, rows, isShown = rows.length > 0) {
  byId(id).replaceChildren();
  fill(byId(id), {}, rows);
  /** @type {HTMLElement} */ (byId(id).parentElement).hidden = !isShown;
}

/**
 * Calls `begin` when the main button is pressed on an element, and what that returns then and for each move.
 * @param {HTMLElement | SVGElement} element @param {() => (event: PointerEvent) => void} begin
 */
export function onDrag(element, begin) {
  element.onpointerdown = (event) => {
    if (event.button) return;
    const move = begin();
    element.setPointerCapture(event.pointerId);
    element.onpointermove = (later) => element.hasPointerCapture(later.pointerId) && move(later);
    move(event);
  };
}

/** @param {number} value @param {number} low @param {number} high */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}
