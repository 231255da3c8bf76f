// The latest lines of the trace, up to the cursor, with what the game did among them.
import { byId, html } from "../dom.mjs";
import { formatEventReport, formatMilliseconds, formatReport, formatStimulus, SECOND } from "../record/trace.mjs";
/** @import { Entry } from "../record/record.mjs" */
/** @import { Session } from "../record/session.mjs" */

const ROW_LIMIT = 200;
const RUN_GAP = SECOND / 5;
const SEARCH_LIMIT = 20_000;

/** @param {Entry} entry */
function wordsOf({ report, stimulus, chart }) {
  if (report?.kind === "lost") return `lost the ${report.what} ${report.name}`;
  if (report)
    return report.kind === "error" ? report.message : formatEventReport(report) || formatReport(report, chart);
  return stimulus ? formatStimulus(stimulus, chart) : "";
}

export class Log {
  #session;
  #pick;
  /** @type {Entry | undefined} */
  #last;
  /** @type {WeakMap<Entry, HTMLElement | undefined>} */
  #rows = new WeakMap();

  /** @param {Session} session @param {(entry: Entry) => void} pick */
  constructor(session, pick) {
    this.#session = session;
    this.#pick = pick;
  }

  /** @param {Entry} entry */
  #makeRow(entry) {
    const { report, stimulus } = entry;
    const words = wordsOf(entry);
    if (!words) return undefined;
    const time = html("time", {}, [formatMilliseconds(this.#session.record.clockAt(entry) / SECOND)]);
    const row = html("div", { class: report?.kind ?? `stimulus ${stimulus?.kind}` }, [time, ` ${words}`]);
    row.title = stimulus?.kind === "send" || (report && "event" in report) ? "Go there, and ask why" : "Go there";
    row.onclick = () => getSelection()?.isCollapsed && this.#pick(entry);
    return row;
  }

  draw() {
    const { record, heard } = this.#session;
    if (record.entries[heard - 1] === this.#last) return;
    this.#last = record.entries[heard - 1];
    const rows = [];
    // An input may change on every frame. Of such a run, only the last value between two other lines is listed.
    /** When each was set next. @type {Map<string | undefined, number>} */
    const inputs = new Map();
    for (let i = heard - 1; i >= Math.max(heard - SEARCH_LIMIT, 0) && rows.length < ROW_LIMIT; i--) {
      const entry = record.entries[i];
      const input = entry.stimulus?.kind === "set" ? entry.stimulus.name : undefined;
      const isOvertaken = (inputs.get(input) ?? Infinity) - entry.time < RUN_GAP;
      if (input !== undefined) inputs.set(input, entry.time);
      if (isOvertaken) continue;
      if (!this.#rows.has(entry)) this.#rows.set(entry, this.#makeRow(entry));
      const row = this.#rows.get(entry);
      if (row) rows.push(row);
      if (row && input === undefined) inputs.clear();
    }
    byId("trace").replaceChildren(...rows.reverse());
    byId("trace").scrollTop = byId("trace").scrollHeight;
  }
}
