// All that was done to an instance, and all that it reported.
//
// How time is cut into ticks changes nothing. So a record needs only a segment for each moment at which
// something was done, and any moment in a segment is reached from the segment's snapshot by one tick.
//
// A record's time is the instance's clock at first, and never goes back. A load, which is also how a game's
// rollback arrives, sets the clock to anything, so each segment notes the clock at which it starts.
//
// A record only grows. To change the past is to make a branch, which leaves the original for undoing.
import { flicksOf, SECOND } from "./trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Kept, Player } from "./player.mjs" */
/** @import { Stimulus } from "./scenario.mjs" */

/**
 * All times are in flicks. Segment -1 is before the first tick.
 * @typedef {{ before: Kept, stimuli: Stimulus[], start: number, end: number, clock: number }} Segment
 * @typedef {{ segment: number, time: number }} Moment
 */
/**
 * How things stand where a record begins, and after a load, since no report says so.
 * @typedef {{ pose: Stance.Sample[], windows: string[], inputs: Map<string, Stance.Value> }} Situation
 */
/**
 * It has a report, a stimulus or a situation.
 * @typedef {Moment & { chart: Stance.Chart, report?: Stance.Report, stimulus?: Stimulus, situation?: Situation }} Entry
 */

const LONGEST_SEGMENT = 10 * SECOND;

/** Of segments and entries together. */
export const RECORD_LIMIT = 500_000;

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

/** @param {Moment} a @param {Moment} b */
export function isBefore(a, b) {
  return a.segment < b.segment || (a.segment === b.segment && a.time < b.time);
}

/** A despawn is the last thing done, and no tick follows it. @param {Stimulus[]} stimuli */
export function endsInDespawn(stimuli) {
  return stimuli.at(-1)?.kind === "despawn";
}

/** @param {Stance.ValueInfo} value */
export function isSettable({ kind }) {
  return kind === "input" || kind === "predicate";
}

/** @param {Stance.Instance} hero @returns {Situation} */
function situationOf(hero) {
  const { windows, values } = hero.group.chart;
  return {
    pose: hero.pose(),
    windows: windows.filter((name) => hero.during(name)),
    inputs: new Map(values.filter(isSettable).map(({ name }) => [name, hero.get(name)])),
  };
}

export class Record {
  /** @type {Segment[]} */
  segments = [];
  /** @type {Entry[]} */
  entries = [];
  /** The errors among them. @type {Entry[]} */
  faults = [];
  /** In the latest tick. */
  hasLooped = false;
  #player;
  /** The state at the end. */
  #last;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    this.#last = player.newborn;
  }

  /** @returns {Moment} */
  get start() {
    return { segment: 0, time: this.segments[0]?.start ?? 0 };
  }

  /** @returns {Moment} */
  get end() {
    return { segment: this.segments.length - 1, time: this.segments.at(-1)?.end ?? 0 };
  }

  get size() {
    return this.entries.length + this.segments.length;
  }

  /** How many of the entries have happened at a moment. @param {Moment} moment */
  countUpTo(moment) {
    return countLeading(this.entries, (entry) => !isBefore(moment, entry));
  }

  /** The moment at a time, after all that was done then. @param {number} time @returns {Moment} */
  momentAt(time) {
    const within = Math.min(Math.max(Math.round(time), this.start.time), this.end.time);
    return { segment: countLeading(this.segments, ({ start }) => start <= within) - 1, time: within };
  }

  /** What the instance's own clock showed. @param {Moment} moment */
  clockAt({ segment, time }) {
    const { clock = 0, start = 0 } = this.segments[segment] ?? {};
    return clock + time - start;
  }

  /** Puts the player's instance in the state of a moment. @param {Moment} moment */
  show({ segment, time }) {
    const player = this.#player;
    const { before = player.newborn, stimuli = [], start = 0 } = this.segments[segment] ?? {};
    player.returnTo(before);
    for (const stimulus of stimuli) player.apply(stimulus);
    if (segment >= 0 && !endsInDespawn(stimuli)) player.tick(time - start);
  }

  /**
   * If a stimulus was given at a moment, puts the instance in the state in which that found it, and returns true.
   * @param {Moment} moment @param {Stimulus} stimulus
   */
  showBefore({ segment, time }, stimulus) {
    const { before, stimuli, start } = this.segments[segment];
    if (time !== start || !stimuli.includes(stimulus)) return false;
    // A tick reads all inputs before it takes any event.
    const index = stimuli.indexOf(stimulus);
    this.#player.returnTo(before);
    for (const [i, other] of stimuli.entries()) if (i < index || other.kind === "set") this.#player.apply(other);
    this.#player.tick(0);
    return true;
  }

  /** A record that is this one up to a moment. @param {Moment} moment */
  branch(moment) {
    const branch = new Record(this.#player);
    branch.segments = this.segments.slice(0, moment.segment + 1);
    if (moment.segment >= 0) branch.segments[moment.segment] = { ...this.segments[moment.segment], end: moment.time };
    branch.entries = this.entries.slice(0, this.countUpTo(moment));
    branch.faults = this.faults.filter((fault) => !isBefore(moment, fault));
    this.show(moment);
    branch.#last = this.#player.keep();
    return branch;
  }

  /** A record that is this one without its first segments. @param {number} count */
  without(count) {
    const rest = new Record(this.#player);
    const { before, start } = this.segments[count];
    const shift = (/** @type {Entry[]} */ entries) =>
      entries.filter(({ segment }) => segment >= count).map((entry) => ({ ...entry, segment: entry.segment - count }));
    this.#player.returnTo(before);
    const opening = { segment: 0, time: start, chart: before.chart, situation: situationOf(this.#player.hero) };
    rest.segments = this.segments.slice(count).map((segment) => ({ ...segment }));
    rest.entries = [opening, ...shift(this.entries)];
    rest.faults = shift(this.faults);
    rest.#last = this.#last;
    return rest;
  }

  /** Throws if the chart refuses a stimulus, and then adds nothing. @param {Stimulus[]} stimuli */
  #startSegment(stimuli) {
    const player = this.#player;
    const isFirst = !this.segments.length;
    /** @type {Omit<Entry, keyof Moment>[]} */
    const done = isFirst ? [{ chart: player.chart, situation: situationOf(player.hero) }] : [];
    for (const stimulus of stimuli) {
      player.apply(stimulus);
      done.push({ chart: player.chart, stimulus });
      if (stimulus.kind === "load") done.push({ chart: player.chart, situation: situationOf(player.hero) });
    }
    const { clock } = player;
    const start = isFirst ? clock : this.end.time;
    this.segments.push({ before: this.#last, stimuli, start, end: start, clock });
    for (const entry of done) this.entries.push({ ...entry, ...this.end });
  }

  /** @param {Stance.Report} report @param {Segment} segment The last. */
  #addReport(report, { start, clock }) {
    if (report.kind === "rate") return;
    const time = start + Math.max(flicksOf(report.time) - clock, 0);
    const entry = { segment: this.segments.length - 1, time, report, chart: this.#player.chart };
    if (report.kind === "error") {
      this.hasLooped ||= report.code === "loop";
      // A `never` line that stays true is reported on every tick.
      const isSame = (/** @type {Entry} */ fault) =>
        fault.report?.kind === "error" && fault.report.message === report.message;
      if (report.code === "never" && this.faults.some(isSame)) return;
      this.faults.push(entry);
    }
    this.entries.push(entry);
  }

  /** @param {number} duration */
  #growSegment(duration) {
    const player = this.#player;
    const segment = this.segments[this.segments.length - 1];
    const reports = player.listenTo(() => (endsInDespawn(segment.stimuli) ? player.despawn() : player.tick(duration)));
    this.hasLooped = false;
    for (const report of reports) this.#addReport(report, segment);
    // After a loop the clock has stood still, so it is read back.
    segment.end = segment.start + player.clock - segment.clock;
    this.#last = player.keep();
  }

  /** Applies the stimuli at the end, and ticks. @param {Stimulus[]} stimuli @param {number} duration */
  add(stimuli, duration) {
    const last = this.segments.at(-1);
    if (last && endsInDespawn(last.stimuli))
      throw new RangeError("the instance has been despawned; go back, or restart");
    this.#player.returnTo(this.#last);
    let left = duration;
    let continues = last && !stimuli.length && !this.hasLooped && last.end + left <= last.start + LONGEST_SEGMENT;
    do {
      if (this.size > RECORD_LIMIT) throw new RangeError(`the record is full, at ${RECORD_LIMIT} reports and actions`);
      if (!continues) this.#startSegment(left === duration ? stimuli : []);
      const piece = Math.min(left, LONGEST_SEGMENT);
      this.#growSegment(piece);
      left -= piece;
      continues = false;
    } while (left > 0 && !this.hasLooped);
  }
}
