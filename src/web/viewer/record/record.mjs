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
 * @typedef {{ pose: Stance.Sample[], windows: string[], held: string[], inputs: Map<string, Stance.Value> }} Situation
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
    held: hero.heldEvents().map(({ event }) => event),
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
  /** How many stimuli were left out, since the chart refused them. */
  skipped = 0;
  /** Which way each layer was last seen to play: 1 or -1. @type {Map<string, number>} */
  #directions = new Map();
  /** The state at the end. */
  #last;

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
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
    const player = this.player;
    const { before = player.newborn, stimuli = [], start = 0 } = this.segments[segment] ?? {};
    player.returnTo(before);
    for (const stimulus of stimuli) player.apply(stimulus);
    if (segment >= 0 && !endsInDespawn(stimuli)) player.tick(time - start);
  }

  /**
   * Takes the instance from one moment to a later one in short ticks.
   * @param {Moment} from @param {Moment} to @param {number} longest @param {() => void} afterTick
   */
  replay(from, to, longest, afterTick) {
    for (let { segment } = from; segment <= to.segment; segment++) {
      const [start, end] = [
        Math.max(this.segments[segment].start, from.time),
        Math.min(this.segments[segment].end, to.time),
      ];
      if (start < end) this.show({ segment, time: start });
      for (let time = start; time < end; time += longest) {
        this.player.tick(Math.min(longest, end - time));
        afterTick();
      }
    }
  }

  /** What was reported at a moment. @param {Moment} moment */
  entriesAt(moment) {
    const first = countLeading(this.entries, (entry) => isBefore(entry, moment));
    return this.entries.slice(first, this.countUpTo(moment));
  }

  /**
   * The event of its group that was sent for the same tick, and kept in place of this one before any line saw it.
   * @param {Moment} moment @param {Stimulus} stimulus
   */
  keptInPlaceOf(moment, stimulus) {
    if (stimulus.kind !== "send") return undefined;
    const fates = this.entriesAt(moment).flatMap(({ report }) =>
      report && "event" in report && report.event === stimulus.name ? [report] : [],
    );
    const last = fates.at(-1);
    return last?.kind === "discarded" && fates.every(({ kind }) => kind === "discarded") ? last.by : undefined;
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
    this.player.returnTo(before);
    for (const [i, other] of stimuli.entries())
      if (other.kind === "set" || (i < index && !this.keptInPlaceOf({ segment, time }, other))) this.player.apply(other);
    this.player.tick(0);
    return true;
  }

  /** A record that is this one up to a moment. @param {Moment} moment */
  branch(moment) {
    const branch = new Record(this.player);
    branch.segments = this.segments.slice(0, moment.segment + 1);
    if (moment.segment >= 0) branch.segments[moment.segment] = { ...this.segments[moment.segment], end: moment.time };
    branch.entries = this.entries.slice(0, this.countUpTo(moment));
    branch.faults = this.faults.filter((fault) => !isBefore(moment, fault));
    this.show(moment);
    branch.#last = this.player.keep();
    return branch;
  }

  /** The same things done to another version of the chart, as far as it takes them. @param {Player} player */
  on(player) {
    const copy = new Record(player);
    for (const { stimuli, start, end } of this.segments) {
      const kept = stimuli.filter(({ kind }) => kind !== "reload");
      copy.add(kept, end - start, true);
      if (copy.hasLooped) break;
    }
    return copy;
  }

  /** A record that is this one without its first segments. @param {number} count */
  without(count) {
    const rest = new Record(this.player);
    const { before, start } = this.segments[count];
    const shift = (/** @type {Entry[]} */ entries) =>
      entries.filter(({ segment }) => segment >= count).map((entry) => ({ ...entry, segment: entry.segment - count }));
    this.player.returnTo(before);
    const opening = { segment: 0, time: start, chart: before.chart, situation: situationOf(this.player.hero) };
    // It begins with a load, so that it can be saved as a scenario, and replayed on an edit.
    rest.segments = this.segments.slice(count).map((segment) => ({ ...segment }));
    rest.segments[0].stimuli = [{ kind: "load", save: this.player.hero.save() }, ...rest.segments[0].stimuli];
    rest.entries = [opening, ...shift(this.entries)];
    rest.faults = shift(this.faults);
    rest.#last = this.#last;
    return rest;
  }

  /** Throws if the chart refuses a stimulus, and then adds nothing. @param {Stimulus[]} given @param {boolean} isLenient */
  #startSegment(given, isLenient) {
    const { player } = this;
    const isFirst = !this.segments.length;
    const situation = () => ({ chart: player.chart, situation: situationOf(player.hero) });
    /** @type {Omit<Entry, keyof Moment>[]} */
    const done = isFirst && !given.some(({ kind }) => kind === "load") ? [situation()] : [];
    const stimuli = [];
    for (const stimulus of given) {
      try {
        player.apply(stimulus);
      } catch (error) {
        if (!isLenient || (stimulus.kind !== "set" && stimulus.kind !== "send")) throw error;
        this.skipped++;
        continue;
      }
      stimuli.push(stimulus);
      done.push({ chart: player.chart, stimulus });
      if (stimulus.kind === "load") done.push(situation());
    }
    const { clock } = player;
    const start = isFirst ? clock : this.end.time;
    this.segments.push({ before: this.#last, stimuli, start, end: start, clock });
    for (const entry of done) this.entries.push({ ...entry, ...this.end });
  }

  /** @param {Stance.Report} report @param {Segment} segment The last. */
  #addReport(report, { start, clock }) {
    if (report.kind === "despawn") return;
    if (report.kind === "play") this.#directions.set(report.layer, report.rate < 0 ? -1 : 1);
    if (report.kind === "rate") {
      // A rate may change on every tick. Only turning round is kept.
      if (!report.rate || Math.sign(report.rate) === this.#directions.get(report.layer)) return;
      this.#directions.set(report.layer, Math.sign(report.rate));
    }
    const time = start + Math.max(flicksOf(report.time) - clock, 0);
    const entry = { segment: this.segments.length - 1, time, report, chart: this.player.chart };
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
    const player = this.player;
    const segment = this.segments[this.segments.length - 1];
    const reports = player.listenTo(() => (endsInDespawn(segment.stimuli) ? player.despawn() : player.tick(duration)));
    this.hasLooped = false;
    for (const report of reports) this.#addReport(report, segment);
    // After a loop the clock has stood still, so it is read back.
    segment.end = segment.start + player.clock - segment.clock;
    this.#last = player.keep();
  }

  /**
   * Applies the stimuli at the end, and ticks.
   * @param {Stimulus[]} stimuli @param {number} duration
   * @param {boolean} isLenient Whether to skip an input or an event that the chart refuses.
   */
  add(stimuli, duration, isLenient = false) {
    const last = this.segments.at(-1);
    if (last && endsInDespawn(last.stimuli))
      throw new RangeError("the instance has been despawned; go back, or restart");
    this.player.returnTo(this.#last);
    let left = duration;
    let continues = last && !stimuli.length && !this.hasLooped && last.end + left <= last.start + LONGEST_SEGMENT;
    do {
      if (this.size > RECORD_LIMIT) throw new RangeError(`the record is full, at ${RECORD_LIMIT} reports and actions`);
      if (!continues) this.#startSegment(left === duration ? stimuli : [], isLenient);
      const piece = Math.min(left, LONGEST_SEGMENT);
      this.#growSegment(piece);
      left -= piece;
      continues = false;
    } while (left > 0 && !this.hasLooped);
  }
}
