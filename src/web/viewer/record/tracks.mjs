// Sorts a record's entries into the rows of the timeline.
import { flicksOf, formatReport, formatStimulus, formatValue, valueOf } from "./trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Entry, Record, Situation } from "./record.mjs" */
/** @import { Stimulus } from "./scenario.mjs" */

/**
 * Times are in flicks, and a span that is still going on ends at Infinity.
 * @typedef {{ name: string, isBackward: boolean, start: number, end: number, fadeIn: number, fadeOut: number, finish: number }} Span
 * @typedef {{ kind: string, name: string, start: number }} Flag
 * @typedef {{ start: number, value: number, text: string }} Level What an input is from a time on.
 * @typedef {"clips" | "window" | "flags" | "number" | "bool" | "enum"} TrackKind
 * @typedef {{ kind: TrackKind, name: string, layer: string, spans: Span[], flags: Flag[], levels: Level[],
 *   low: number, high: number }} Track
 */

/** The rows that belong to no layer, before those of the inputs. */
const LOOSE_ROWS = ["signals", "errors", "events", "not taken", "held"];

export class Tracks {
  /** @type {Map<string, Track>} */
  #tracks = new Map();
  /** @type {Record | undefined} */
  #record;
  #entriesRead = 0;
  #windowsOf;

  /** @param {(chart: Stance.Chart, clip: string) => string[]} windowsOf */
  constructor(windowsOf) {
    this.#windowsOf = windowsOf;
  }

  /** @param {TrackKind} kind @param {string} layer "" for what belongs to no layer. @param {string} name */
  #track(kind, layer, name) {
    const key = `${kind}\n${layer}\n${name}`;
    const track = this.#tracks.get(key) ?? { kind, layer, name, spans: [], flags: [], levels: [], low: 0, high: 0 };
    this.#tracks.set(key, track);
    return track;
  }

  /** @param {Track} track @param {number} time @param {number} fade */
  #endSpan(track, time, fade) {
    const span = track.spans.at(-1);
    if (span?.end === Infinity) Object.assign(span, { end: time, fadeOut: fade });
  }

  /** @param {Track} track @param {string} name @param {number} time @param {number} fade */
  #startSpan(track, name, time, fade, isBackward = false) {
    this.#endSpan(track, time, fade);
    track.spans.push({ name, isBackward, start: time, end: Infinity, fadeIn: fade, fadeOut: 0, finish: Infinity });
  }

  /** Those of one moment share a flag. @param {string} row @param {string} kind @param {string} name @param {number} start */
  #addFlag(row, kind, name, start, layer = "") {
    const { flags } = this.#track("flags", layer, row);
    const last = flags.at(-1);
    if (last?.start === start && last.kind === kind) last.name += `, ${name}`;
    else flags.push({ kind, name, start });
  }

  /** @param {Stance.Report} report @param {Entry} entry */
  #addReport(report, { time, chart }) {
    const layer = "layer" in report ? report.layer : "";
    const clips = () => this.#track("clips", layer, layer);
    if (report.kind === "play") this.#startSpan(clips(), report.clip, time, flicksOf(report.fade), report.rate < 0);
    if (report.kind === "rate" && clips().spans.at(-1)?.isBackward !== report.rate < 0)
      this.#startSpan(clips(), report.clip, time, 0, report.rate < 0);
    if (report.kind === "stop") this.#endSpan(clips(), time, flicksOf(report.fade));
    if (report.kind === "finish") Object.assign(clips().spans.at(-1) ?? {}, { finish: time });
    if (report.kind === "open") this.#startSpan(this.#track("window", layer, report.window), report.window, time, 0);
    if (report.kind === "close") this.#endSpan(this.#track("window", layer, report.window), time, 0);
    if (report.kind === "marker") this.#addFlag("markers", "marker", report.marker, time, layer);
    if (report.kind === "emit" || report.kind === "done")
      this.#addFlag("signals", "signal", formatReport(report, chart).replace(/^emit /, ""), time);
    if ("event" in report) this.#addEventReport(report, time);
    if (report.kind === "error") this.#addFlag("errors", "fault", report.code, time);
  }

  /** An event that is held has a row, and one that is never taken a flag. @param {{ kind: string, event: string }} report @param {number} time */
  #addEventReport({ kind, event }, time) {
    const row = `held ${event}`;
    const held = kind === "held" ? this.#track("window", "", row) : this.#tracks.get(`window\n\n${row}`);
    if (held && kind === "held") this.#startSpan(held, row, time, 0);
    else if (held) this.#endSpan(held, time, 0);
    if (kind !== "held" && kind !== "taken") this.#addFlag("not taken", "missed", `${event} ${kind}`, time);
  }

  /** @param {string} name @param {Stance.Value} value @param {Entry} entry */
  #addInput(name, value, { time, chart }) {
    const typed = chart.values.find((other) => other.name === name);
    if (!typed) return;
    const track = this.#track(typed.type === "bool" || typed.type === "enum" ? typed.type : "number", "", name);
    const number = typeof value === "string" ? typed.members.indexOf(value) : Number(value);
    if (number === track.levels.at(-1)?.value) return;
    track.levels.push({ start: time, value: number, text: formatValue(typed, value) });
    track.low = Math.min(track.low, number);
    track.high = Math.max(track.high, number);
  }

  /** @param {Stimulus} stimulus @param {Entry} entry */
  #addStimulus(stimulus, entry) {
    if (stimulus.kind === "set") this.#addInput(stimulus.name, valueOf(stimulus.value), entry);
    if (stimulus.kind === "set" || stimulus.kind === "seed") return;
    const name = formatStimulus(stimulus, entry.chart).replace(/^send /, "");
    this.#addFlag("events", stimulus.kind === "send" ? "event" : "jump", name, entry.time);
  }

  /** A span that the situation has too goes on unbroken. @param {Situation} situation @param {Entry} entry */
  #addSituation({ pose, windows, held, inputs }, entry) {
    /** @type {Map<Track, string>} */
    const going = new Map();
    const current = pose.filter(({ outgoing }) => !outgoing).sort((a, b) => a.weight - b.weight);
    for (const [layer, clip] of new Map(current.map((sample) => [sample.layer, sample.clip]))) {
      going.set(this.#track("clips", layer, layer), clip);
      for (const name of this.#windowsOf(entry.chart, clip))
        if (windows.includes(name)) going.set(this.#track("window", layer, name), name);
    }
    for (const event of held) going.set(this.#track("window", "", `held ${event}`), `held ${event}`);
    for (const track of this.#tracks.values()) {
      const [name, span] = [going.get(track), track.spans.at(-1)];
      if (name === undefined) this.#endSpan(track, entry.time, 0);
      else if (span?.name !== name || span.end !== Infinity) this.#startSpan(track, name, entry.time, 0);
    }
    for (const [name, value] of inputs) this.#addInput(name, value, entry);
  }

  /** The rows: layer by layer, each with its clips first, and last the inputs that changed. @param {Record} record */
  of(record) {
    const { entries } = record;
    const { layers, signals } = entries[entries.length - 1].chart;
    if (record !== this.#record) {
      this.#record = record;
      this.#entriesRead = 0;
      this.#tracks.clear();
      // A chart with layers of its own may never use `base`.
      for (const layer of layers.slice(layers.length > 1 ? 1 : 0)) this.#track("clips", layer, layer);
      if (signals.length) this.#track("flags", "", "signals");
    }
    while (this.#entriesRead < entries.length) {
      const entry = entries[this.#entriesRead++];
      if (entry.report) this.#addReport(entry.report, entry);
      if (entry.stimulus) this.#addStimulus(entry.stimulus, entry);
      if (entry.situation) this.#addSituation(entry.situation, entry);
    }
    const rows = [...this.#tracks.values()].filter(({ levels }) => levels.length !== 1);
    const everyLayer = [...new Set([...layers, ...rows.map(({ layer }) => layer).filter(Boolean)])];
    const place = (/** @type {Track} */ { layer, kind, name }) =>
      layer
        ? everyLayer.indexOf(layer)
        : everyLayer.length +
          (kind === "flags" ? LOOSE_ROWS.indexOf(name) : LOOSE_ROWS.length - Number(kind === "window"));
    return rows.sort((a, b) => place(a) - place(b));
  }
}
