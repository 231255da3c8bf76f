// What can only be read: the chart's own values, its timers, the pose and the trace.
import { byId, fillSection, html } from "./dom.mjs";
import { formatMilliseconds, formatReport, formatValue } from "./trace.mjs";
/** @import { Entry, Session } from "./session.mjs" */

const TRACE_ENTRIES = 200;

/** @param {string} name @param {string} value */
function readout(name, value) {
  return html("div", { class: "row", title: name }, [html("span", {}, [name]), html("code", {}, [value])]);
}

/** @param {import("../package/index.d.mts").Sample} sample */
function poseRow({ layer, clip, time, weight }) {
  const row = readout(clip, `${Math.round(time * 1000)} ms × ${weight.toFixed(2)}`);
  row.title = `${clip} on ${layer}`;
  row.classList.add("sample");
  row.style.setProperty("--weight", `${weight * 100}%`);
  return row;
}

export class Readouts {
  #session;
  /** @type {Entry | undefined | null} */
  #lastTraced = null;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
  }

  #drawTrace() {
    const { entries, heard } = this.#session;
    if (entries[heard - 1] === this.#lastTraced) return;
    this.#lastTraced = entries[heard - 1];
    const rows = entries.slice(Math.max(heard - TRACE_ENTRIES, 0), heard).flatMap(({ report, chart }) => {
      const text = report.kind === "error" ? report.message : formatReport(report, chart);
      return text
        ? [html("div", { class: report.kind }, [html("time", {}, [formatMilliseconds(report.time)]), ` ${text}`])]
        : [];
    });
    byId("trace").replaceChildren(...rows);
    byId("trace").scrollTop = byId("trace").scrollHeight;
  }

  draw() {
    const { hero, chart } = this.#session;
    const owned = chart.values.filter(({ kind }) => kind === "var" || kind === "facing");
    fillSection(
      "values",
      owned.map((value) => readout(value.name, formatValue(value, hero.get(value.name)))),
    );
    fillSection("pose", hero.pose().map(poseRow));
    fillSection(
      "timers",
      hero.timers().map(({ state, left }) => readout(state.name, `${Math.ceil(left * 1000 - 1e-6)} ms left`)),
    );
    this.#drawTrace();
  }
}
