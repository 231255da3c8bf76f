// The live picture of the chart: which states are folded, which are lit, and what is selected.
import { byId, clamp, html } from "../dom.mjs";
import { Boxes } from "./boxes.mjs";
import { findLevels, lineage, pathOf } from "./levels.mjs";
import { connectSearch } from "./search.mjs";
import { Viewport } from "./viewport.mjs";
/** @import { ViewerData } from "../data.d.mts" */
/** @import { Key } from "./boxes.mjs" */

/**
 * The user's choices, which outlast an edit of the chart. `folds` has, by path, the states that the user has
 * opened (true) or folded (false).
 * @typedef {{ isOutline: boolean, showsAll: boolean, showsLabels: boolean, folds: Map<string, boolean> }} Look
 */

/** A chart of up to this many states opens unfolded, and with labels. */
const SMALL_CHART = 20;

/** @param {ViewerData} data @returns {Look} */
export function firstLook(data) {
  const isSmall = data.states.length <= SMALL_CHART;
  return { isOutline: false, showsAll: isSmall, showsLabels: isSmall, folds: new Map() };
}

/** @param {Key} key */
export function numberOf(key) {
  return Number(key.slice(1));
}

export class Diagram {
  /** A state, or the transitions of an arrow. @type {Key[]} */
  selected = [];
  #data;
  #levels;
  #look;
  #boxes;
  #viewport = new Viewport((target, isDouble) => this.#click(target, isDouble));
  /** @type {Set<number>} */
  #active = new Set();
  /** Those that hold what is selected. @type {Set<number>} */
  #aroundSelected = new Set();
  /** @type {number[]} */
  #leaves = [];
  /** @type {Key[]} */
  #taken = [];
  /** @type {Element[]} */
  #lit = [];
  #onSelect;

  /** @param {ViewerData} data @param {Look} look @param {() => void} onSelect */
  constructor(data, look, onSelect) {
    this.#data = data;
    this.#levels = findLevels(data);
    this.#look = look;
    this.#onSelect = onSelect;
    this.#boxes = this.#makeBoxes();
    /** @type {Record<string, () => Partial<Look>>} */
    const choices = {
      "show-diagram": () => ({ isOutline: false }),
      "show-outline": () => ({ isOutline: true }),
      "show-active": () => ({ showsAll: false, folds: new Map() }),
      "show-all": () => ({ showsAll: true, folds: new Map() }),
      "show-labels": () => ({ showsLabels: !look.showsLabels }),
    };
    for (const [id, choice] of Object.entries(choices)) byId(id).onclick = () => this.#choose(choice());
    connectSearch(data, (key) => {
      this.select([key]);
      this.#viewport.element.focus();
    });
    this.#viewport.element.onkeydown = (event) => this.#press(event);
  }

  #makeBoxes() {
    const { isOutline, showsAll, showsLabels } = this.#look;
    const pressed = { diagram: !isOutline, outline: isOutline, active: !showsAll, all: showsAll, labels: showsLabels };
    for (const [name, isPressed] of Object.entries(pressed)) byId(`show-${name}`).ariaPressed = String(isPressed);
    byId("zoom").hidden = byId("show-labels").hidden = isOutline;
    const boxes = new Boxes(this.#data, this.#levels, isOutline);
    boxes.element.classList.toggle("plain", !showsLabels && !isOutline);
    this.#viewport.show(boxes.element);
    return boxes;
  }

  /** @param {Partial<Look>} choice */
  #choose(choice) {
    Object.assign(this.#look, choice);
    this.#boxes = this.#makeBoxes();
    this.fit();
  }

  /** @param {number} id */
  #isOpen(id) {
    const { folds, showsAll } = this.#look;
    const chosen = folds.size ? folds.get(pathOf(this.#data, id)) : undefined;
    return this.#aroundSelected.has(id) || (chosen ?? (showsAll || this.#active.has(id)));
  }

  #arrange() {
    this.#viewport.resize(this.#boxes.arrange((id) => this.#isOpen(id)));
    this.#light();
  }

  /** Fits the picture to its panel, with as many of the active states in sight as it holds, the first above all. */
  fit() {
    this.#arrange();
    this.#viewport.fit();
    const wanted = this.selected.length ? [this.#stateOf(this.selected[0])] : [...this.#leaves].reverse();
    for (const id of wanted) this.#viewport.reveal(this.#placeOf(id));
  }

  /** @param {Key} key */
  #stateOf(key) {
    return key[0] === "s" ? numberOf(key) : this.#data.transitions[numberOf(key)].source;
  }

  /** A state, or the folded one that hides it. @param {number} id */
  #shownFor(id) {
    return lineage(this.#data, id).find((state) => state > 0 && !this.#isOpen(state)) ?? id;
  }

  /** @param {number} id */
  #placeOf(id) {
    return this.#boxes.placeOf(this.#shownFor(id));
  }

  #light() {
    const { parts } = this.#boxes;
    // A transition without an arrow is shown by its state.
    const partsOf = (/** @type {Key} */ key) =>
      parts.get(key) ?? parts.get(`s${this.#shownFor(this.#stateOf(key))}`) ?? [];
    const marks = {
      active: [...this.#active].flatMap((id) => parts.get(`s${id}`) ?? []),
      taken: this.#taken.flatMap(partsOf),
      selected: this.selected.flatMap(partsOf),
    };
    for (const part of this.#lit) part.classList.remove(...Object.keys(marks));
    for (const [name, marked] of Object.entries(marks)) for (const part of marked) part.classList.add(name);
    this.#lit = Object.values(marks).flat();
  }

  /** @param {number} id */
  #toggle(id) {
    if (!this.#levels[id].children.length) return;
    this.#look.folds.set(pathOf(this.#data, id), !this.#isOpen(id));
    if (this.#aroundSelected.has(id)) this.select([`s${id}`]);
    this.#arrange();
    this.#viewport.reveal(this.#placeOf(id));
  }

  /** @param {Element} target @param {boolean} isDouble */
  #click(target, isDouble) {
    const keys = target.closest("[data-key]")?.getAttribute("data-key")?.split(" ") ?? [];
    if (keys[0]?.[0] === "s" && (isDouble || target.matches(".fold"))) this.#toggle(numberOf(keys[0]));
    else this.select(keys, false);
  }

  /** The up and down arrows go through each state and then its transitions. @param {KeyboardEvent} event */
  #press(event) {
    const [current] = this.selected;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter" && current) this.#toggle(this.#stateOf(current));
    if (!step) return;
    event.preventDefault();
    const groups = this.#data.states.map((_, id) => [`s${id}`]);
    this.#data.transitions.forEach(({ source }, index) => groups[source].push(`t${index}`));
    const order = groups.flat();
    this.select([order[clamp(order.indexOf(current) + step, 0, order.length - 1)]]);
  }

  /** @param {Key[]} keys @param {boolean} reveals Whether to unfold what holds them, and scroll there. */
  select(keys, reveals = true) {
    const state = keys.length ? this.#stateOf(keys[0]) : 0;
    const around = lineage(this.#data, reveals ? state : this.#shownFor(state)).slice(0, -1);
    this.selected = keys;
    this.#aroundSelected = new Set(around);
    this.#arrange();
    this.#onSelect();
    if (reveals && keys.length) this.#viewport.reveal(this.#placeOf(state));
  }

  /** A button for each active leaf, since a large diagram does not show them all at once. */
  #listLeaves() {
    const buttons = this.#leaves.map((id) => {
      const { name, parent } = this.#data.states[id];
      const around = parent > 0 ? `${this.#data.states[parent].name}.` : "";
      const button = html("button", { title: "Show in the diagram" }, [html("small", {}, [around]), name]);
      button.onclick = () => this.select([`s${id}`]);
      return button;
    });
    byId("leaves").replaceChildren(...buttons);
  }

  /** @param {number[]} active */
  #activate(active) {
    const parents = new Set(active.map((id) => this.#data.states[id].parent));
    const leaves = active.filter((id) => !parents.has(id));
    const fresh = leaves.find((id) => !this.#active.has(id));
    // Only what starts in sight is followed, so a region that is busy elsewhere does not pull the view away.
    const follows = this.#leaves.some((id) => !leaves.includes(id) && this.#viewport.isInSight(this.#placeOf(id)));
    const folding = [...this.#active, ...active].filter((id) => this.#levels[id].children.length);
    const wereOpen = folding.map((id) => this.#isOpen(id));
    this.#active = new Set(active);
    this.#leaves = leaves;
    this.#listLeaves();
    if (folding.some((id, index) => this.#isOpen(id) !== wereOpen[index])) this.#arrange();
    if (follows && fresh !== undefined && !this.selected.length) this.#viewport.reveal(this.#placeOf(fresh));
  }

  /** @param {number[]} active @param {Key[]} taken The transitions of the latest instant that had any. */
  draw(active, taken) {
    const hasMoved = active.join() !== [...this.#active].join();
    if (hasMoved) this.#activate(active);
    if (!hasMoved && taken.join() === this.#taken.join()) return;
    this.#taken = taken;
    this.#light();
  }
}
