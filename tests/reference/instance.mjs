// One running instance, and its tick. Nothing is cached and nothing sleeps.
import { Layer } from "./layer.mjs";
import { turn } from "./motions.mjs";
import { MILLISECOND, least, milliseconds } from "./numbers.mjs";
import {
  enterStates,
  exitStates,
  guardHolds,
  selectForEvent,
  selectWhens,
  startTimer,
  takeTransitions,
} from "./transitions.mjs";

const LOOP_LIMIT = 1000;

export class LoopError extends Error {}

export class Instance {
  now = 0n;
  isDone = false;
  active = new Set();
  enteredAt = new Map();
  remembered = new Map(); // by history
  timers = new Map(); // the running ones, each with its `start` and when it is `due`
  sent = [];
  raised = [];
  held = []; // oldest first, each with its `end`
  leftovers = []; // layers that have something to report after a reload

  /** `log` gets the `lines` of the trace, and `hasBrokenClaim` if a `never` line turns true. */
  constructor(chart, log) {
    Object.assign(this, { chart, log });
    this.values = new Map([...chart.values].map(([name, { initial }]) => [name, initial]));
    this.layers = new Map([...chart.layers].map((name) => [name, new Layer(this, name)]));
  }

  print(...words) {
    this.log.lines.push([milliseconds(this.now), ...words].join(" "));
  }

  /** From here on the language allows other traces too. */
  leaveTheRestOpen() {
    this.log.openFrom ??= this.log.lines.length;
  }

  activeStates() {
    return this.chart.states.filter((state) => this.active.has(state));
  }

  activeLeaves() {
    return this.activeStates().filter((state) => state.children.length === 0);
  }

  tick(length) {
    const end = this.now + length;
    this.steps = 0;
    for (const [name, facing] of this.chart.facings) {
      this.values.set(name, turn(facing, this.values.get(name), ...facing.axes.map((axis) => axis.run(this))));
    }
    this.reportLeftovers();
    enterStates(this, []);
    this.settle();
    for (const event of this.sent.splice(0)) {
      this.steps = 0;
      this.take(event);
      this.settle();
    }
    this.conclude();
    const instants = [];
    for (let instant; (instant = this.nextInstant(end + 1n)) <= end;) {
      instants.push(instant);
      if (instant - (instants.at(-1 - LOOP_LIMIT) ?? -MILLISECOND) < MILLISECOND) throw new LoopError();
      this.advanceTo(instant);
      this.steps = 0;
      this.conclude();
    }
    this.advanceTo(end);
  }

  reportLeftovers() {
    for (const { layer, hasStopped } of this.leftovers.splice(0)) {
      layer.closeWindowsNotShared();
      if (hasStopped) layer.stop();
      else if (layer.current) layer.openWindows(layer.current.position.floor());
    }
  }

  nextInstant(horizon) {
    const timers = [...this.timers.values()].map(({ due }) => due);
    const edges = [...this.layers.values()].map((layer) => this.now + (layer.timeToEdge() ?? 0n));
    const thresholds = [...this.active].flatMap((state) =>
      [...state.thresholds].map((at) => this.enteredAt.get(state) + at),
    );
    return [...timers, ...edges, ...thresholds].filter((time) => time > this.now).reduce(least, horizon);
  }

  advanceTo(time) {
    const flicks = time - this.now;
    this.now = time;
    this.held = this.held.filter(({ end }) => end >= time);
    for (const layer of this.layers.values()) layer.advance(flicks);
  }

  countStep() {
    if (++this.steps > LOOP_LIMIT) throw new LoopError();
  }

  /** Takes an event, a marker or a `done`. */
  take(event) {
    if (this.isDone) return;
    const isMessage = event.trigger === "event";
    if (isMessage) this.held = this.held.filter(({ name }) => name !== event.name);
    const transitions = selectForEvent(this, event);
    const buffer = isMessage ? this.chart.events.get(event.name).buffer : undefined;
    if (transitions.length > 0) takeTransitions(this, transitions, event);
    else if (buffer !== undefined) this.held.push({ ...event, end: this.now + buffer });
  }

  /** Returns whether it did anything. */
  settle() {
    const before = this.steps;
    while (!this.isDone && (this.takeWhens() || this.takeRaised() || this.takeHeld()));
    return this.steps !== before;
  }

  takeWhens() {
    const transitions = selectWhens(this);
    if (transitions.length === 0) return false;
    this.countStep();
    takeTransitions(this, transitions);
    return true;
  }

  takeRaised() {
    if (this.raised.length === 0) return false;
    this.countStep();
    this.take(this.raised.shift());
    return true;
  }

  takeHeld() {
    const event = this.held.find((held) => selectForEvent(this, held).length > 0);
    if (!event) return false;
    this.countStep();
    this.take(event);
    return true;
  }

  conclude() {
    while (this.handleEdge() || this.settle() || this.takeTimer() || this.commit());
    for (const layer of this.layers.values()) layer.readLiveValues();
    if (this.chart.claims.some((claim) => claim.run(this))) this.log.hasBrokenClaim = true;
  }

  handleEdge() {
    const layer = [...this.layers.values()].find((layer) => !layer.request && layer.timeToEdge() === 0n);
    if (!layer) return false;
    this.countStep();
    for (const name of layer.handleEdge()) {
      this.take({ trigger: "marker", name });
      this.settle();
    }
    return true;
  }

  takeTimer() {
    const timer = this.chart.timers.find((timer) => this.timers.get(timer)?.due === this.now);
    if (!timer) return false;
    this.countStep();
    const run = this.timers.get(timer);
    if (guardHolds(this, timer)) takeTransitions(this, [timer]);
    // Leaving the state has cancelled this run, and entering it again has started another.
    if (this.timers.get(timer) !== run) return true;
    if (timer.trigger === "every") startTimer(this, timer);
    else this.timers.delete(timer);
    return true;
  }

  commit() {
    const layer = [...this.layers.values()].find((layer) => layer.needsCommit());
    if (!layer) return false;
    this.countStep();
    layer.commit();
    return true;
  }

  finish() {
    this.print("done");
    this.isDone = true;
    this.timers.clear();
    this.raised = [];
    this.held = [];
  }

  despawn() {
    this.reportLeftovers();
    exitStates(this, this.activeStates());
    for (const layer of this.layers.values()) {
      layer.closeWindows();
      if (layer.current) layer.stop();
    }
  }
}
