// One instance, the record of all that was done to it, and a cursor that moves through that record.
//
// How time is cut into ticks changes nothing. So the record needs only a segment for each moment at which
// something was done, and any moment in a segment is reached from the segment's snapshot by one tick.
import { applyStimulus } from "./scenario.mjs";
import { flicksOf, SECOND } from "./trace.mjs";
/** @import * as Stance from "../package/index.d.mts" */
/** @import { Stimulus } from "./scenario.mjs" */

/**
 * All times are in flicks.
 * @typedef {{ chart: Stance.Chart, snapshot: Uint8Array }} Kept
 * @typedef {{ before: Kept, stimuli: Stimulus[], start: number, end: number }} Segment
 * @typedef {{ segment: number, time: number }} Moment
 * @typedef {Moment & { report: Stance.Report, chart: Stance.Chart }} Entry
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

/** A despawn is the last thing done, and no tick follows it. @param {Stimulus[]} stimuli */
export function endsInDespawn(stimuli) {
  return stimuli.at(-1)?.kind === "despawn";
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
  /** In the latest tick that was recorded. */
  hasLooped = false;
  #newborn;

  /** @param {Stance.Chart} chart @param {Map<string, Stance.Chart>} versions By the path that reloads them. */
  constructor(chart, versions = new Map()) {
    this.firstChart = chart;
    this.versions = versions;
    this.hero = chart.createGroup({ checkNever: true, onReport: (report) => this.#hear(report) }).spawn();
    this.hero.seed(0);
    this.#newborn = this.#keep();
    this.restart();
  }

  /** The version of the chart at the cursor. */
  get chart() {
    return this.hero.group.chart;
  }

  /** Every version, the first one first. */
  get charts() {
    return [this.firstChart, ...this.versions.values()];
  }

  /** If so, `hero` stays as it was just before. */
  get isDespawned() {
    return endsInDespawn(this.segments[this.cursor.segment]?.stimuli ?? []);
  }

  /** @returns {Kept} */
  #keep() {
    return { chart: this.chart, snapshot: this.hero.snapshot() };
  }

  /** @param {Kept} kept */
  #returnTo({ chart, snapshot }) {
    if (chart !== this.chart) this.hero.group.reload(chart);
    this.hero.restore(snapshot);
  }

  /** @param {Stimulus[]} stimuli */
  #apply(stimuli) {
    for (const stimulus of stimuli) {
      if (stimulus.kind === "reload") {
        const version = this.versions.get(stimulus.name);
        if (!version) throw new RangeError(`to follow a reload, give the scenario to 'stance view' after the chart`);
        this.hero.group.reload(version);
      } else if (stimulus.kind !== "despawn") {
        applyStimulus(this.hero, stimulus);
      }
    }
  }

  /** Throws if the chart refuses one, and changes nothing. @param {Stimulus[]} stimuli */
  check(stimuli) {
    const before = this.#keep();
    try {
      this.#apply(stimuli);
    } finally {
      this.#returnTo(before);
    }
  }

  /** @param {Stance.Report} report */
  #hear(report) {
    if (!this.#isRecording || report.kind === "rate") return;
    const entry = { segment: this.segments.length - 1, time: flicksOf(report.time), report, chart: this.chart };
    if (report.kind === "error") {
      this.hasLooped ||= report.code === "loop";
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
    const { before = this.#newborn, stimuli = [], start = 0 } = this.segments[segment] ?? {};
    this.#returnTo(before);
    this.#apply(stimuli);
    if (segment >= 0 && !endsInDespawn(stimuli)) this.hero.tick(BigInt(time - start));
    this.cursor = { segment, time };
  }

  /** Goes to a time within the record, after all that was done at that time. @param {number} time */
  seek(time) {
    const within = Math.min(Math.max(Math.round(time), 0), this.end.time);
    this.goTo({ segment: countLeading(this.segments, ({ start }) => start <= within) - 1, time: within });
  }

  dropFuture() {
    if (this.isAtEnd) return;
    this.entries = this.entries.slice(0, this.heard);
    this.faults = this.faults.filter((fault) => this.hasHappened(fault));
    this.segments.length = this.cursor.segment + 1;
    if (this.segments.length) this.segments[this.cursor.segment].end = this.cursor.time;
  }

  /** @param {Stimulus[]} stimuli */
  #startSegment(stimuli) {
    const before = this.#keep();
    try {
      this.#apply(stimuli);
    } catch (error) {
      this.#returnTo(before);
      throw error;
    }
    this.dropFuture();
    this.segments.push({ before, stimuli, start: this.cursor.time, end: this.cursor.time });
  }

  /**
   * Applies the stimuli at the cursor and ticks. What was recorded after the cursor is dropped.
   * @param {Stimulus[]} stimuli @param {number} duration
   */
  record(stimuli, duration) {
    if (this.isDespawned) throw new RangeError("the instance has been despawned; go back, or restart");
    const current = this.segments[this.cursor.segment];
    let left = duration;
    let continues =
      current && !stimuli.length && !this.hasLooped && this.cursor.time + left <= current.start + LONGEST_SEGMENT;
    do {
      if (this.entries.length + this.segments.length > RECORD_LIMIT) {
        throw new RangeError(`the record is full, at ${RECORD_LIMIT} reports and actions`);
      }
      if (continues) this.dropFuture();
      else this.#startSegment(left === duration ? stimuli : []);
      const piece = Math.min(left, LONGEST_SEGMENT);
      this.#listenTo(() => (endsInDespawn(stimuli) ? this.#despawn() : this.hero.tick(BigInt(piece))));
      left -= piece;
      continues = false;
    } while (left > 0 && !this.hasLooped);
  }

  // Only its reports are wanted. The instance comes back, so that the past can still be shown.
  #despawn() {
    const { group } = this.hero;
    const before = group.snapshot();
    this.hero.despawn();
    group.restore(before);
  }

  // After a loop the clock has stood still, so it is read back.
  /** @param {() => void} move */
  #listenTo(move) {
    this.hasLooped = false;
    this.#isRecording = true;
    try {
      move();
    } finally {
      this.#isRecording = false;
    }
    this.cursor = { segment: this.segments.length - 1, time: flicksOf(this.hero.clock) };
    this.segments[this.cursor.segment].end = this.cursor.time;
  }

  clear() {
    this.goTo({ segment: -1, time: 0 });
    this.dropFuture();
  }

  restart() {
    this.clear();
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
    const frame = Math.round(SECOND / this.firstChart.fps);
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
}
