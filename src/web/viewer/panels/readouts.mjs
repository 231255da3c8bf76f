// What can only be read: the chart's own values, its timers and the pose.
import { byId, fillSection, html } from "../dom.mjs";
import { formatValue } from "../record/trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */

/** @param {string} name @param {string} value */
function readout(name, value) {
  return html("div", { class: "row", title: name }, [html("span", {}, [name]), html("code", {}, [value])]);
}

/** @param {Stance.Sample} sample */
function poseRow({ layer, clip, time, weight }) {
  const row = readout(clip, `${Math.round(time * 1000)} ms × ${weight.toFixed(2)}`);
  row.title = `${clip} on ${layer}`;
  row.classList.add("sample");
  row.style.setProperty("--weight", `${weight * 100}%`);
  return row;
}

/** @param {string} name @param {number} seconds */
function timeLeft(name, seconds) {
  return readout(name, `${Math.ceil(seconds * 1000 - 1e-6)} ms left`);
}

export class Readouts {
  #hero;
  /** The most rows that each section has had. @type {Map<string, number>} */
  #room = new Map();

  /** @param {Stance.Instance} hero */
  constructor(hero) {
    this.#hero = hero;
  }

  /** A section never shrinks, which would scroll the panel under the pointer. @param {string} id @param {Node[]} rows */
  #fill(id, rows) {
    const room = Math.max(this.#room.get(id) ?? 0, rows.length);
    this.#room.set(id, room);
    byId(id).style.setProperty("--rows", String(room));
    fillSection(id, rows, room > 0);
  }

  draw() {
    const hero = this.#hero;
    const vars = hero.group.chart.values.filter(({ kind }) => kind === "var");
    this.#fill(
      "values",
      vars.map((value) => readout(value.name, formatValue(value, hero.get(value.name)))),
    );
    this.#fill("pose", hero.pose().map(poseRow));
    this.#fill(
      "timers",
      hero.timers().map(({ state, left }) => timeLeft(state.name, left)),
    );
  }
}
