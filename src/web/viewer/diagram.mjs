// The live picture of the chart: Graphviz's diagram, or an outline of nested boxes.
import { byId, clamp, html } from "./dom.mjs";
/** @import { Lines, ViewerData } from "./data.d.mts" */

/** A key is `sN` for a state and `tN` for a transition, as in Graphviz's ids. @typedef {string} Key */

const SCALE = { least: 0.1, readable: 0.75, natural: 1.25, most: 3 };
const PADDING = 24;
const DRAG_THRESHOLD = 4;

/** @param {ViewerData} data @param {number} index */
function describeTransition(data, index) {
  const { label, targets } = data.transitions[index];
  const names = targets.map((target) => data.states[target].name).join(", ");
  return label.replaceAll("\n", " ") + (names ? ` → ${names}` : "");
}

/** @param {ViewerData} data */
function drawOutline(data) {
  const boxes = data.states.map(({ name, mark, details, parent }, id) => {
    const around = data.states[parent];
    const classes = [around?.mark === "parallel" && "region", around?.initial.includes(id) && "initial"];
    const title = html("div", { class: "title" }, [name, html("small", {}, [mark])]);
    const box = html("div", { class: ["box", ...classes.filter(Boolean)].join(" "), "data-key": `s${id}` }, [title]);
    if (details) box.append(html("div", { class: "details" }, [details]));
    return box;
  });
  data.transitions.forEach(({ source, targets }, index) => {
    if (targets.length)
      boxes[source].append(html("div", { class: "arrow", "data-key": `t${index}` }, [describeTransition(data, index)]));
  });
  /** @type {HTMLElement[]} */
  const insides = [];
  data.states.forEach(({ parent }, id) => {
    if (parent >= 0)
      (insides[parent] ??= boxes[parent].appendChild(html("div", { class: "inside" }))).append(boxes[id]);
  });
  return html("div", { class: "outline" }, [boxes[0]]);
}

/** @param {string} text */
function readDiagram(text) {
  const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  if (!(picture instanceof SVGSVGElement) || picture.querySelector("parsererror")) return undefined;
  for (const title of picture.querySelectorAll("title")) title.remove();
  for (const part of picture.querySelectorAll("g[id]")) {
    const key = /^[st]\d+/.exec(part.id)?.[0];
    if (key) part.setAttribute("data-key", key);
    part.removeAttribute("id");
  }
  // A line is too thin to hit, so a wide invisible copy takes the clicks.
  for (const line of picture.querySelectorAll(".edge[data-key] > path")) {
    const target = /** @type {Element} */ (line.cloneNode());
    target.setAttribute("class", "target");
    line.after(target);
  }
  return picture;
}

export class Diagram {
  /** @type {Key | undefined} */
  selected;
  #data;
  #element = byId("picture");
  #svg;
  /** @type {HTMLElement | undefined} */
  #outline;
  #scale = 1;
  /** @type {Map<Key, Element[]>} */
  #parts = new Map();
  /** @type {Map<string, Set<Key>>} */
  #marked = new Map();
  /** For the arrow keys: each state, then its transitions. */
  #order;
  /** The active ones. @type {Key[]} */
  #leaves = [];
  #onSelect;

  /** @param {ViewerData} data @param {() => void} onSelect */
  constructor(data, onSelect) {
    this.#data = data;
    this.#onSelect = onSelect;
    this.#svg = data.svg ? readDiagram(data.svg) : undefined;
    const groups = data.states.map((_, id) => [`s${id}`]);
    data.transitions.forEach(({ source }, index) => groups[source].push(`t${index}`));
    this.#order = groups.flat();

    byId("show-diagram").onclick = () => this.#show(true);
    byId("show-outline").onclick = () => this.#show(false);
    byId("show-diagram").hidden = !this.#svg;
    byId("zoom-in").onclick = () => this.#zoom(this.#scale * 1.25);
    byId("zoom-out").onclick = () => this.#zoom(this.#scale / 1.25);
    byId("zoom-fit").onclick = () => this.#fit(SCALE.least);
    this.#listen();
    this.#show(true);
  }

  /** @param {boolean} wantsDiagram */
  #show(wantsDiagram) {
    const picture = (wantsDiagram && this.#svg) || (this.#outline ??= drawOutline(this.#data));
    const isDiagram = picture === this.#svg;
    byId("show-diagram").ariaPressed = String(isDiagram);
    byId("show-outline").ariaPressed = String(!isDiagram);
    byId("zoom").hidden = !isDiagram;
    this.#element.replaceChildren(picture);
    this.#parts.clear();
    for (const part of picture.querySelectorAll("[data-key]")) {
      const key = part.getAttribute("data-key") ?? "";
      this.#parts.set(key, [...(this.#parts.get(key) ?? []), part]);
      for (const [name, keys] of this.#marked) part.classList.toggle(name, keys.has(key));
    }
    this.#revealFirstLeaf();
  }

  /** Fits the diagram to its panel, as far as it stays readable. */
  arrange() {
    this.#fit(SCALE.readable);
    this.#revealFirstLeaf();
  }

  #revealFirstLeaf() {
    if (this.#leaves.length) this.#reveal(this.#leaves[0]);
  }

  /** @param {number} least */
  #fit(least) {
    if (!this.#svg) return;
    const { width, height } = this.#svg.viewBox.baseVal;
    const { offsetWidth, offsetHeight } = this.#element;
    this.#zoom(
      clamp(Math.min((offsetWidth - PADDING) / width, (offsetHeight - PADDING) / height), least, SCALE.natural),
    );
  }

  /** Keeps the middle of the panel in place. @param {number} wanted */
  #zoom(wanted) {
    if (!this.#svg) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.#element;
    const scale = clamp(wanted, SCALE.least, SCALE.most);
    const growth = scale / this.#scale;
    this.#scale = scale;
    this.#svg.style.width = `${this.#svg.viewBox.baseVal.width * scale}px`;
    this.#svg.style.height = `${this.#svg.viewBox.baseVal.height * scale}px`;
    this.#element.scrollTo(
      (scrollLeft + clientWidth / 2) * growth - clientWidth / 2,
      (scrollTop + clientHeight / 2) * growth - clientHeight / 2,
    );
  }

  #listen() {
    const panel = this.#element;
    let dragged = 0;
    panel.onpointerdown = () => (dragged = 0);
    panel.onpointermove = ({ buttons, pointerType, movementX, movementY }) => {
      if (buttons !== 1 || pointerType !== "mouse") return;
      dragged += Math.hypot(movementX, movementY);
      panel.scrollBy(-movementX, -movementY);
    };
    panel.onclick = (event) => {
      const part = /** @type {Element} */ (event.target).closest("[data-key]");
      if (dragged < DRAG_THRESHOLD) this.#select(part?.getAttribute("data-key") ?? undefined);
    };
    panel.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoom(this.#scale * Math.exp(-clamp(event.deltaY, -30, 30) / 150));
    };
    document.onkeydown = (event) => {
      if (event.key === "Escape") this.#select(undefined);
    };
    panel.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (!step) return;
      event.preventDefault();
      const key = this.#order[clamp(this.#order.indexOf(this.selected ?? "") + step, 0, this.#order.length - 1)];
      this.#select(key);
      this.#reveal(key);
    };
  }

  /** @param {Key | undefined} key */
  #select(key) {
    this.selected = key;
    this.#mark("selected", key ? [this.#drawnKey(key)] : []);
    this.#onSelect();
  }

  /** A transition without a target is drawn inside its state. @param {Key} key */
  #drawnKey(key) {
    return this.#parts.has(key) ? key : `s${this.#data.transitions[Number(key.slice(1))].source}`;
  }

  /** @param {Key} key */
  #isInSight(key) {
    const panel = this.#element.getBoundingClientRect();
    const box = this.#parts.get(key)?.[0].getBoundingClientRect();
    return box && box.right > panel.left && box.left < panel.right && box.bottom > panel.top && box.top < panel.bottom;
  }

  /** @param {Key} key */
  #reveal(key) {
    const parts = this.#parts.get(this.#drawnKey(key)) ?? [];
    const part = parts.find((candidate) => !candidate.matches(".edge"));
    const panel = this.#element.getBoundingClientRect();
    const box = (part?.querySelector("text, .title") ?? part)?.getBoundingClientRect() ?? panel;
    const outside = (/** @type {number} */ before, /** @type {number} */ after) =>
      before < 0 || after > -PADDING ? (before + after) / 2 : 0;
    this.#element.scrollBy(
      outside(box.left - panel.left, box.right - panel.right),
      outside(box.top - panel.top, box.bottom - panel.bottom),
    );
  }

  /** Gives a class to just these parts, and returns those that lacked it. @param {string} name @param {Key[]} keys */
  #mark(name, keys) {
    const before = this.#marked.get(name) ?? new Set();
    const now = new Set(keys);
    for (const key of new Set([...before, ...now])) {
      for (const part of this.#parts.get(key) ?? []) part.classList.toggle(name, now.has(key));
    }
    this.#marked.set(name, now);
    return keys.filter((key) => !before.has(key));
  }

  /** A button for each active leaf, since a large diagram does not show them all at once. @param {Key[]} active */
  #listLeaves(active) {
    const stateOf = (/** @type {Key} */ key) => this.#data.states[Number(key.slice(1))];
    const parents = new Set(active.map((key) => `s${stateOf(key).parent}`));
    this.#leaves = active.filter((key) => !parents.has(key));
    const buttons = this.#leaves.map((key) => {
      const { name, parent } = stateOf(key);
      const around = parent > 0 ? `${this.#data.states[parent].name}.` : "";
      const button = html("button", { title: "Show in the diagram" }, [html("small", {}, [around]), name]);
      button.onclick = () => {
        this.#select(key);
        this.#reveal(key);
      };
      return button;
    });
    byId("leaves").replaceChildren(...buttons);
  }

  /** @param {Key} key @returns {{ place: Lines, text: string }} */
  describe(key) {
    const index = Number(key.slice(1));
    const { states, transitions } = this.#data;
    if (key[0] === "s") return { place: states[index].place, text: states[index].name };
    const { place, source } = transitions[index];
    return { place, text: `${states[source].name}: ${describeTransition(this.#data, index)}` };
  }

  /** @param {Key[]} active @param {Key[]} taken The transitions of the latest instant that had any. */
  draw(active, taken) {
    const before = this.#marked.get("active")?.size;
    if (this.#mark("active", active).length || active.length !== before) this.#listLeaves(active);
    const fresh = this.#mark(
      "taken",
      taken.map((key) => this.#drawnKey(key)),
    );
    // Only what starts in sight is followed, so a region that is busy elsewhere does not pull the view away.
    const { transitions } = this.#data;
    const arrow = fresh.find(
      (key) => key[0] === "t" && this.#isInSight(`s${transitions[Number(key.slice(1))].source}`),
    );
    if (arrow && !this.selected) this.#reveal(`s${transitions[Number(arrow.slice(1))].targets[0]}`);
  }
}
