// A control for each input, predicate and event, and in a game for each var.
import { fillSection, html } from "../dom.mjs";
import { isSettable } from "../record/record.mjs";
import { flicksOf, formatFloat, MILLISECOND } from "../record/trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { ViewerData } from "../data.d.mts" */
/** @import { WatchedInstance } from "../live/game.mjs" */
/** @import { Literal, Send, Stimulus } from "../record/scenario.mjs" */

/**
 * @typedef {{ element: HTMLInputElement | HTMLSelectElement, read: () => Literal, show: (value: Stance.Value) => void }} Field
 */
/**
 * Does what `read` gives, or shows what it throws. All the moves of one drag have the same `gesture`.
 * @typedef {(read: () => Stimulus[], gesture?: object) => void} Act
 */

const SLIDER_STEPS = 100;
const NUMBER_LIMITS = { int: 2 ** 31 - 1, float: 3.4e38, duration: 1e12 };

let fieldCount = 0;

/** Durations are shown in milliseconds. @param {Stance.Typed} typed @param {Stance.Value} value */
function shownNumber({ type }, value) {
  if (type === "duration") return String(Number((flicksOf(Number(value)) / MILLISECOND).toFixed(3)));
  return type === "float" ? formatFloat(Number(value)) : String(value);
}

/** @param {Stance.Typed} typed @param {HTMLInputElement} element @returns {Field} */
function numberField(typed, element) {
  return {
    element,
    read() {
      const number = element.valueAsNumber * (typed.type === "duration" ? MILLISECOND : 1);
      if (!Number.isFinite(number)) throw new RangeError(`'${typed.name}' needs a number`);
      return typed.type === "duration" ? BigInt(Math.round(number)) : number;
    },
    show(value) {
      // An assignment would move the caret.
      if (element.value !== shownNumber(typed, value)) element.value = shownNumber(typed, value);
    },
  };
}

/** @param {Stance.Typed} typed @returns {Field} */
function makeField(typed) {
  const label = { "aria-label": typed.name };
  if (typed.type === "bool") {
    const element = html("input", { ...label, type: "checkbox", role: "switch" });
    return { element, read: () => element.checked, show: (value) => (element.checked = value === true) };
  }
  if (typed.type === "enum") {
    const element = html(
      "select",
      label,
      typed.members.map((member) => html("option", { value: member }, [member])),
    );
    return { element, read: () => element.value, show: (value) => (element.value = String(value)) };
  }
  const limit = NUMBER_LIMITS[typed.type];
  const range = { required: "", min: -limit, max: limit, step: typed.type === "int" ? 1 : "any" };
  return numberField(typed, html("input", { ...label, ...range, type: "number", value: 0 }));
}

/** It reaches a little past the numbers that matter. @param {Stance.Typed} typed @param {number[]} numbers */
function makeSlider(typed, numbers) {
  const [low, high] = [Math.min(...numbers), Math.max(...numbers)].map((end) => Number(shownNumber(typed, end)));
  // A stick that is compared with 0.2 still goes to 1.
  const least = typed.type === "float" && high > low ? 0.8 : 0;
  const reach = Math.max(high, -low, least) || { int: 8, duration: 800 }[/** @type {string} */ (typed.type)] || 4;
  const fine = 10 ** Math.floor(Math.log10((2 * reach) / SLIDER_STEPS));
  const step = typed.type === "int" ? Math.max(fine, 1) : fine;
  const max = Number((Math.ceil((reach * 1.25) / step) * step).toPrecision(6));
  return numberField(
    typed,
    html("input", { type: "range", "aria-label": `${typed.name} slider`, min: low < 0 ? -max : 0, max, step }),
  );
}

/** @param {Stance.Typed} typed @param {Field} field */
function labelled({ name, type }, field) {
  const unit = html("small", {}, [type === "duration" ? " ms" : ""]);
  // A label goes to the first control in it, unless it names one.
  field.element.id = `field-${++fieldCount}`;
  return html("label", { class: "row", title: name, for: field.element.id }, [
    html("span", {}, [name, unit]),
    field.element,
  ]);
}

export class Controls {
  /** @type {{ name: string, field: Field }[]} */
  #inputs = [];
  /** The number box that is being typed in. @type {Field | undefined} */
  #edited;
  /** The boxes of each event's parameters. @type {Map<string, Field[]>} */
  #parameters = new Map();
  #hero;
  #act;
  #game;
  /** For each input, the button that lets the game have it again. @type {Map<string, HTMLElement>} */
  #releases = new Map();

  /** @param {ViewerData} data @param {Stance.Instance} hero @param {Act} act @param {WatchedInstance} [game] */
  constructor(data, hero, act, game) {
    this.#game = game;
    this.#hero = hero;
    this.#act = act;
    const { values, events } = hero.group.chart;
    fillSection(
      "inputs",
      values.flatMap((value, index) => (isSettable(value) ? this.#inputRows(value, data.ranges[index]) : [])),
    );
    if (game)
      fillSection(
        "values",
        values.flatMap((value) => (value.kind === "var" ? this.#inputRows(value) : [])),
      );
    fillSection(
      "events",
      events.map((event) => this.#eventRow(event)),
    );
  }

  /** @param {Stance.ValueInfo} value @param {number[]} [range] None for no slider. */
  #inputRows(value, range) {
    const { name, type } = value;
    const field = makeField(value);
    const set = (/** @type {Field} */ from, /** @type {object | undefined} */ gesture = undefined) => {
      this.#edited = undefined;
      this.#act(() => [{ kind: "set", name, value: from.read() }], gesture);
    };
    field.element.oninput = () => (this.#edited = field);
    field.element.onblur = () => (this.#edited = undefined);
    field.element.onchange = () => set(field);
    this.#inputs.push({ name, field });
    const row = labelled(value, field);
    if (this.#game && range) field.element.before(this.#makeRelease(name));
    if (type === "bool" || type === "enum" || !range) return [row];

    const slider = makeSlider(value, [...range, Number(this.#hero.get(name))]);
    let drag = {};
    slider.element.oninput = () => set(slider, drag);
    slider.element.onchange = () => (drag = {});
    this.#inputs.push({ name, field: slider });
    return [row, slider.element];
  }

  /** @param {string} name */
  #makeRelease(name) {
    const button = html("button", { class: "release", title: `Let the game set ${name} again` }, ["held ×"]);
    button.onclick = () => this.#game?.release(name);
    this.#releases.set(name, button);
    return button;
  }

  /** @param {Stance.MessageInfo} event */
  #eventRow({ name, parameters }) {
    const fields = parameters.map(makeField);
    this.#parameters.set(name, fields);
    const form = html("form", { novalidate: "", class: parameters.length ? "with-parameters" : "" }, [
      html("button", { title: `Send ${name}` }, [name]),
      ...fields.map((field, index) => labelled(parameters[index], field)),
    ]);
    form.onsubmit = (submission) => {
      submission.preventDefault();
      this.#act(() => [{ kind: "send", name, args: fields.map((field) => field.read()) }]);
    };
    return form;
  }

  /** What an event's button would send, with 0 for a number that does not fit. @param {string} name @returns {Send} */
  usualSend(name) {
    const fields = this.#parameters.get(name) ?? [];
    return { kind: "send", name, args: fields.map(({ element, read }) => (element.validity.valid ? read() : 0)) };
  }

  draw() {
    for (const [name, button] of this.#releases) button.hidden = !this.#game?.held.includes(name);
    for (const { name, field } of this.#inputs) {
      // A game's value would overwrite what is about to be typed, or pull a slider from under the pointer.
      const isInHand = this.#game && field.element.matches("[type=number]:focus, select:focus, :active");
      if (field !== this.#edited && !isInHand) field.show(this.#hero.get(name));
    }
  }
}
