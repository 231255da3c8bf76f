// What can only be read: the chart's own values, its timers, and the pose with its curves and travels.
import { byId, fillSection, html } from "../dom.mjs";
import { formatValue, SECOND } from "../record/trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Session } from "../record/session.mjs" */

const SPEED_SPAN = SECOND / 60;

/** @param {string} name @param {string} value */
function readout(name, value) {
  return html("div", { class: "row", title: name }, [html("span", {}, [name]), html("code", {}, [value])]);
}

/** @param {Stance.Sample} sample */
function poseRow({ layer, clip, time, rate, weight }) {
  const row = readout(clip, `${rate < 0 ? "◂ " : ""}${Math.round(time * 1000)} ms × ${weight.toFixed(2)}`);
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
  #session;
  #listsVars;
  /** The most rows that each section has had. @type {Map<string, number>} */
  #room = new Map();

  /** @param {Session} session @param {boolean} listsVars */
  constructor(session, listsVars) {
    this.#session = session;
    this.#listsVars = listsVars;
  }

  /** A section never shrinks, which would scroll the panel under the pointer. @param {string} id @param {Node[]} rows */
  #fill(id, rows) {
    const room = Math.max(this.#room.get(id) ?? 0, rows.length);
    this.#room.set(id, room);
    byId(id).style.setProperty("--rows", String(room));
    fillSection(id, rows, room > 0);
  }

  /** Each travel's speed just before the cursor. */
  #travelRows() {
    const { chart, record, cursor } = this.#session;
    const from = record.momentAt(cursor.time - SPEED_SPAN);
    const steps = chart.travels.length ? this.#session.travelBetween(from, cursor) : [];
    return chart.travels.map((name) => {
      const distance = steps.reduce((sum, step) => sum + (step.get(name) ?? 0), 0);
      return readout(name, `${((distance * SECOND) / (cursor.time - from.time || 1)).toFixed(2)} a second`);
    });
  }

  draw() {
    const { hero, chart } = this.#session;
    const vars = chart.values.filter(({ kind }) => kind === "var");
    if (this.#listsVars)
      this.#fill(
        "values",
        vars.map((value) => readout(value.name, formatValue(value, hero.get(value.name)))),
      );
    this.#fill("curves", [
      ...chart.curves.map((name) => readout(name, hero.curve(name).toFixed(3))),
      ...this.#travelRows(),
    ]);
    this.#fill("pose", hero.pose().map(poseRow));
    this.#fill("timers", [
      ...chart.timers.filter((name) => hero.running(name)).map((name) => timeLeft(name, hero.timeLeft(name))),
      ...hero.heldEvents().map(({ event, left }) => timeLeft(`held ${event}`, left)),
      ...hero.timers().map(({ state, left }) => timeLeft(state.name, left)),
    ]);
  }
}
