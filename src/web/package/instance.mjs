// One character: its inputs, its queries and its saved state.
import { Recorder } from "./recorder.mjs";
import { FLAGS, HELD_EVENT, ITEM, SAMPLE, TIMER } from "./structs.mjs";
import { readValue, toFlicks, toSeconds, VALUE_SIZE, writeValue } from "./values.mjs";
import { check, failure, heap, passBytes, receiveBytes, scratch, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { ItemKind } from "./chart.mjs" */
/** @import { Group } from "./group.mjs" */

const SAVE_ANY_CHART = 2;

/** @implements {Stance.Instance<any>} */
export class Instance {
  #group;
  #handle;
  #slot;

  /** @param {Group} group @param {bigint} handle @param {any} user */
  constructor(group, handle, user) {
    this.#group = group;
    this.#handle = handle;
    this.#slot = wasm.stance_handle_slot(handle);
    this.user = user;
  }

  /**
   * Calls the runtime, once the arguments are ready: so no code of the game's runs between the check and the call.
   * In C a query answers 0 for a stale handle. Here it throws, like every other call.
   * @param {Function} call @param {unknown[]} args
   */
  #call(call, ...args) {
    const { address } = this.#group;
    if (!this.alive) throw failure("stale");
    return call(address, this.#handle, ...args);
  }

  /** @param {Function} query @param {ItemKind} kind @param {string | Stance.StateInfo} name */
  #ask(query, kind, name) {
    return this.#call(query, this.#group.chart.find(kind, name).id);
  }

  get group() {
    return this.#group;
  }

  get alive() {
    const group = this.#group;
    // After a rollback, a spawn gives a handle out again.
    return group.instanceAt(this.#slot) === this && wasm.stance_handle_alive(group.address, this.#handle) !== 0;
  }

  /** @returns {number} */
  get slot() {
    return this.#slot;
  }

  get clock() {
    return toSeconds(this.#call(wasm.stance_handle_clock));
  }

  get done() {
    return this.#call(wasm.stance_handle_done) !== 0;
  }

  /** @returns {number} */
  get timeScale() {
    return this.#call(wasm.stance_handle_time_scale);
  }

  set timeScale(scale) {
    if (typeof scale !== "number") throw failure("type", "timeScale is a number");
    check(this.#call(wasm.stance_handle_set_time_scale, scale), "timeScale");
  }

  /** @type {Stance.Instance["set"]} */
  set(input, value) {
    const chart = this.#group.chart;
    const { id, index } = chart.find("value", input);
    const address = scratch(VALUE_SIZE);
    writeValue(address, chart, chart.values[index], value);
    const status = this.#call(wasm.stance_handle_set, id, address);
    if (status) check(status, `${chart.values[index].kind} '${input}'`);
  }

  /** @param {string} name */
  get(name) {
    const chart = this.#group.chart;
    const address = scratch(VALUE_SIZE);
    check(this.#call(wasm.stance_handle_get, chart.find("value", name).id, address));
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
    check(this.#call(wasm.stance_handle_send, id, address, args.length), `event '${event}'`);
  }

  /** @param {number | bigint} seed */
  seed(seed) {
    if (typeof seed !== "bigint" && !Number.isInteger(seed)) throw failure("argument", "a seed is a whole number");
    check(this.#call(wasm.stance_handle_set_seed, BigInt(seed)));
  }

  /** @param {Stance.Duration} dt */
  tick(dt) {
    this.#group.refuseWhileRunning();
    this.#group.run(() => this.#call(wasm.stance_handle_tick_instance, toFlicks(dt)));
  }

  despawn() {
    this.#group.run(() => this.#call(wasm.stance_handle_despawn));
  }

  pose() {
    const { layers, clips } = this.#group.chart;
    return SAMPLE.list(
      (...array) => this.#call(wasm.stance_handle_pose, ...array),
      (sample) => ({
        layer: layers[SAMPLE.get(sample, "layerIndex")],
        clip: clips[SAMPLE.get(sample, "clipIndex")].name,
        time: toSeconds(SAMPLE.get(sample, "time")),
        phase: SAMPLE.get(sample, "phase"),
        rate: SAMPLE.get(sample, "rate"),
        weight: SAMPLE.get(sample, "weight"),
        frame: SAMPLE.get(sample, "frame"),
        cycles: SAMPLE.get(sample, "cycles") | 0,
        loop: !!(SAMPLE.get(sample, "flags") & FLAGS.loop),
        pingpong: !!(SAMPLE.get(sample, "flags") & FLAGS.pingpong),
        outgoing: !!(SAMPLE.get(sample, "flags") & FLAGS.outgoing),
      }),
    );
  }

  activeStates() {
    return ITEM.list(
      (...array) => this.#call(wasm.stance_handle_active_states, ...array),
      (item) => this.#group.chart.states[ITEM.get(item, "index")],
    );
  }

  timers() {
    return TIMER.list(
      (...array) => this.#call(wasm.stance_handle_timers, ...array),
      (timer) => ({
        state: this.#group.chart.states[TIMER.get(timer, "stateIndex")],
        transition: TIMER.get(timer, "transitionIndex"),
        line: TIMER.get(timer, "line"),
        left: toSeconds(TIMER.get(timer, "left")),
        repeats: TIMER.get(timer, "repeats") !== 0,
      }),
    );
  }

  heldEvents() {
    return HELD_EVENT.list(
      (...array) => this.#call(wasm.stance_handle_held_events, ...array),
      (held) => ({
        event: this.#group.chart.events[HELD_EVENT.get(held, "index")].name,
        left: toSeconds(HELD_EVENT.get(held, "left")),
      }),
    );
  }

  /** @param {Stance.RecorderOptions} options */
  record(options = {}) {
    return new Recorder((...args) => this.#call(wasm.stance_handle_recorder_create, ...args), options);
  }

  /** @type {Stance.Instance["blendPoint"]} */
  blendPoint(blend) {
    const { id } = this.#group.chart.find("motion", blend);
    const x = scratch(2 * Float32Array.BYTES_PER_ELEMENT);
    const y = x + Float32Array.BYTES_PER_ELEMENT;
    check(this.#call(wasm.stance_handle_get_blend_point, id, x, y), `blend '${blend}'`);
    return [heap().getFloat32(x, true), heap().getFloat32(y, true)];
  }

  /** @param {string | Stance.StateInfo} state */
  in(state) {
    return this.#ask(wasm.stance_handle_in, "state", state) !== 0;
  }

  /** @param {string | Stance.StateInfo} state */
  elapsed(state) {
    return toSeconds(this.#ask(wasm.stance_handle_elapsed, "state", state));
  }

  finished(layer = "base") {
    return this.#ask(wasm.stance_handle_finished, "layer", layer) !== 0;
  }

  /** @returns {number} */
  progress(layer = "base") {
    return this.#ask(wasm.stance_handle_progress, "layer", layer);
  }

  /** @param {string} motion */
  playing(motion) {
    return this.#ask(wasm.stance_handle_playing, "motion", motion) !== 0;
  }

  remaining(layer = "base") {
    return toSeconds(this.#ask(wasm.stance_handle_remaining, "layer", layer));
  }

  /** @param {string} window @param {string} [layer] */
  during(window, layer) {
    if (layer === undefined) return this.#ask(wasm.stance_handle_during, "window", window) !== 0;
    const { chart } = this.#group;
    return (
      this.#call(wasm.stance_handle_layer_during, chart.find("layer", layer).id, chart.find("window", window).id) !== 0
    );
  }

  /** @param {string} curve @returns {number} */
  curve(curve) {
    return this.#ask(wasm.stance_handle_curve, "curve", curve);
  }

  /** @param {string} travel @returns {number} */
  travel(travel) {
    return this.#ask(wasm.stance_handle_travel, "travel", travel);
  }

  /** @param {string} timer */
  timeLeft(timer) {
    return toSeconds(this.#ask(wasm.stance_handle_timer_left, "timer", timer));
  }

  /** @param {string} timer */
  running(timer) {
    return this.timeLeft(timer) > 0;
  }

  snapshot() {
    return receiveBytes((...room) => this.#call(wasm.stance_handle_snapshot, ...room, 0));
  }

  /** @param {Uint8Array} snapshot */
  restore(snapshot) {
    check(this.#call(wasm.stance_handle_restore, ...passBytes(snapshot), 0));
  }

  save() {
    return receiveBytes((...room) => this.#call(wasm.stance_handle_save, ...room, 0));
  }

  /** @type {Stance.Instance["loadSave"]} */
  loadSave(save, { anyChart = false } = {}) {
    check(this.#call(wasm.stance_handle_load_save, ...passBytes(save), anyChart ? SAVE_ANY_CHART : 0));
  }
}
