// A record, a cursor that moves through it, and the records that it replaced, for undoing.
import { countLeading, endsInDespawn, isBefore, Record } from "./record.mjs";
import { SECOND } from "./trace.mjs";
/** @import { Player } from "./player.mjs" */
/** @import { Moment } from "./record.mjs" */
/** @import { Stimulus } from "./scenario.mjs" */

/** `what` names the step that it was put aside by. @typedef {{ what: string, record: Record, cursor: Moment }} Aside */

const UNDO_LIMIT = 100;
const TRAVEL_STEP = SECOND / 60;

/** @param {Player} player */
function newRecord(player) {
  const record = new Record(player);
  record.add([], 0);
  return record;
}

export class Session {
  /** @type {Aside[]} */
  undos = [];
  /** @type {Aside[]} */
  redos = [];
  /** The drag that made the last segment. @type {object | undefined} */
  #gesture;

  /** A game makes the record, so playing does not add to it. */
  isLive = false;

  /** @param {Player} player */
  constructor(player) {
    this.record = newRecord(player);
    this.cursor = this.record.end;
  }

  get player() {
    return this.record.player;
  }

  /** As it is at the cursor or, if it is despawned there, as it was just before. */
  get hero() {
    return this.player.hero;
  }

  /** The version at the cursor. */
  get chart() {
    return this.player.chart;
  }

  get isDespawned() {
    return endsInDespawn(this.record.segments[this.cursor.segment]?.stimuli ?? []);
  }

  get isAtEnd() {
    return !isBefore(this.cursor, this.record.end);
  }

  /** How many of the entries have happened at the cursor. */
  get heard() {
    return this.record.countUpTo(this.cursor);
  }

  /** The events that were sent at the cursor. */
  get sends() {
    const { stimuli, start } = this.record.segments[this.cursor.segment];
    return start === this.cursor.time ? stimuli.filter((stimulus) => stimulus.kind === "send") : [];
  }

  /** The transitions of a moment, by their numbers. @param {Moment} moment */
  #takenAt(moment) {
    return this.record
      .entriesAt(moment)
      .flatMap(({ report, chart }) => (report?.kind === "transition" && chart === this.chart ? [report.index] : []));
  }

  get takenNow() {
    return this.#takenAt(this.cursor);
  }

  /** The transitions of the latest moment that had any, up to the cursor. */
  get lastTaken() {
    const { entries } = this.record;
    let index = this.heard - 1;
    while (index >= 0 && entries[index].report?.kind !== "transition") index--;
    return index < 0 ? [] : this.#takenAt(entries[index]);
  }

  /** The errors up to the cursor. */
  get faults() {
    return this.record.faults.filter((fault) => !isBefore(this.cursor, fault));
  }

  /** @param {Moment} moment */
  goTo({ segment, time }) {
    this.cursor = { segment, time };
    this.record.show(this.cursor);
  }

  /** How far each travel moves in each short step from one moment to a later one. @param {Moment} from @param {Moment} to */
  travelBetween(from, to) {
    /** @type {Map<string, number>[]} */
    const steps = [];
    const takeStep = () => steps.push(new Map(this.chart.travels.map((name) => [name, this.hero.travel(name)])));
    this.borrowPlayer(() => this.record.replay(from, to, TRAVEL_STEP, takeStep));
    return steps;
  }

  /** @param {number} time */
  seek(time) {
    this.goTo(this.record.momentAt(time));
  }

  /**
   * Does some work on the player, and leaves it at the cursor again, also if the work throws.
   * @template Result
   * @param {() => Result} work
   */
  borrowPlayer(work) {
    try {
      return work();
    } finally {
      this.record.show(this.cursor);
    }
  }

  /** Takes another record, in a way that can be undone. @param {string} what @param {Record} record */
  replace(what, record, cursor = record.start) {
    this.undos = [...this.undos.slice(1 - UNDO_LIMIT), { what, record: this.record, cursor: this.cursor }];
    this.redos = [];
    this.#take(record, cursor);
  }

  /** @param {Record} record @param {Moment} cursor */
  #take(record, cursor) {
    if (record.player !== this.player) this.player.destroy();
    this.record = record;
    this.#gesture = undefined;
    this.goTo(cursor);
  }

  /** Takes a record that has nothing to do with those before. @param {Record} record @param {Moment} cursor */
  open(record, cursor) {
    this.undos = [];
    this.redos = [];
    this.#take(record, cursor);
  }

  /** @param {Player} player Of another chart. */
  startOn(player) {
    const record = newRecord(player);
    this.open(record, record.end);
  }

  /** @param {{ record: Record, cursor: Moment }} kept @param {Player} player */
  #takeOn({ record, cursor }, player) {
    const replayed = record.player === player ? record : record.on(player);
    this.#take(replayed, replayed === record ? cursor : replayed.momentAt(cursor.time));
  }

  /** Replays the record on an edit of the chart, and returns how many stimuli that refuses. @param {Player} player */
  moveTo(player) {
    this.#takeOn(this, player);
    return this.record.skipped;
  }

  /** @param {Aside[]} from @param {Aside[]} to */
  #exchange(from, to) {
    const taken = from.pop();
    if (!taken) return;
    to.push({ what: taken.what, record: this.record, cursor: this.cursor });
    this.#takeOn(taken, this.player);
  }

  undo() {
    this.#exchange(this.undos, this.redos);
  }

  redo() {
    this.#exchange(this.redos, this.undos);
  }

  restart() {
    this.replace("restarting", newRecord(this.player));
  }

  /** @param {object | undefined} gesture */
  #amends(gesture) {
    const { start, end } = this.record.segments[this.cursor.segment];
    return gesture && gesture === this.#gesture && this.isAtEnd && start === end;
  }

  /**
   * Applies the stimuli at the cursor, in place of what came after it. While no time passes, each move of a
   * gesture takes the place of the one before.
   * @param {Stimulus[]} stimuli @param {object} [gesture] The same for all the moves of one drag.
   */
  act(stimuli, gesture) {
    const { record, cursor, isAtEnd } = this;
    const next = this.borrowPlayer(() => {
      const from = this.#amends(gesture) ? { segment: cursor.segment - 1, time: cursor.time } : cursor;
      const changed = isBefore(from, record.end) ? record.branch(from) : record;
      changed.add(stimuli, 0);
      return changed;
    });
    if (isAtEnd) this.#take(next, next.end);
    else this.replace("acting in the past", next, next.end);
    this.#gesture = gesture;
  }

  /** Replays the record and, past its end, adds to it. @param {number} duration */
  advance(duration) {
    const time = this.cursor.time + duration;
    try {
      if (!this.isLive && time > this.record.end.time) this.record.add([], time - this.record.end.time);
    } finally {
      this.seek(time);
    }
  }

  /** Moves by a frame, or less if something was done sooner. @param {1 | -1} direction */
  step(direction) {
    const frame = Math.round(SECOND / this.player.firstChart.fps);
    const { segments } = this.record;
    const { segment, time } = this.cursor;
    const { start, end } = segments[segment];
    if (direction > 0 && this.isAtEnd) this.advance(frame);
    else if (direction > 0 && time + frame < end) this.goTo({ segment, time: time + frame });
    else if (direction > 0) this.goTo({ segment: Math.min(segment + 1, segments.length - 1), time: end });
    else if (time > start || !segment) this.goTo({ segment, time: Math.max(time - frame, start) });
    else this.goTo({ segment: segment - 1, time: Math.max(time - frame, segments[segment - 1].start) });
  }

  /** Goes to the next or the previous moment with a report or an event. @param {1 | -1} direction */
  jump(direction) {
    const { entries, start, end } = this.record;
    let index = direction > 0 ? this.heard : countLeading(entries, (entry) => isBefore(entry, this.cursor)) - 1;
    while (entries[index]?.stimulus?.kind === "set") index += direction;
    this.goTo(entries[index] ?? (direction > 0 ? end : start));
  }
}
