// One running instance, and its tick. Nothing is cached and nothing sleeps.
import { Generator } from "./generator.mjs";
import { Layer } from "./layer.mjs";
import { turn } from "./motions.mjs";
import { MILLISECOND, greatest, least, milliseconds } from "./numbers.mjs";
import { addTravels } from "./pose.mjs";
import {
  enterStates,
  exitStates,
  guardHolds,
  isDone,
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
  namedTimers = new Map(); // when each is due
  latched = new Set(); // the `when` lines without a target that have run since their guard was last false
  generator = new Generator(0n);
  sent = [];
  raised = [];
  held = []; // oldest first, each with its `end`
  late = []; // the markers, windows and `done` events that an edit has made the chart miss
  leftovers = []; // layers that have something to report after a reload
  instants = []; // those of the latest millisecond, since the game last set the instance going
  waitsAhead = ""; // the ends of the waits that had not ended after the last tick

  /** `log` gets the `lines` of the trace, what is `travelled`, and `hasBrokenClaim` if a `never` line turns true. */
  constructor(chart, log) {
    Object.assign(this, { chart, log });
    this.values = new Map([...chart.values].map(([name, { initial }]) => [name, initial]));
    this.layers = new Map([...chart.layers].map((name) => [name, new Layer(this, name)]));
  }

  print(...words) {
    this.log.lines.push([milliseconds(this.now), ...words].join(" "));
  }

  /** Prints the first of these texts, where the language allows any. */
  printOneOf(texts) {
    const lines = texts.map((text) => `${milliseconds(this.now)} ${text}`);
    this.log.alternatives.set(this.log.lines.length, lines);
    this.log.lines.push(lines[0]);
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
    const wereActive = new Set(this.active);
    enterStates(this, []);
    if (!this.isDone && isDone(this, this.chart.root)) this.finish();
    this.takeLate(wereActive);
    this.settle();
    const hasEvents = this.sent.length > 0;
    for (const event of this.firstOfEachGroup(this.sent.splice(0))) {
      this.steps = 0;
      this.take(event);
      this.settle();
    }
    this.conclude();
    if (hasEvents || this.steps > 0 || this.endsOfWaits().join() !== this.waitsAhead) this.instants = [];
    for (let instant; (instant = this.nextInstant(end + 1n)) <= end;) {
      if (instant - (this.instants[0] ?? instant) >= MILLISECOND) this.instants = [];
      if (this.instants.push(instant) > LOOP_LIMIT) throw new LoopError();
      this.advanceTo(instant);
      this.steps = 0;
      this.conclude();
    }
    this.advanceTo(end);
    this.waitsAhead = this.endsOfWaits().join();
  }

  /** When each comparison of `elapsed` that is still ahead will change. */
  endsOfWaits() {
    return [...this.active]
      .flatMap((state) => state.waits.flatMap((wait) => wait(this)).map((at) => this.enteredAt.get(state) + at))
      .filter((time) => time > this.now);
  }

  /** Of each group, keeps only the events of the name that is declared first. */
  firstOfEachGroup(sent) {
    const declared = [...this.chart.events.values()].filter(({ name }) => sent.some((event) => event.name === name));
    return sent.filter(({ name }) => {
      const { group } = this.chart.events.get(name);
      return group === undefined || declared.find((other) => other.group === group).name === name;
    });
  }

  /** Ends a named timer, or discards a held event or those of a group. */
  clear(name) {
    this.namedTimers.delete(name);
    this.held = this.held.filter((held) => held.name !== name && this.chart.events.get(held.name).group !== name);
  }

  reportLeftovers() {
    for (const { layer, hasChanged } of this.leftovers.splice(0)) {
      if (hasChanged) layer.begin(layer.current);
      else layer.closeWindowsNotShared();
      layer.openWindows(layer.current?.playhead.windows ?? []);
    }
  }

  /** The lines that a late marker, window or `done` enables. */
  selectLate(event) {
    const layer = this.layers.get(event.layer);
    if (layer && (layer.request || !layer.current)) return [];
    if (event.all) layer.report("marker", event.name);
    if (this.isDone) return [];
    if (event.trigger !== "window") return selectForEvent(this, event);
    const { open, current } = layer;
    const { clip, direction } = current.playhead;
    const windows = clip.windows.filter(({ name }) => name === event.name);
    const starts = windows.map(({ start, end }) => (direction > 0n ? start : end));
    layer.open = clip.windowsAt(starts.reduce(direction > 0n ? least : greatest), direction);
    const selected = selectWhens(this);
    layer.open = open;
    return selected;
  }

  takeLate(wereActive) {
    for (const event of this.late.splice(0)) {
      const isMeant = (line) => event.all || (event.line ? line === event.line : !wereActive.has(line.source));
      const transitions = this.selectLate(event).filter(isMeant);
      if (transitions.length > 0) {
        this.countStep();
        takeTransitions(this, transitions, event);
      }
      this.settle();
    }
  }

  nextInstant(horizon) {
    const timers = [...this.timers.values()].map(({ due }) => due);
    const edges = [...this.layers.values()].flatMap((layer) => layer.timesToChange().map((time) => this.now + time));
    const times = [...timers, ...this.namedTimers.values(), ...edges, ...this.endsOfWaits()];
    return times.filter((time) => time > this.now).reduce(least, horizon);
  }

  advanceTo(time) {
    const flicks = time - this.now;
    for (const layer of this.layers.values()) {
      addTravels(this.log, layer, flicks);
      layer.advance(flicks);
    }
    this.now = time;
    this.held = this.held.filter(({ end }) => end >= time);
  }

  countStep() {
    if (++this.steps > LOOP_LIMIT) throw new LoopError();
  }

  /** Takes an event, a marker or a `done`. */
  take(event) {
    if (this.isDone) return;
    const isMessage = event.trigger === "event";
    if (isMessage) this.clear(this.chart.events.get(event.name).group ?? event.name);
    const transitions = selectForEvent(this, event);
    const buffer = isMessage ? this.chart.events.get(event.name).buffer : undefined;
    if (transitions.length > 0) takeTransitions(this, transitions, event);
    else if (buffer !== undefined) this.held.push({ ...event, end: this.now + buffer });
  }

  /** Returns whether it did anything. */
  settle() {
    const before = this.steps;
    do {
      for (const layer of this.layers.values()) layer.foreseeTurn();
    } while (!this.isDone && (this.runWatcher() || this.takeWhens() || this.takeRaised() || this.takeHeld()));
    return this.steps !== before;
  }

  /** Runs the first `when` without a target whose guard has turned true. */
  runWatcher() {
    const holding = this.chart.watchers.filter((line) => this.active.has(line.source) && guardHolds(this, line));
    this.latched = new Set(holding.filter((line) => this.latched.has(line)));
    const line = holding.find((line) => !this.latched.has(line));
    if (!line) return false;
    this.countStep();
    this.latched.add(line);
    line.block(this);
    return true;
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
    const layer = [...this.layers.values()].find((layer) => layer.hasDueEdge());
    if (!layer) return false;
    this.countStep();
    for (const name of layer.handleEdge()) {
      this.take({ trigger: "marker", name, layer: layer.name });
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
    this.namedTimers.clear();
    this.raised = [];
    this.held = [];
  }

  despawn() {
    this.reportLeftovers();
    exitStates(this, this.activeStates());
    for (const layer of this.layers.values()) {
      layer.closeWindows();
      if (layer.current) layer.begin(undefined);
    }
  }
}
