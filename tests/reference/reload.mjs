// Copies an instance into a chart, matching everything by name. A snapshot is a copy into the same chart.
import { Generator } from "./generator.mjs";
import { Instance } from "./instance.mjs";
import { greatest } from "./numbers.mjs";
import { copyLayers } from "./reload_layers.mjs";
import { isDone, shortestDelay, startTimer } from "./transitions.mjs";

/** The value in its new type, or undefined if it has none. */
function convert(before, after, value) {
  if (after.members) return before.name === after.name && after.members.includes(value) ? value : undefined;
  if (before === "int" && after === "float") return Math.fround(value);
  if (before !== "float" || after !== "int") return before === after ? value : undefined;
  return Math.min(Math.max(Math.sign(value) * Math.round(Math.abs(value)), -(2 ** 31)), 2 ** 31 - 1) + 0;
}

function copyValues(old, copy) {
  for (const [name, { type }] of copy.chart.values) {
    const value = old.values.has(name)
      ? convert(old.chart.values.get(name).type, type, old.values.get(name))
      : undefined;
    const sectors = copy.chart.facings.get(name)?.sectors;
    if (sectors !== undefined && sectors !== old.chart.facings.get(name)?.sectors) continue;
    if (value !== undefined) copy.values.set(name, value);
  }
}

function copyEvents(old, copy) {
  const converted = (event) => {
    const [before, after] = [old, copy].map(({ chart }) => chart.events.get(event.name)?.parameters);
    if (before.map(({ name }) => name).join() !== after?.map(({ name }) => name).join()) return [];
    const values = event.values.map((value, i) => convert(before[i].type, after[i].type, value));
    return values.includes(undefined) ? [] : [{ ...event, values }];
  };
  const held = old.held.flatMap(converted);
  const isBuffered = ({ name }) => copy.chart.events.get(name).buffer !== undefined;
  const groupOf = ({ name }) => copy.chart.events.get(name).group ?? name;
  const isNewest = (event, _, all) => event === all.findLast((other) => groupOf(other) === groupOf(event));
  copy.sent = [...held.filter((event) => !isBuffered(event)), ...old.sent.flatMap(converted)];
  copy.held = held.filter(isBuffered).filter(isNewest);
}

const isHistory = (state) => state.form === "history";

const atSamePath = (chart, state) =>
  chart.states.find((other) => other.path === state.path && isHistory(other) === isHistory(state));

/** Where a state whose path is gone has moved to. */
function movedState(old, copy, state, matches) {
  const parent = matches.get(state.parent);
  const child = parent?.path !== state.parent.path && parent?.children.find(({ name }) => name === state.name);
  const namesakes = copy.chart.states.filter((other) => other.name === state.name && other.parent && !isHistory(other));
  return child || (namesakes.length === 1 && !atSamePath(old.chart, namesakes[0]) ? namesakes[0] : undefined);
}

/** The old ancestors that hold nothing but a state that has moved out of them. */
function leftBehind(old, copy) {
  return old.activeStates().flatMap((state) => {
    const moved = !atSamePath(copy.chart, state) && movedState(old, copy, state, new Map());
    const stays = (it) =>
      !it.parent ||
      moved.lineage.includes(atSamePath(copy.chart, it)) ||
      it.children.filter((child) => old.active.has(child)).length > 1;
    const ancestors = state.lineage.slice(1);
    return moved ? ancestors.slice(0, ancestors.findIndex(stays)) : [];
  });
}

/** Returns the new state for each old one that stays active. */
function copyStates(old, copy) {
  const matches = new Map();
  const hasRoom = (state) =>
    copy.active.has(state) ||
    state.parent?.form === "parallel" ||
    !state.parent?.children.some((child) => copy.active.has(child));
  const keep = (state, kept) => {
    matches.set(state, kept);
    for (const added of kept.lineage.filter((it) => !copy.active.has(it))) {
      copy.active.add(added);
      copy.enteredAt.set(added, old.enteredAt.get(state));
    }
  };
  const keepInPlace = (state) => {
    const kept = atSamePath(copy.chart, state);
    if (kept && !copy.active.has(kept) && kept.lineage.every(hasRoom)) keep(state, kept);
  };
  const yielding = leftBehind(old, copy);
  old
    .activeStates()
    .filter((state) => !yielding.includes(state))
    .forEach(keepInPlace);
  for (const state of old.activeStates().filter((state) => !atSamePath(copy.chart, state))) {
    const moved = movedState(old, copy, state, matches);
    if (moved && !copy.active.has(moved) && moved.lineage.every(hasRoom)) keep(state, moved);
  }
  old
    .activeStates()
    .filter((state) => yielding.includes(state))
    .forEach(keepInPlace);
  const isNewlyDone = (before, state) =>
    old.completed.includes(before) || (state.parent && isDone(copy, state) && !isDone(old, before));
  copy.completed = old
    .activeStates()
    .reverse()
    .filter((state) => matches.has(state) && isNewlyDone(state, matches.get(state)))
    .map((state) => matches.get(state));
  copy.isDone = old.isDone && isDone(copy, copy.chart.root);
  return matches;
}

function copyHistories(old, copy) {
  const match = (state) => atSamePath(copy.chart, state);
  const canBeActiveTogether = (a, b) =>
    a === b || a.lineage.find((state) => b.lineage.includes(state)).form === "parallel";
  for (const [history, states] of old.remembered) {
    const kept = states.map(match);
    if (!match(history) || !kept.every(Boolean)) continue;
    // A former parallel keeps its first child here too.
    const keepIfLegal = (legal, state) =>
      legal.every((other) => canBeActiveTogether(state, other)) ? [...legal, state] : legal;
    copy.remembered.set(match(history), kept.reduce(keepIfLegal, []));
  }
}

const textOf = (node) => JSON.stringify(node, (_, value) => (typeof value === "bigint" ? `${value}n` : value));

// What a line is known by.
const TRAITS = {
  targets: ({ targets }) => targets.map(({ name }) => name),
  actions: ({ written }) => written.actions,
  guard: ({ written }) => written.guard,
  delay: ({ delay, written }) => (delay.isConstant ? delay.run() : written.delay),
};

/** Gives new lines old ones of their kind that have the same traits, in a pass for each list of traits. */
function matchLines(matches, oldLines, newLines, passes) {
  for (const traits of passes) {
    const identity = (line) => textOf([line.trigger, ...traits.map((trait) => TRAITS[trait](line))]);
    for (const line of oldLines.filter((line) => ![...matches.values()].includes(line))) {
      const match = newLines.find((other) => !matches.has(other) && identity(other) === identity(line));
      if (match) matches.set(match, line);
    }
  }
  return matches;
}

function copyTimers(old, copy, oldTimers, state) {
  const passes = [["targets", "actions", "delay"], ["targets", "actions"], ["targets", "delay"], ["targets"]];
  const matches = matchLines(new Map(), oldTimers, state.timers, passes);
  const running = oldTimers.filter((timer) => old.timers.has(timer));
  matchLines(matches, running, state.timers, [["delay"], []]);
  for (const timer of state.timers) {
    const run = old.timers.get(matches.get(timer));
    if (!matches.has(timer)) {
      startTimer(copy, timer);
    } else if (run) {
      const due = timer.delay.isConstant ? run.start + greatest(timer.delay.run(), shortestDelay(timer)) : run.due;
      copy.timers.set(timer, { start: run.start, due: greatest(due, copy.now) });
    }
  }
}

function copyLatches(old, copy, before, state) {
  const watchers = (it) => it?.transitions.filter(({ trigger }) => trigger === "watch") ?? [];
  const passes = [["guard", "actions"], ["actions"], ["guard"]];
  for (const [line, oldLine] of matchLines(new Map(), watchers(before), watchers(state), passes)) {
    if (old.latched.has(oldLine)) copy.latched.add(line);
  }
}

export function copyInto(chart, old) {
  const copy = new Instance(chart, old.log);
  copy.now = old.now;
  copy.generator = new Generator(old.generator.state);
  copy.namedTimers = new Map([...old.namedTimers].filter(([name]) => chart.namedTimers.has(name)));
  copyValues(old, copy);
  copyEvents(old, copy);
  const matches = copyStates(old, copy);
  copyHistories(old, copy);
  copyLayers(old, copy, (state) => matches.get(state) ?? atSamePath(chart, state));
  for (const state of copy.isDone ? [] : copy.activeStates()) {
    const before = [...matches.keys()].find((it) => matches.get(it) === state);
    copyTimers(old, copy, before && !old.isDone ? before.timers : [], state);
    copyLatches(old, copy, before, state);
  }
  return copy;
}
