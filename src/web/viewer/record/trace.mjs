// Writes reports, values and poses in the words of `stance run`.
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Literal, Stimulus } from "./scenario.mjs" */

export const SECOND = 705600000;
export const MILLISECOND = 705600;

export const PLAIN_NAME = /[\p{L}\p{Nl}_](?:[\p{L}\p{Nl}\p{M}\p{Nd}_]|\u200c|\u200d)*/u;
const RESERVED_WORDS = new Set(["true", "false", "and", "or", "not", "if", "else", "reenter"]);

// A weight that is exactly half way, such as 0.0125, may lie just below that as a double.
const WEIGHT_ERROR = 1e-9;

/** @param {number} seconds As the runtime gave them. */
export function flicksOf(seconds) {
  return Math.round(seconds * SECOND);
}

/** With quotes if a chart needs them. @param {string} name */
export function formatName(name) {
  return PLAIN_NAME.exec(name)?.[0] === name && !RESERVED_WORDS.has(name) ? name : `"${name}"`;
}

/** @param {Stance.StateInfo} state @returns {string} */
export function formatPath(state) {
  return (state.parent?.parent ? `${formatPath(state.parent)}.` : "") + formatName(state.name);
}

/** With three decimals, halves rounded up. @param {number} seconds */
export function formatMilliseconds(seconds) {
  return (Math.round(flicksOf(seconds) / (MILLISECOND / 1000)) / 1000).toFixed(3);
}

/** Like C's `%g`, in which an exact half rounds to even. @param {number} number */
export function formatFloat(number) {
  const isHalf = /^-?\d\.\d{4}[02468]50*e/.test(number.toExponential(40));
  const [digits, power] = (isHalf ? number * (1 - 1e-9) : number).toExponential(5).split("e");
  const exponent = Number(power);
  if (exponent >= -4 && exponent < 6) return String(Number(`${digits}e${power}`));
  return `${Number(digits)}e${power[0]}${power.slice(1).padStart(2, "0")}`;
}

/** @param {Pick<Stance.Typed, "type">} typed @param {Stance.Value} value */
export function formatValue({ type }, value) {
  if (type === "float") return formatFloat(Number(value));
  if (type === "duration") return `${Number(formatMilliseconds(Number(value)))}ms`;
  return type === "enum" ? formatName(String(value)) : String(value);
}

/** As `get` would give it back. @param {Literal} literal @returns {Stance.Value} */
export function valueOf(literal) {
  return typeof literal === "bigint" ? Number(literal) / SECOND : literal;
}

/** What the game did, in the words of a trace. @param {Stimulus} stimulus @param {Stance.Chart} chart */
export function formatStimulus(stimulus, { values, events }) {
  if (stimulus.kind === "seed") return `seed ${stimulus.seed}`;
  if (stimulus.kind !== "set" && stimulus.kind !== "send") return stimulus.kind;
  const isNamed = (/** @type {{ name: string }} */ { name }) => name === stimulus.name;
  const types = stimulus.kind === "set" ? values.filter(isNamed) : (events.find(isNamed)?.parameters ?? []);
  const literals = stimulus.kind === "set" ? [stimulus.value] : stimulus.args;
  const words = types.map((typed, i) => formatValue(typed, valueOf(literals[i])));
  return [stimulus.kind, formatName(stimulus.name), ...words].join(" ");
}

/**
 * A trace line without its time, or "" for a report that has none.
 * @param {Stance.Report} report @param {Stance.Chart} chart The one that made it.
 */
export function formatReport(report, chart) {
  const words = (/** @type {string[]} */ ...names) => [report.kind, ...names.map(formatName)].join(" ");
  switch (report.kind) {
    case "enter":
    case "exit":
      return `${report.kind} ${formatPath(report.state)}`;
    case "emit": {
      const signal = chart.signals.find(({ name }) => name === report.signal);
      const values = signal?.parameters.map((parameter, i) => formatValue(parameter, report.args[i])) ?? [];
      return [words(report.signal), ...values].join(" ");
    }
    case "play":
    case "finish":
      return words(report.layer, report.clip);
    case "stop":
      return words(report.layer);
    case "marker":
      return words(report.layer, report.marker);
    case "open":
    case "close":
      return words(report.layer, report.window);
    case "done":
      return words();
    default:
      return "";
  }
}

/** A line about an event, as `stance run --why` has it, or "" for any other report. @param {Stance.Report} report */
export function formatEventReport(report) {
  return "event" in report ? `${report.kind} ${formatName(report.event)}` : "";
}

/** @param {Stance.Sample} sample */
export function formatSample({ layer, clip, time, frame, weight }) {
  const place = `at ${formatMilliseconds(time)} frame ${frame}`;
  return `pose ${formatName(layer)} ${formatName(clip)} ${place} weight ${(weight + WEIGHT_ERROR).toFixed(3)}`;
}
