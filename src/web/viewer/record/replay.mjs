// Turns a scenario into a record, and a record into a scenario.
import { MissingVersion } from "./player.mjs";
import { endsInDespawn, Record } from "./record.mjs";
import { isStimulus, writeDuration, writeStimulus } from "./scenario.mjs";
/** @import { Player } from "./player.mjs" */
/** @import { Command, Stimulus } from "./scenario.mjs" */

/** @typedef {(Command & { line: number })[]} Scenario */

/** Gathers what is done between two ticks, and records it with the second. */
export class Replay {
  /** @type {Stimulus[]} */
  #pending = [];
  /** The latest reload, which outlasts a `restore`. @type {Stimulus | undefined} */
  #reload;
  #saved;
  #isLenient;

  /** @param {Record} record @param {boolean} isLenient Whether to skip an input or an event that the chart refuses. */
  constructor(record, isLenient) {
    this.#isLenient = isLenient;
    this.record = record;
    this.#saved = this.#place();
  }

  #place() {
    return { moment: this.record.end, pending: this.#pending.slice(), reload: this.#reload };
  }

  #restore() {
    const { moment, pending, reload } = this.#saved;
    this.record = this.record.branch(moment);
    this.#pending = this.#reload && this.#reload !== reload ? [...pending, this.#reload] : pending.slice();
  }

  /** @param {Command} command */
  take(command) {
    if (isStimulus(command)) this.#pending.push(command);
    if (command.kind === "reload") this.#reload = command;
    if (command.kind === "despawn") this.finish();
    if (command.kind === "save") this.#saved = this.#place();
    if (command.kind === "restore") this.#restore();
    if (command.kind === "tick" && command.times)
      this.record.add(this.#pending.splice(0), Number(command.duration) * command.times, this.#isLenient);
  }

  /** Records what no tick has followed. */
  finish() {
    if (this.#pending.length || !this.record.segments.length)
      this.record.add(this.#pending.splice(0), 0, this.#isLenient);
  }
}

/** A game that reloaded its chart may have used names that this version lacks. @param {Scenario} scenario */
function spansVersions(scenario) {
  return scenario.some(({ kind }) => kind === "reloaded");
}

/**
 * Throws a RangeError that names the first line which the chart refuses. It cannot tell past a reload of a
 * version that the page lacks.
 * @param {Player} player @param {Scenario} scenario
 */
export function checkScenario(player, scenario) {
  if (spansVersions(scenario)) return;
  player.returnTo(player.newborn);
  for (const command of scenario.filter(isStimulus)) {
    const before = player.keep();
    try {
      player.apply(command);
    } catch (error) {
      if (error instanceof MissingVersion) return;
      throw new RangeError(`line ${command.line}: ${/** @type {Error} */ (error).message}`);
    }
    if (command.kind === "send") player.returnTo(before);
  }
}

/** `trouble` says why it was not played to its end, or is "". @param {Player} player @param {Scenario} scenario */
export function recordScenario(player, scenario) {
  const replay = new Replay(new Record(player), spansVersions(scenario));
  let [line, trouble] = [0, ""];
  try {
    for (const command of scenario) {
      line = command.line;
      if (command.kind === "reload" && !player.versions.has(command.name)) throw new MissingVersion();
      replay.take(command);
      if (replay.record.hasLooped) throw new RangeError("the chart loops");
    }
    replay.finish();
  } catch (error) {
    trouble = `line ${line}: ${/** @type {Error} */ (error).message}`;
  }
  if (!replay.record.segments.length) replay.record.add([], 0);
  return { record: replay.record, trouble };
}

/** The whole record as a scenario. @param {Record} record */
export function writeScenario({ player, segments }) {
  const { versions, firstChart } = player;
  const lines = [];
  let chart = firstChart;
  for (const { stimuli, start, end } of segments) {
    for (const stimulus of stimuli) {
      if (stimulus.kind === "reload") chart = versions.get(stimulus.name) ?? chart;
      lines.push(writeStimulus(stimulus, chart, firstChart.fps));
    }
    if (!endsInDespawn(stimuli)) lines.push(`tick ${writeDuration(end - start, firstChart.fps)}`);
  }
  return `${lines.join("\n")}\n`;
}
