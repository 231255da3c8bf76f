// A group of instances: ticks them, asks their predicates and delivers their reports.
//
// No exception may unwind through the runtime, which would be left in the middle of a tick. So reports are
// delivered from the queue afterwards, and what a predicate throws is kept until then.
import { readColumn, readPoseColumns, setColumn } from "./columns.mjs";
import { Instance } from "./instance.mjs";
import { readReport, REPORT_KINDS } from "./reports.mjs";
import { GROUP_OPTIONS, REPORT, STATS } from "./structs.mjs";
import { toFlicks } from "./values.mjs";
import { askers, check, errorCode, failure, passBytes, receiveBytes, scratch, StanceError, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { Chart } from "./chart.mjs" */

const CHECK_NEVER = 1;
const REPORTS_AT_ONCE = 32;

let lastAskerNumber = 0;

/** @param {string} kind */
function callbackName(kind) {
  return `on${kind[0].toUpperCase()}${kind.slice(1)}`;
}

/** @param {Stance.Report<unknown, "error">} report */
function throwReport(report) {
  throw new StanceError(report.code, report.message);
}

/** The callback for each kind of report that is wanted. @param {Record<string, any>} options */
function chooseCallbacks(options) {
  const names = [...REPORT_KINDS, "report"].map(callbackName);
  for (const [name, value] of Object.entries(options)) {
    if (name === "checkNever" || value === undefined) continue;
    if (!names.includes(name)) throw new StanceError("argument", `a group has no option '${name}'`);
    if (typeof value !== "function") throw new StanceError("argument", `'${name}' must be a function`);
  }
  /** @type {Map<Stance.ReportKind, Function>} */
  const callbacks = new Map([["error", throwReport]]);
  for (const kind of REPORT_KINDS) {
    const callback = options[callbackName(kind)] ?? options.onReport;
    if (callback) callbacks.set(kind, callback);
  }
  return callbacks;
}

/** @implements {Stance.Group<any>} */
export class Group {
  #address;
  #chart;
  #callbacks;
  /** The latest in each slot. @type {Instance[]} */
  #slots = [];
  /** Who was in each slot at a snapshot, whose bytes hold no user. @type {WeakMap<Uint8Array, Instance[]>} */
  #slotsAt = new WeakMap();
  /** By the predicate's id. @type {Map<bigint, number>} */
  #askerNumbers = new Map();
  /** @type {Stance.Report<any>[]} */
  #undelivered = [];
  /** The first exception since the tick began. @type {{ error: unknown } | undefined} */
  #thrown;
  /** @type {Stance.PoseColumns | undefined} */
  #poseColumns;
  #isRunning = false;

  /** @param {Chart} chart @param {Stance.GroupOptions<any>} options */
  constructor(chart, options) {
    this.#chart = chart;
    this.#callbacks = chooseCallbacks(options);
    const settings = GROUP_OPTIONS.write(scratch(GROUP_OPTIONS.size), {
      size: GROUP_OPTIONS.size,
      flags: options.checkNever ? CHECK_NEVER : 0,
      reports: REPORT_KINDS.reduce((set, kind, bit) => (this.#callbacks.has(kind) ? set | (1 << bit) : set), 0),
      allocator: wasm.web_allocator(),
    });
    this.#address = wasm.stance_group_create(chart.address, settings, 0);
    if (!this.#address) throw failure("memory");
    chart.users++;
  }

  get isDestroyed() {
    return !this.#address;
  }

  get address() {
    if (this.isDestroyed) throw new StanceError("stale", "the group was destroyed");
    return this.#address;
  }

  get chart() {
    return this.#chart;
  }

  get instances() {
    return this.#slots.filter((instance) => instance.alive);
  }

  /** The latest there, alive or not. @param {number} slot */
  instanceAt(slot) {
    return this.#slots[slot];
  }

  get slotCount() {
    const stats = scratch(STATS.size);
    wasm.stance_group_stats(this.address, stats, STATS.size);
    return STATS.get(stats, "slots");
  }

  /** @param {unknown} [user] */
  spawn(user) {
    const handle = wasm.stance_handle_spawn(this.address, 0);
    if (handle) return this.#adopt(handle, user);
    throw failure(this.#isRunning ? "busy" : "memory");
  }

  // The runtime's user pointer is the slot, by which a predicate finds the instance.
  /** @param {bigint} handle @param {unknown} user */
  #adopt(handle, user) {
    const instance = new Instance(this, handle, user);
    this.#slots[instance.slot] = instance;
    wasm.stance_handle_set_user(this.address, handle, instance.slot);
    return instance;
  }

  /** @type {Stance.Group<any>["setColumn"]} */
  setColumn(input, values, firstSlot = 0) {
    setColumn(this, input, values, firstSlot);
  }

  /** @type {Stance.Group<any>["curveColumn"]} */
  curveColumn(curve, into) {
    return readColumn(this, "curve", curve, into);
  }

  /** @type {Stance.Group<any>["travelColumn"]} */
  travelColumn(travel, into) {
    return readColumn(this, "travel", travel, into);
  }

  /** @returns {Stance.PoseColumns} */
  poseColumns() {
    return (this.#poseColumns = readPoseColumns(this.address, this.slotCount, this.#poseColumns));
  }

  /** @type {Stance.Group<any>["bind"]} */
  bind(predicate, answer) {
    if (answer !== null && typeof answer !== "function") throw failure("argument", "bind takes a function or null");
    const { id } = this.#chart.find("value", predicate);
    const number = answer ? ++lastAskerNumber : 0;
    check(wasm.web_bind(this.address, id, number), `predicate '${predicate}'`);
    askers.delete(this.#askerNumbers.get(id) ?? 0);
    this.#askerNumbers.set(id, number);
    if (!answer) return;
    askers.set(number, (slot) => {
      const instance = this.#slots[slot];
      try {
        return Boolean(answer(instance.user, instance));
      } catch (error) {
        this.#thrown ??= { error };
        return instance.get(predicate) === true;
      }
    });
  }

  /** @param {Stance.Duration} dt */
  tick(dt) {
    this.refuseWhileRunning();
    this.run(() => wasm.stance_tick(this.address, toFlicks(dt)));
  }

  refuseWhileRunning() {
    if (this.#isRunning) throw failure("busy");
  }

  /**
   * Makes a call that reports, and delivers the reports: at once or, inside a callback, after the others.
   * @param {() => number} call
   */
  run(call) {
    const isOutermost = !this.#isRunning;
    this.#isRunning = true;
    try {
      const status = call();
      this.#collectReports();
      if (isOutermost) this.#deliverReports();
      if (errorCode(status) !== "loop" && errorCode(status) !== "never") check(status);
    } finally {
      this.#isRunning = !isOutermost;
    }
  }

  #collectReports() {
    for (let count = REPORTS_AT_ONCE; count === REPORTS_AT_ONCE;) {
      const reports = scratch(REPORTS_AT_ONCE * REPORT.size);
      count = wasm.stance_read_reports(this.#address, reports, REPORTS_AT_ONCE, REPORT.size);
      for (let i = 0; i < count; i++) {
        this.#undelivered.push(readReport(reports + i * REPORT.size, this.#chart, this.#slots));
      }
    }
  }

  #deliverReports() {
    for (const report of this.#undelivered) {
      try {
        this.#callbacks.get(report.kind)?.(report);
      } catch (error) {
        this.#thrown ??= { error };
      }
    }
    const thrown = this.#thrown;
    this.#undelivered = [];
    this.#thrown = undefined;
    if (thrown) throw thrown.error;
  }

  snapshot() {
    const snapshot = receiveBytes((...room) => wasm.stance_group_snapshot(this.address, ...room, 0));
    this.#slotsAt.set(snapshot, this.#slots.slice());
    return snapshot;
  }

  /** @param {Uint8Array} snapshot */
  restore(snapshot) {
    check(wasm.stance_group_restore(this.address, ...passBytes(snapshot), 0));
    this.#slots = this.#slotsAt.get(snapshot)?.slice() ?? this.#slots;
    for (let slot = 0, { slotCount } = this; slot < slotCount; slot++) {
      const handle = wasm.stance_handle_at(this.address, slot);
      if (!handle) continue;
      wasm.stance_handle_set_user(this.address, handle, slot);
      if (!this.#slots[slot]?.alive) this.#adopt(handle, undefined);
    }
  }

  /** @param {Stance.Chart} chart */
  reload(chart) {
    const next = /** @type {Chart} */ (chart);
    if (!(next instanceof this.#chart.constructor))
      throw failure("argument", "reload takes what loadChart resolves to");
    check(wasm.stance_group_reload(this.address, next.address));
    this.#chart.users--;
    this.#chart = next;
    next.users++;
    // A predicate that one edit removes and a later one brings back has its function again.
    for (const [id, number] of this.#askerNumbers) wasm.web_bind(this.address, id, number);
  }

  destroy() {
    if (this.isDestroyed) return;
    this.refuseWhileRunning();
    check(wasm.stance_group_destroy(this.#address));
    for (const number of this.#askerNumbers.values()) askers.delete(number);
    this.#chart.users--;
    this.#address = 0;
    this.#slots = [];
  }
}
