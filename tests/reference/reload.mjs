// Copies an instance into a chart, matching everything by name. A snapshot is a copy into the same chart.
import { Generator } from "./generator.mjs";
import { Instance } from "./instance.mjs";
import { copyLayers } from "./reload_layers.mjs";
import { copyLines } from "./reload_lines.mjs";
import { isDone } from "./transitions.mjs";

/** The value in its new type, or undefined if it has none. */
function convert(before, after, value) {
  if (after.members) return before.members && after.members.includes(value) ? value : undefined;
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

/** The state that an old one is in the new chart: at the same path, or where it has moved to. */
function placeOf(old, copy, state) {
  const same = atSamePath(copy.chart, state);
  if (same) return same;
  const child = placeOf(old, copy, state.parent)?.children.find(({ name }) => name === state.name);
  const namesakes = copy.chart.states.filter((other) => other.name === state.name && other.parent && !isHistory(other));
  const moved = child ?? (namesakes.length === 1 ? namesakes[0] : undefined);
  return moved && !atSamePath(old.chart, moved) ? moved : undefined;
}

/** The old ancestors that hold nothing but a state that has moved out of them. */
function leftBehind(old, copy) {
  return old.activeStates().flatMap((state) => {
    const moved = !atSamePath(copy.chart, state) && placeOf(old, copy, state);
    const stays = (it) =>
      moved.lineage.includes(placeOf(old, copy, it)) || it.children.filter((child) => old.active.has(child)).length > 1;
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
  const yielding = leftBehind(old, copy);
  const turnOf = (state) => (atSamePath(copy.chart, state) ? (yielding.includes(state) ? 2 : 0) : 1);
  for (const state of old.activeStates().sort((a, b) => turnOf(a) - turnOf(b))) {
    const kept = placeOf(old, copy, state);
    if (!kept || copy.active.has(kept) || !kept.lineage.every(hasRoom)) continue;
    matches.set(state, kept);
    for (const added of kept.lineage.filter((it) => !copy.active.has(it))) {
      copy.active.add(added);
      copy.enteredAt.set(added, old.enteredAt.get(state));
    }
  }
  copy.isDone = old.isDone && isDone(copy, copy.chart.root);
  return matches;
}

function copyHistories(old, copy) {
  const named = (state, { name }) => state?.histories.find((history) => history.name === name);
  const underItsParent = (history) => named(placeOf(old, copy, history.parent), history);
  const taken = old.chart.states.filter(isHistory).map(underItsParent);
  const canBeActiveTogether = (a, b) =>
    a === b || a.lineage.find((state) => b.lineage.includes(state)).form === "parallel";
  for (const history of old.chart.states.filter((state) => old.remembered.get(state)?.length > 0)) {
    const recorded = old.remembered.get(history).slice(0, history.deep ? undefined : 1);
    const kept = recorded.map((state) => placeOf(old, copy, state));
    // One that its parent no longer has may have gone with the states that it remembers.
    const around = kept[0]?.lineage.slice(1).map((state) => named(state, history));
    const match = underItsParent(history) ?? around?.find((other) => other && !taken.includes(other));
    if (!match || !kept.every((state) => state?.isInside(match.parent))) continue;
    // A former parallel keeps its first child here too.
    const keepIfLegal = (legal, state) =>
      legal.every((other) => canBeActiveTogether(state, other)) ? [...legal, state] : legal;
    const child = kept[0].lineage.find(({ parent }) => parent === match.parent);
    copy.remembered.set(match, match.deep ? kept.reduce(keepIfLegal, []) : [child]);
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
  copyLayers(old, copy, (state) => placeOf(old, copy, state));
  copyLines(old, copy, matches);
  return copy;
}
