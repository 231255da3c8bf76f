// One character: its inputs, its queries and its saved state.
import { HANDLE, ITEM, SAMPLE, TIMER } from "./structs.mjs";
import { readValue, toFlicks, toSeconds, VALUE_SIZE, writeValue } from "./values.mjs";
import { check, failure, heap, passBytes, receiveBytes, scratch, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { ItemKind } from "./chart.mjs" */
/** @import { Group } from "./group.mjs" */

const SAVE_ANY_CHART = 2;
const SAMPLE_FLAGS = { loop: 1 << 7, outgoing: 1 << 10 };

// WebAssembly passes a struct by its address. A handle is written here before each call that takes one.
let handleRoom = 0;

/** @implements {Stance.Instance<any>} */
export class Instance {
  #group;
  #slot;
  #generation;

  /** @param {Group} group @param {number} slot @param {number} generation @param {any} user */
  constructor(group, slot, generation, user) {
    handleRoom ||= wasm.web_allocate(0, HANDLE.size);
    if (!handleRoom) throw failure("memory");
    this.#group = group;
    this.#slot = slot;
    this.#generation = generation;
    this.user = user;
  }

  #anyHandle() {
    const memory = heap();
    memory.setUint32(handleRoom, this.#group.address, true);
    memory.setUint32(handleRoom + 4, this.#slot, true);
    memory.setUint32(handleRoom + 8, this.#generation, true);
    return handleRoom;
  }

  // In C a query answers 0 for a stale handle. Here it throws, like every other call.
  #handle() {
    if (!wasm.stance_alive(this.#anyHandle())) throw failure("stale");
    return this.#anyHandle();
  }

  /** @param {Function} query @param {ItemKind} kind @param {string | Stance.StateInfo} name */
  #ask(query, kind, name) {
    return query(this.#handle(), this.#group.chart.find(kind, name).id);
  }

  get group() {
    return this.#group;
  }

  get alive() {
    return !this.#group.isDestroyed && wasm.stance_alive(this.#anyHandle()) !== 0;
  }

  get clock() {
    return toSeconds(wasm.stance_clock(this.#handle()));
  }

  get done() {
    return wasm.stance_done(this.#handle()) !== 0;
  }

  /** @returns {number} */
  get timeScale() {
    return wasm.stance_time_scale(this.#handle());
  }

  set timeScale(scale) {
    check(wasm.stance_set_time_scale(this.#handle(), scale), "timeScale");
  }

  /** @type {Stance.Instance["set"]} */
  set(input, value) {
    const chart = this.#group.chart;
    const { id, index } = chart.find("value", input);
    const address = scratch(VALUE_SIZE);
    writeValue(address, chart, chart.values[index], value);
    const status = wasm.stance_set(this.#anyHandle(), id, address);
    if (status) check(status, `${chart.values[index].kind} '${input}'`);
  }

  /** @param {string} name */
  get(name) {
    const chart = this.#group.chart;
    const address = scratch(VALUE_SIZE);
    check(wasm.stance_get(this.#anyHandle(), chart.find("value", name).id, address));
    return readValue(address, chart);
  }

  /** @type {Stance.Instance["send"]} */
  send(event, ...args) {
    const chart = this.#group.chart;
    const { id, index } = chart.find("event", event);
    const { parameters } = chart.events[index];
    if (args.length !== parameters.length) {
      throw failure("argument", `'${event}' takes ${parameters.length}, and was given ${args.length}`);
    }
    const address = scratch(args.length * VALUE_SIZE);
    args.forEach((value, i) => writeValue(address + i * VALUE_SIZE, chart, parameters[i], value));
    check(wasm.stance_send(this.#anyHandle(), id, address, args.length), `event '${event}'`);
  }

  /** @param {number | bigint} seed */
  seed(seed) {
    if (typeof seed !== "bigint" && !Number.isInteger(seed)) throw failure("argument", "a seed is a whole number");
    check(wasm.stance_set_seed(this.#anyHandle(), BigInt(seed)));
  }

  /** @param {Stance.Duration} dt */
  tick(dt) {
    this.#group.refuseWhileRunning();
    this.#group.run(() => wasm.stance_tick_instance(this.#anyHandle(), toFlicks(dt)));
  }

  despawn() {
    this.#group.run(() => wasm.stance_despawn(this.#anyHandle()));
  }

  pose() {
    const { layers, clips } = this.#group.chart;
    return SAMPLE.list(
      (...array) => wasm.stance_pose(this.#handle(), ...array),
      (sample) => ({
        layer: layers[SAMPLE.get(sample, "layerIndex")],
        clip: clips[SAMPLE.get(sample, "clipIndex")].name,
        time: toSeconds(SAMPLE.get(sample, "time")),
        phase: SAMPLE.get(sample, "phase"),
        rate: SAMPLE.get(sample, "rate"),
        weight: SAMPLE.get(sample, "weight"),
        frame: SAMPLE.get(sample, "frame"),
        cycles: SAMPLE.get(sample, "cycles"),
        loop: !!(SAMPLE.get(sample, "flags") & SAMPLE_FLAGS.loop),
        outgoing: !!(SAMPLE.get(sample, "flags") & SAMPLE_FLAGS.outgoing),
      }),
    );
  }

  activeStates() {
    return ITEM.list(
      (...array) => wasm.stance_active_states(this.#handle(), ...array),
      (item) => this.#group.chart.states[ITEM.get(item, "index")],
    );
  }

  timers() {
    return TIMER.list(
      (...array) => wasm.stance_timers(this.#handle(), ...array),
      (timer) => ({
        state: this.#group.chart.states[TIMER.get(timer, "stateIndex")],
        transition: TIMER.get(timer, "transitionIndex"),
        line: TIMER.get(timer, "line"),
        left: toSeconds(TIMER.get(timer, "left")),
        repeats: TIMER.get(timer, "repeats") !== 0,
      }),
    );
  }

  /** @type {Stance.Instance["blendPoint"]} */
  blendPoint(blend) {
    const { id } = this.#group.chart.find("motion", blend);
    const x = scratch(2 * Float32Array.BYTES_PER_ELEMENT);
    const y = x + Float32Array.BYTES_PER_ELEMENT;
    check(wasm.stance_get_blend_point(this.#anyHandle(), id, x, y), `blend '${blend}'`);
    return [heap().getFloat32(x, true), heap().getFloat32(y, true)];
  }

  /** @param {string | Stance.StateInfo} state */
  in(state) {
    return this.#ask(wasm.stance_in, "state", state) !== 0;
  }

  /** @param {string | Stance.StateInfo} state */
  elapsed(state) {
    return toSeconds(this.#ask(wasm.stance_elapsed, "state", state));
  }

  finished(layer = "base") {
    return this.#ask(wasm.stance_finished, "layer", layer) !== 0;
  }

  /** @returns {number} */
  progress(layer = "base") {
    return this.#ask(wasm.stance_progress, "layer", layer);
  }

  /** @param {string} motion */
  playing(motion) {
    return this.#ask(wasm.stance_playing, "motion", motion) !== 0;
  }

  /** @param {string} window */
  during(window) {
    return this.#ask(wasm.stance_during, "window", window) !== 0;
  }

  snapshot() {
    return receiveBytes((...room) => wasm.stance_snapshot(this.#anyHandle(), ...room, 0));
  }

  /** @param {Uint8Array} snapshot */
  restore(snapshot) {
    check(wasm.stance_restore(this.#anyHandle(), ...passBytes(snapshot), 0));
  }

  save() {
    return receiveBytes((...room) => wasm.stance_save(this.#anyHandle(), ...room, 0));
  }

  /** @type {Stance.Instance["loadSave"]} */
  loadSave(save, { anyChart = false } = {}) {
    check(wasm.stance_load_save(this.#anyHandle(), ...passBytes(save), anyChart ? SAVE_ANY_CHART : 0));
  }
}
