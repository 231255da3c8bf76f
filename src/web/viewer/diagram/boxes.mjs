// The elements of the picture: a box for each state that is in sight, and the arrows between them.
//
// The browser measures each label, so it fits its box in any font. A box is made when it first shows.
import { html, svg } from "../dom.mjs";
import { arrowPaths, placeLevel } from "./layout.mjs";
import { describeTransition } from "./levels.mjs";
/** @import { ViewerData } from "../data.d.mts" */
/** @import { Point, Size } from "./layout.mjs" */
/** @import { Arrow, Level } from "./levels.mjs" */

/** `sN` for a state, and `tN` for a transition. @typedef {string} Key */
/** @typedef {{ group: SVGGElement, label: HTMLElement, arrow: Arrow }} DrawnArrow */
/** @typedef {{ element: HTMLElement, arrows: DrawnArrow[], any?: HTMLElement }} Inside */
/** @typedef {{ element: HTMLElement, head: HTMLElement, inside?: Inside }} Box */

// In pixels. The left has room for the mark of an initial state.
const INSET = { left: 20, right: 12, bottom: 12 };
const LABEL_LINES = 4;

/** @param {HTMLElement} element @param {Point} corner */
function moveTo(element, { x, y }) {
  element.style.translate = `${x}px ${y}px`;
}

/** @param {HTMLElement} element @returns {Size} */
function sizeOf({ offsetWidth, offsetHeight }) {
  return { width: offsetWidth + 1, height: offsetHeight };
}

export class Boxes {
  /** What shows each key. @type {Map<Key, Element[]>} */
  parts = new Map();
  /** @type {Box[]} */
  #boxes = [];
  #data;
  #levels;
  #isOutline;
  /** @type {number[][]} */
  #linesOf;

  /** @param {ViewerData} data @param {Level[]} levels @param {boolean} isOutline It lists transitions, without arrows. */
  constructor(data, levels, isOutline) {
    this.#data = data;
    this.#levels = levels;
    this.#isOutline = isOutline;
    this.#linesOf = data.states.map(() => []);
    data.transitions.forEach(({ source, targets }, index) => targets.length && this.#linesOf[source].push(index));
    this.element = html("div", { class: isOutline ? "outline" : "diagram" }, [this.#makeBox(0)]);
  }

  /** @template {Element} Part @param {Key[]} keys @param {Part} element */
  #register(keys, element) {
    element.setAttribute("data-key", keys.join(" "));
    for (const key of keys) this.parts.set(key, [...(this.parts.get(key) ?? []), element]);
    return element;
  }

  /** @param {number} id */
  #makeBox(id) {
    const { name, mark, details, parent, number } = this.#data.states[id];
    const { length } = this.#levels[id].children;
    const title = html("div", { class: "title" }, [
      html("span", { class: "name" }, [name]),
      html("small", {}, [mark]),
      ...(length ? [html("small", { class: "count", title: `${length} states inside` }, [String(length)])] : []),
    ]);
    if (length && id) title.prepend(html("button", { class: "fold", tabindex: -1, "aria-label": `Fold ${name}` }));
    const head = html("div", { class: "head" }, [title, html("div", { class: "details" }, [details])]);
    for (const index of this.#isOutline ? this.#linesOf[id] : [])
      head.append(
        this.#register([`t${index}`], html("div", { class: "line" }, [describeTransition(this.#data, index)])),
      );
    const element = this.#register([`s${id}`], html("div", { class: "box" }, [head]));
    element.classList.toggle("region", !!this.#data.states[parent]?.isParallel);
    element.classList.toggle("initial", !!this.#levels[parent]?.initial.includes(id));
    element.classList.toggle("final", mark === "final");
    element.classList.toggle("history", number < 0);
    this.#boxes[id] = { element, head };
    return element;
  }

  /** It names an end that lies deeper than the arrow's. @param {number} index @param {Arrow} arrow */
  #labelOf(index, { from, to }) {
    const { states, transitions } = this.#data;
    const { source, targets, label } = transitions[index];
    const names = targets.map((target) => states[target].name).join(", ");
    const isExact = targets.length === 1 && targets[0] === to;
    return `${source === from ? "" : `${states[source].name}: `}${label}${isExact ? "" : ` → ${names}`}`;
  }

  /** @param {Arrow} arrow @returns {DrawnArrow} */
  #makeArrow(arrow) {
    const { transitions } = arrow;
    const keys = transitions.map((index) => `t${index}`);
    const texts = transitions.map((index) => this.#labelOf(index, arrow));
    const shown = keys.length > LABEL_LINES ? LABEL_LINES - 1 : keys.length;
    const lines = texts.slice(0, shown).map((text, i) => this.#register([keys[i]], html("div", {}, [text])));
    if (shown < keys.length)
      lines.push(this.#register(keys.slice(shown), html("div", {}, [`and ${keys.length - shown} more`])));
    // A line is too thin to hit, so a wide invisible copy takes the clicks.
    const paths = ["line", "head", "target"].map((kind) => svg("path", { class: kind }));
    const group = svg("g", { class: keys.length ? "arrow" : "arrow default" }, [
      svg("title", {}, [texts.join("\n")]),
      ...paths,
    ]);
    return {
      group: keys.length ? this.#register(keys, group) : group,
      label: html("div", { class: "label" }, lines),
      arrow,
    };
  }

  /** @param {number} id @returns {Inside} */
  #makeInside(id) {
    const level = this.#levels[id];
    const arrows = this.#isOutline ? [] : level.arrows.map((arrow) => this.#makeArrow(arrow));
    const any = arrows.some(({ arrow }) => arrow.from === id) ? html("div", { class: "any" }, ["any"]) : undefined;
    const element = html("div", { class: "inside" }, [
      svg(
        "svg",
        {},
        arrows.map(({ group }) => group),
      ),
      ...level.children.map((child) => this.#makeBox(child)),
      ...arrows.map(({ label }) => label),
      ...(any ? [any] : []),
    ]);
    this.#boxes[id].element.append(element);
    return { element, arrows, any };
  }

  /** Returns the states in sight, each after those in it. @param {number} id @param {(id: number) => boolean} isOpen */
  #unfold(id, isOpen, /** @type {number[]} */ shown = []) {
    const box = this.#boxes[id];
    const { children } = this.#levels[id];
    const opens = children.length > 0 && (!id || isOpen(id));
    if (opens) box.inside ??= this.#makeInside(id);
    box.element.classList.toggle("open", opens);
    box.element.classList.toggle("folded", children.length > 0 && !opens);
    for (const child of opens ? children : []) this.#unfold(child, isOpen, shown);
    shown.push(id);
    return shown;
  }

  /** @param {number} id */
  #openInside(id) {
    const { element, inside } = this.#boxes[id];
    return element.classList.contains("open") ? inside : undefined;
  }

  /** @param {number} id @param {Inside} inside @param {Map<Element, Size>} sizes @returns {Size} */
  #placeInside(id, { arrows, any }, sizes) {
    const { children, initial } = this.#levels[id];
    // What comes first is laid out on top.
    const ids = [...new Set([...initial, ...children, ...(any ? [id] : [])])];
    const indices = new Map(ids.map((state, index) => [state, index]));
    const elements = ids.map((state) => (state === id && any ? any : this.#boxes[state].element));
    const edges = arrows.map(({ arrow, label }) => ({
      from: indices.get(arrow.from) ?? 0,
      to: indices.get(arrow.to) ?? 0,
      label: sizes.get(label)?.height ? sizes.get(label) : undefined,
    }));
    const placed = placeLevel(
      elements.map((element) => /** @type {Size} */ (sizes.get(element))),
      edges,
    );
    placed.corners.forEach((corner, index) => moveTo(elements[index], corner));
    arrows.forEach(({ group, label }, index) => {
      const route = placed.routes[index];
      label.style.visibility = route ? "" : "hidden";
      if (!route) return;
      const { line, head } = arrowPaths(route.points);
      group.querySelectorAll("path").forEach((path) => path.setAttribute("d", path.matches(".head") ? head : line));
      moveTo(label, route.label);
    });
    return placed;
  }

  /** Folds and unfolds, and returns the size of the whole. @param {(id: number) => boolean} isOpen */
  arrange(isOpen) {
    const shown = this.#unfold(0, isOpen);
    if (this.#isOutline) return undefined;
    // All is measured before anything moves, which costs the browser one layout.
    const measured = shown.flatMap((id) => {
      const { arrows = [], any } = this.#openInside(id) ?? {};
      return [this.#boxes[id].head, ...arrows.map(({ label }) => label), ...(any ? [any] : [])];
    });
    /** @type {Map<Element, Size>} */
    const sizes = new Map(measured.map((element) => [element, sizeOf(element)]));
    for (const id of shown) {
      const { element, head } = this.#boxes[id];
      const size = { .../** @type {Size} */ (sizes.get(head)) };
      const inside = this.#openInside(id);
      if (inside) {
        const { width, height } = this.#placeInside(id, inside, sizes);
        moveTo(inside.element, { x: INSET.left, y: size.height });
        size.width = Math.max(size.width, INSET.left + width + INSET.right);
        size.height += height + INSET.bottom;
      }
      sizes.set(element, size);
      Object.assign(element.style, { width: `${size.width}px`, height: `${size.height}px` });
    }
    this.#sizes = sizes;
    return sizes.get(this.#boxes[0].element);
  }

  /** @type {Map<Element, Size>} */
  #sizes = new Map();

  /** Where a state's box comes to rest in the picture. @param {number} id It is in sight. @returns {Point & Size} */
  placeOf(id) {
    const { element, head } = this.#boxes[id];
    const place = { x: 0, y: 0, ...(this.#sizes.get(element) ?? sizeOf(head)) };
    for (let part = element; part !== this.element; part = /** @type {HTMLElement} */ (part.parentElement)) {
      const [x = 0, y = 0] = part.style.translate.split(" ").map((length) => parseFloat(length) || 0);
      place.x += x + part.offsetLeft;
      place.y += y + part.offsetTop;
    }
    return place;
  }
}
