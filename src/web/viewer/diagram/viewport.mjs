// The panel through which the picture is seen: zooming, dragging, and bringing a part into sight.
import { byId, clamp, html } from "../dom.mjs";
/** @import { Point, Size } from "./layout.mjs" */

const SCALE = { least: 0.1, readable: 0.7, natural: 1.15, most: 3 };
const MARGIN = 10;
const DRAG_THRESHOLD = 4;

export class Viewport {
  element = byId("picture");
  /** A scaled picture keeps its old size in the flow, so this has the new one. */
  #frame = html("div", { class: "frame" });
  /** None for the outline, which the browser lays out. @type {Size | undefined} */
  #size;
  #scale = 1;
  #isZoomed = false;

  /** @param {(target: Element, isDouble: boolean) => void} onClick */
  constructor(onClick) {
    const panel = this.element;
    let dragged = 0;
    panel.replaceChildren(this.#frame);
    panel.onpointerdown = () => (dragged = 0);
    panel.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return;
      dragged += Math.hypot(movementX, movementY);
      panel.scrollBy(-movementX, -movementY);
    };
    panel.onclick = ({ target, detail }) => {
      if (dragged < DRAG_THRESHOLD) onClick(/** @type {Element} */ (target), detail === 2);
    };
    panel.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const { left, top } = panel.getBoundingClientRect();
      const factor = Math.exp(-clamp(event.deltaY, -30, 30) / 150);
      this.#zoomBy(factor, { x: event.clientX - left, y: event.clientY - top });
    };
    byId("zoom-in").onclick = () => this.#zoomBy(1.25);
    byId("zoom-out").onclick = () => this.#zoomBy(1 / 1.25);
    byId("zoom-fit").onclick = () => this.#zoomBy(this.#fitting() / this.#scale);
  }

  /** @param {Element} picture */
  show(picture) {
    this.#frame.replaceChildren(picture);
  }

  /** @param {Size | undefined} size The picture's. */
  resize(size) {
    this.#size = size;
    this.#frame.style.cssText = size
      ? `width: ${size.width * this.#scale}px; height: ${size.height * this.#scale}px; --scale: ${this.#scale}`
      : "width: 100%; margin: 0";
  }

  #fitting() {
    const { offsetWidth, offsetHeight } = this.element;
    const { width = 1, height = 1 } = this.#size ?? {};
    return Math.min((offsetWidth - 2 * MARGIN) / width, (offsetHeight - 2 * MARGIN) / height, SCALE.natural);
  }

  /** Fits the picture to the panel as far as it stays readable, unless the user has chosen a scale. */
  fit() {
    if (!this.#isZoomed && this.#size) this.#scale = Math.max(this.#fitting(), SCALE.readable);
    this.resize(this.#size);
  }

  /** @param {number} factor @param {Point} [fixed] The point of the panel that stays in place. */
  #zoomBy(factor, fixed) {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.element;
    const { x, y } = fixed ?? { x: clientWidth / 2, y: clientHeight / 2 };
    const before = this.#scale;
    this.#scale = clamp(before * factor, SCALE.least, SCALE.most);
    this.#isZoomed = true;
    this.resize(this.#size);
    const growth = this.#scale / before;
    this.element.scrollTo((scrollLeft + x) * growth - x, (scrollTop + y) * growth - y);
  }

  /** A place in the picture, measured from the panel's top left. @param {Point & Size} place */
  #inPanel({ x, y, width, height }) {
    const scale = this.#size ? this.#scale : 1;
    const left = this.#frame.offsetLeft + x * scale - this.element.scrollLeft;
    const top = this.#frame.offsetTop + y * scale - this.element.scrollTop;
    return { left, top, right: left + width * scale, bottom: top + height * scale };
  }

  /** @param {Point & Size} place */
  isInSight(place) {
    const { left, top, right, bottom } = this.#inPanel(place);
    return right > 0 && bottom > 0 && left < this.element.clientWidth && top < this.element.clientHeight;
  }

  /** Of what is too large, it shows the top left. @param {Point & Size} place */
  reveal(place) {
    const { left, top, right, bottom } = this.#inPanel(place);
    const shift = (/** @type {number} */ start, /** @type {number} */ end, /** @type {number} */ room) =>
      start >= 0 && end <= room ? 0 : Math.min((start + end - room) / 2, start - MARGIN);
    this.element.scrollBy(shift(left, right, this.element.clientWidth), shift(top, bottom, this.element.clientHeight));
  }
}
