// Sorts a session's reports into the rows of the timeline.
import { flicksOf, formatReport } from "./trace.mjs";
/** @import { Entry, Session } from "./session.mjs" */

/**
 * Times are in flicks, and a span that is still going on ends at Infinity.
 * @typedef {{ name: string, start: number, end: number, fadeIn: number, fadeOut: number, finish: number }} Span
 * @typedef {{ kind: "marker" | "signal" | "fault" | "event", name: string, start: number }} Flag
 * @typedef {{ kind: "clips" | "window" | "flags", name: string, layer: string, spans: Span[], flags: Flag[] }} Track
 */

export class Tracks {
  /** @type {Map<string, Track>} */
  #tracks = new Map();
  /** @type {Entry[]} */
  #entries = [];
  #entriesRead = 0;
  #segmentsRead = 0;

  /** @param {Track["kind"]} kind @param {string} layer "" for what belongs to no layer. @param {string} name */
  #track(kind, layer, name) {
    const key = `${kind}\n${layer}\n${name}`;
    const track = this.#tracks.get(key) ?? { kind, layer, name, spans: [], flags: [] };
    this.#tracks.set(key, track);
    return track;
  }

  /** @param {Track} track @param {number} time @param {number} fade */
  #endSpan(track, time, fade) {
    const span = track.spans.at(-1);
    if (span?.end === Infinity) Object.assign(span, { end: time, fadeOut: fade });
  }

  /** @param {Track} track @param {string} name @param {number} time @param {number} fade */
  #startSpan(track, name, time, fade) {
    this.#endSpan(track, time, fade);
    track.spans.push({ name, start: time, end: Infinity, fadeIn: fade, fadeOut: 0, finish: Infinity });
  }

  /** @param {Entry} entry */
  #add({ report, time, chart }) {
    const layer = "layer" in report ? report.layer : "";
    const clips = () => this.#track("clips", layer, layer);
    if (report.kind === "play") this.#startSpan(clips(), report.clip, time, flicksOf(report.fade));
    if (report.kind === "stop") this.#endSpan(clips(), time, flicksOf(report.fade));
    if (report.kind === "finish") Object.assign(clips().spans.at(-1) ?? {}, { finish: time });
    if (report.kind === "open") this.#startSpan(this.#track("window", layer, report.window), report.window, time, 0);
    if (report.kind === "close") this.#endSpan(this.#track("window", layer, report.window), time, 0);
    if (report.kind === "marker") {
      this.#track("flags", layer, "markers").flags.push({ kind: "marker", name: report.marker, start: time });
    }
    if (report.kind === "emit" || report.kind === "done") {
      const name = formatReport(report, chart).replace(/^emit /, "");
      this.#track("flags", "", "signals").flags.push({ kind: "signal", name, start: time });
    }
    if (report.kind === "error")
      this.#track("flags", "", "errors").flags.push({ kind: "fault", name: report.code, start: time });
  }

  /** The rows, layer by layer, each with its clips first. @param {Session} session */
  of(session) {
    const { layers } = session.firstChart;
    if (session.entries !== this.#entries) {
      this.#entries = session.entries;
      this.#entriesRead = this.#segmentsRead = 0;
      this.#tracks.clear();
      // A chart with layers of its own may never use `base`.
      for (const layer of layers.slice(layers.length > 1 ? 1 : 0)) this.#track("clips", layer, layer);
      if (session.firstChart.signals.length) this.#track("flags", "", "signals");
    }
    while (this.#entriesRead < this.#entries.length) this.#add(this.#entries[this.#entriesRead++]);
    while (this.#segmentsRead < session.segments.length) {
      const { stimuli, start } = session.segments[this.#segmentsRead++];
      for (const stimulus of stimuli) {
        if (stimulus.kind === "set" || stimulus.kind === "seed") continue;
        const name = stimulus.kind === "send" ? stimulus.name : stimulus.kind;
        this.#track("flags", "", "events").flags.push({ kind: "event", name, start });
      }
    }
    const everyLayer = new Set(session.charts.flatMap((chart) => chart.layers));
    const places = new Map([...everyLayer].map((layer, index) => [layer, index]));
    const place = (/** @type {Track} */ track) => places.get(track.layer) ?? places.size;
    return [...this.#tracks.values()].sort((a, b) => place(a) - place(b));
  }
}
