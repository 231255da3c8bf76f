// Turns a scenario into a session's record, and a record into a scenario.
import { writeDuration, writeStimulus } from "./scenario.mjs";
import { endsInDespawn } from "./session.mjs";
/** @import { Command, Stimulus } from "./scenario.mjs" */
/** @import { Session } from "./session.mjs" */

/** Gathers what is done between two ticks, and records it with the second. */
class Replay {
  /** @type {Stimulus[]} */
  pending = [];
  /** The latest reload, which says what the names mean. @type {Stimulus[]} */
  #reload = [];
  #saved;
  #session;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#saved = this.#place();
  }

  #place() {
    return { moment: this.#session.cursor, pending: this.pending.slice(), reload: this.#reload };
  }

  #restore() {
    const { moment, pending, reload } = this.#saved;
    this.#session.goTo(moment);
    this.#session.dropFuture();
    this.pending = reload === this.#reload ? pending.slice() : [...pending, ...this.#reload];
  }

  /** @param {Command} command */
  take(command) {
    const session = this.#session;
    switch (command.kind) {
      case "reload":
      case "set":
      case "send":
      case "seed":
        session.check([...this.#reload, command]);
        this.pending.push(command);
        if (command.kind === "reload") this.#reload = [command];
        break;
      case "tick":
        if (!command.times) break;
        session.record(this.pending.splice(0), Number(command.duration) * command.times);
        if (session.hasLooped) throw new RangeError("the chart loops");
        break;
      case "despawn":
        session.record([...this.pending.splice(0), command], 0);
        break;
      case "save":
        this.#saved = this.#place();
        break;
      case "restore":
        this.#restore();
    }
  }
}

/**
 * Records a scenario in place of what there was, and goes to its start.
 * Returns why it was not played to its end, or "".
 * @param {Session} session @param {(Command & { line: number })[]} commands
 */
export function replayScenario(session, commands) {
  session.clear();
  const replay = new Replay(session);
  let [line, trouble] = [0, ""];
  try {
    for (const command of commands) {
      line = command.line;
      replay.take(command);
    }
    if (replay.pending.length) session.record(replay.pending, 0);
  } catch (error) {
    trouble = `line ${line}: ${/** @type {Error} */ (error).message}`;
  }
  if (!session.segments.length) session.restart();
  session.goTo({ segment: 0, time: 0 });
  return trouble;
}

/** The whole record as a scenario. @param {Session} session */
export function writeScenario({ segments, versions, firstChart }) {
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
