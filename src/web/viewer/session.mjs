// One instance, the record of all that was done to it, and a cursor that moves through that record.
//
// How time is cut into ticks changes nothing. So the record needs only a segment for each moment at which
// something was done, and any moment in a segment is reached from the segment's snapshot by one tick.
import { applyStimulus, writeDuration, writeStimulus } from "./scenario.mjs";
import { flicksOf, SECOND } from "./trace.mjs";
/** @import * as Stance from "../package/index.d.mts" */
/** @import { Command, Stimulus } from "./scenario.mjs" */

/**
 * All times are in flicks.
 * @typedef {{ snapshot: Uint8Array, stimuli: Stimulus[], start: number, end: number }} Segment
 * @typedef {{ segment: number, time: number }} Moment
 * @typedef {Moment & { report: Stance.Report }} Entry
 */

const LONGEST_SEGMENT = 10 * SECOND;

/** Of segments and reports together. */
const RECORD_LIMIT = 500_000;

/**
 * How many items at the start of a list pass a test that all later ones fail.
 * @template Item
 * @param {Item[]} items @param {(item: Item) => boolean} passes
 */
export function countLeading(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low;
}

export class Session {
  /** @type {Segment[]} */
  segments = [];
  /** Every report, in order. When some are dropped, this is a new list. @type {Entry[]} */
  entries = [];
  /** The errors among them. @type {Entry[]} */
  faults = [];
  /** @type {Moment} */
  cursor = { segment: -1, time: 0 };
  #isRecording = false;
  #hasLooped = false;
  #newborn;

  /** @param {Stance.Chart} chart */
  constructor(chart) {
    this.chart = chart;
    this.hero = chart.createGroup({ checkNever: true, onReport: (report) => this.#hear(report) }).spawn();
    this.hero.seed(0);
    this.#newborn = this.hero.snapshot();
    this.restart();
  }

  /** @param {Stance.Report} report */
  #hear(report) {
    if (!this.#isRecording || report.kind === "rate") return;
    const entry = { segment: this.segments.length - 1, time: flicksOf(report.time), report };
    if (report.kind === "error") {
      this.#hasLooped ||= report.code === "loop";
      // A `never` line that stays true is reported on every tick.
      const isSame = (/** @type {Entry} */ fault) =>
        fault.report.kind === "error" && fault.report.message === report.message;
      if (report.code === "never" && this.faults.some(isSame)) return;
      this.faults.push(entry);
    }
    this.entries.push(entry);
  }

  get end() {
    return { segment: this.segments.length - 1, time: this.segments.at(-1)?.end ?? 0 };
  }

  get isAtEnd() {
    return this.cursor.segment === this.end.segment && this.cursor.time === this.end.time;
  }

  /** How many of the entries have happened at the cursor. */
  get heard() {
    return countLeading(this.entries, (entry) => this.hasHappened(entry));
  }

  /** @param {Moment} moment */
  hasHappened({ segment, time }) {
    return segment < this.cursor.segment || (segment === this.cursor.segment && time <= this.cursor.time);
  }

  /** Segment -1 is before the first tick. @param {Moment} moment */
  goTo({ segment, time }) {
    const { snapshot = this.#newborn, stimuli = [], start = 0 } = this.segments[segment] ?? {};
    this.hero.restore(snapshot);
    for (const stimulus of stimuli) applyStimulus(this.hero, stimulus);
    if (segment >= 0) this.hero.tick(BigInt(time - start));
    this.cursor = { segment, time };
  }

  /** Goes to a time within the record, after all that was done at that time. @param {number} time */
  seek(time) {
    const within = Math.min(Math.max(Math.round(time), 0), this.end.time);
    this.goTo({ segment: countLeading(this.segments, ({ start }) => start <= within) - 1, time: within });
  }

  #dropFuture() {
    if (this.isAtEnd) return;
    this.entries = this.entries.slice(0, this.heard);
    this.faults = this.faults.filter((fault) => this.hasHappened(fault));
    this.segments.length = this.cursor.segment + 1;
    if (this.segments.length) this.segments[this.cursor.segment].end = this.cursor.time;
  }

  /** @param {Stimulus[]} stimuli */
  #startSegment(stimuli) {
    const snapshot = this.hero.snapshot();
    try {
      for (const stimulus of stimuli) applyStimulus(this.hero, stimulus);
    } catch (error) {
      this.hero.restore(snapshot);
      throw error;
    }
    this.#dropFuture();
    this.segments.push({ snapshot, stimuli, start: this.cursor.time, end: this.cursor.time });
  }

  /**
   * Applies the stimuli at the cursor and ticks. What was recorded after the cursor is dropped.
   * @param {Stimulus[]} stimuli @param {number} duration
   */
  record(stimuli, duration) {
    const current = this.segments[this.cursor.segment];
    let left = duration;
    let continues =
      current && !stimuli.length && !this.#hasLooped && this.cursor.time + left <= current.start + LONGEST_SEGMENT;
    do {
      if (this.entries.length + this.segments.length > RECORD_LIMIT) {
        throw new RangeError(`the record is full, at ${RECORD_LIMIT} reports and actions`);
      }
      if (continues) this.#dropFuture();
      else this.#startSegment(left === duration ? stimuli : []);
      const piece = Math.min(left, LONGEST_SEGMENT);
      this.#tick(piece);
      left -= piece;
      continues = false;
    } while (left > 0 && !this.#hasLooped);
  }

  // After a loop the clock has stood still, so it is read back.
  /** @param {number} duration */
  #tick(duration) {
    this.#hasLooped = false;
    this.#isRecording = true;
    try {
      this.hero.tick(BigInt(duration));
    } finally {
      this.#isRecording = false;
    }
    this.cursor = { segment: this.segments.length - 1, time: flicksOf(this.hero.clock) };
    this.segments[this.cursor.segment].end = this.cursor.time;
  }

  #clear() {
    this.goTo({ segment: -1, time: 0 });
    this.#dropFuture();
  }

  restart() {
    this.#clear();
    this.record([], 0);
  }

  /** Replays the record and, past its end, adds to it. @param {number} duration */
  advance(duration) {
    const time = this.cursor.time + duration;
    if (!this.isAtEnd) this.seek(time);
    if (time > this.end.time) this.record([], time - this.end.time);
  }

  /** Moves by a frame, or less if something was done sooner. @param {1 | -1} direction */
  step(direction) {
    const frame = Math.round(SECOND / this.chart.fps);
    const { segment, time } = this.cursor;
    const { start, end } = this.segments[segment];
    if (direction > 0 && this.isAtEnd) this.record([], frame);
    else if (direction > 0 && time + frame < end) this.goTo({ segment, time: time + frame });
    else if (direction > 0) this.goTo({ segment: Math.min(segment + 1, this.end.segment), time: end });
    else if (time > start || !segment) this.goTo({ segment, time: Math.max(time - frame, start) });
    else this.goTo({ segment: segment - 1, time: Math.max(time - frame, this.segments[segment - 1].start) });
  }

  /** Goes to the next or the previous moment at which something was reported. @param {1 | -1} direction */
  jump(direction) {
    const { segment, time } = this.cursor;
    const earlier = countLeading(
      this.entries,
      (entry) => entry.segment < segment || (entry.segment === segment && entry.time < time),
    );
    if (direction > 0) this.goTo(this.entries[this.heard] ?? this.end);
    else this.goTo(this.entries[earlier - 1] ?? { segment: 0, time: 0 });
  }

  /**
   * Records a scenario in place of what there was, and goes to its start.
   * Returns why it was not played to its end, or "".
   * @param {(Command & { line: number })[]} commands
   */
  load(commands) {
    this.#clear();
    const { pending, trouble } = this.#play(commands);
    try {
      if (pending.length || !this.segments.length) this.record(pending, 0);
    } catch {
      this.restart();
    }
    this.goTo({ segment: 0, time: 0 });
    return trouble;
  }

  /** @param {(Command & { line: number })[]} commands */
  #play(commands) {
    /** @type {Stimulus[]} */
    let pending = [];
    let saved = { moment: this.cursor, pending: pending.slice() };
    for (const command of commands) {
      try {
        if (command.kind === "set" || command.kind === "send" || command.kind === "seed") {
          this.#try(command);
          pending.push(command);
        } else if (command.kind === "tick" && command.times) {
          this.record(pending.splice(0), Number(command.duration) * command.times);
          if (this.#hasLooped) return { pending, trouble: `line ${command.line}: the chart loops` };
        } else if (command.kind === "save") {
          saved = { moment: this.cursor, pending: pending.slice() };
        } else if (command.kind === "restore") {
          this.goTo(saved.moment);
          this.#dropFuture();
          pending = saved.pending.slice();
        } else if (command.kind === "reload" || command.kind === "despawn") {
          return { pending: [], trouble: `line ${command.line}: the viewer does not follow '${command.kind}'` };
        }
      } catch (error) {
        return { pending: [], trouble: `line ${command.line}: ${/** @type {Error} */ (error).message}` };
      }
    }
    return { pending, trouble: "" };
  }

  /** Throws if the chart refuses it, and changes nothing. @param {Stimulus} stimulus */
  #try(stimulus) {
    const snapshot = this.hero.snapshot();
    applyStimulus(this.hero, stimulus);
    this.hero.restore(snapshot);
  }

  /** The whole record as a scenario. */
  text() {
    const lines = this.segments.flatMap(({ stimuli, start, end }) => [
      ...stimuli.map((stimulus) => writeStimulus(stimulus, this.chart)),
      `tick ${writeDuration(end - start, this.chart.fps)}`,
    ]);
    return `${lines.join("\n")}\n`;
  }
}
