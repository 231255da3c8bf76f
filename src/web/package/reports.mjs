// Turns the runtime's reports into objects.
import { FLAGS, ITEM_KINDS, REPORT } from "./structs.mjs";
import { readValue, toSeconds, VALUE_SIZE } from "./values.mjs";
import { errorCode, textAt } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { Chart } from "./chart.mjs" */

/** In the order of stance.h. @type {Stance.ReportKind[]} */
export const REPORT_KINDS = [
  "play",
  "stop",
  "emit",
  "marker",
  "open",
  "close",
  "finish",
  "done",
  "error",
  "enter",
  "exit",
  "transition",
  "rate",
  "despawn",
  "lost",
  "held",
  "taken",
  "expired",
  "discarded",
  "ignored",
];

/** @param {Stance.ReportKind} kind @param {number} address @param {Chart} chart */
function readFields(kind, address, chart) {
  const field = REPORT.get.bind(REPORT, address);
  // After a reload, a report may name what the chart no longer has.
  const name = () => chart.nameOf(field("id")) ?? textAt(field("name"));
  const layer = () => chart.nameOf(field("layer")) ?? textAt(field("layerName"));
  const place = () => ({ file: textAt(field("file")), line: field("line") });
  const has = (/** @type {keyof FLAGS} */ flag) => !!(field("flags") & FLAGS[flag]);
  const fade = () => ({ fade: toSeconds(field("fade")), ease: has("eased") });
  const playback = () => ({
    layer: layer(),
    clip: name(),
    start: toSeconds(field("start")),
    rate: field("rate"),
    loop: field("loop") !== 0,
    pingpong: has("pingpong"),
  });
  switch (kind) {
    case "play":
      return Object.assign(playback(), fade(), { sync: has("synced"), previous: chart.nameOf(field("previous")) });
    case "rate":
      return playback();
    case "stop":
      return { layer: layer(), clip: name(), ...fade() };
    case "finish":
      return { layer: layer(), clip: name() };
    case "marker":
      return { layer: layer(), marker: name() };
    case "open":
    case "close":
      return { layer: layer(), window: name() };
    case "emit": {
      const first = field("arguments");
      const args = Array.from({ length: field("argumentCount") }, (_, i) => readValue(first + i * VALUE_SIZE, chart));
      return { signal: name(), args };
    }
    case "enter":
    case "exit":
      return { state: chart.states[field("index")] };
    case "transition":
      return { index: field("index"), state: chart.sources[field("index")], ...place() };
    case "held":
    case "taken":
    case "expired":
    case "ignored":
      return { event: name() };
    case "discarded":
      return { event: name(), by: chart.nameOf(field("previous")) };
    case "lost":
      return { what: ITEM_KINDS[field("itemKind")], name: textAt(field("name")) };
    case "error": {
      const code = errorCode(field("status"));
      const claim = code === "never" ? chart.nevers[field("index")] : "";
      return { code, message: textAt(field("name")) + (claim ? `: ${claim}` : ""), ...place() };
    }
    default:
      return {};
  }
}

/** @param {number} address @param {Chart} chart @param {Stance.Instance<any>[]} instances By slot. */
export function readReport(address, chart, instances) {
  const kind = REPORT_KINDS[REPORT.get(address, "kind")];
  const time = toSeconds(REPORT.get(address, "time"));
  const report = { kind, time, instance: instances[REPORT.get(address, "slot")] };
  return /** @type {Stance.Report<any>} */ (Object.assign(report, readFields(kind, address, chart)));
}
