// Copies an instance into a chart, matching everything by name. A snapshot is a copy into the same chart.
import { Instance } from "./instance.mjs";
import { Layer } from "./layer.mjs";
import { greatest } from "./numbers.mjs";
import { isDone, shortestDelay, startTimer } from "./transitions.mjs";

function fits(before, after, value) {
  if (after.members) return before.name === after.name && after.members.includes(value);
  return before === after || (before === "int" && after === "float");
}

function copyValues(old, copy) {
  for (const [name, { type }] of copy.chart.values) {
    const value = old.values.get(name);
    if (value === undefined || !fits(old.chart.values.get(name).type, type, value)) continue;
    const sectors = copy.chart.facings.get(name)?.sectors;
    if (sectors !== undefined && sectors !== old.chart.facings.get(name)?.sectors) continue;
    copy.values.set(name, type === "float" ? Math.fround(value) : value);
  }
}

function copyEvents(old, copy) {
  const signature = (event) => event?.parameters.map(({ name, type }) => `${name}:${type.name ?? type}`).join();
  const stays = ({ name }) => signature(old.chart.events.get(name)) === signature(copy.chart.events.get(name));
  copy.sent = old.sent.filter(stays);
  copy.held = old.held.filter(stays);
}

function copyStates(old, copy, match) {
  for (const state of old.activeStates()) {
    const kept = match(state);
    if (!kept) continue;
    const { parent } = kept;
    const hasRoom = parent?.form === "parallel" || !parent?.children.some((child) => copy.active.has(child));
    if (parent && !(copy.active.has(parent) && hasRoom)) continue;
    copy.active.add(kept);
    copy.enteredAt.set(kept, old.enteredAt.get(state));
  }
  copy.isDone = old.isDone && isDone(copy, copy.chart.root);
}

function copyHistories(old, copy, match) {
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

function copyTimers(old, copy, before, state) {
  state.timers.forEach((timer, i) => {
    const run = old.timers.get(before.timers[i]);
    if (old.isDone || before.timers[i]?.trigger !== timer.trigger) {
      startTimer(copy, timer);
    } else if (run) {
      const due = timer.delay.isConstant ? run.start + greatest(timer.delay.run(), shortestDelay(timer)) : run.due;
      copy.timers.set(timer, { start: run.start, due: greatest(due, copy.now) });
    }
  });
}

/** A choice with its clips, blends and nodes replaced by those of the same names. */
function copyChoice(choice, chart) {
  const motion = chart.motions.get(choice.motion.name);
  const rank = (blend, node) => blend.nodes.filter(({ name }) => name === node.name).indexOf(node);
  const matchNode = (node) => motion?.nodes?.filter(({ name }) => name === node.name)[rank(choice.motion, node)];
  const inner = [...(choice.inner ?? [])].map(([node, chosen]) => [matchNode(node), copyChoice(chosen, chart)]);
  return {
    ...choice,
    motion,
    node: choice.node && matchNode(choice.node),
    inner: new Map(inner),
    parts: copySamples(choice.parts, chart),
  };
}

function copySamples(samples, chart) {
  return samples.flatMap((sample) => {
    const clip = chart.motions.get(sample.clip.name);
    if (!clip?.length) return [];
    if (!sample.position) return [{ ...sample, clip }];
    const cycleRate = sample.cycleRate.times(sample.clip.length).over(clip.length);
    return [{ ...sample, clip, cycleRate, position: clip.bringInside(sample.position) }];
  });
}

function copyMotion(before, chart) {
  const [current] = copySamples([before], chart);
  if (!current || !chart.motions.has(before.choice.motion.name)) return undefined;
  const finished = before.finished && !current.position.isBelow(current.clip.length);
  return { ...current, finished, handled: current.position.floor(), choice: copyChoice(before.choice, chart) };
}

/**
 * The language does not say what becomes of an option that only one version evaluates at the action, or of a smooth
 * blend that has lost a clip.
 */
function isLeftOpen({ play, choice }, before, chart) {
  const differs = (name) => name in play.fixed !== Boolean(chart.plays.get(play.key)?.[name]?.isMomentary);
  return ["speed", "pace"].some(differs) || choice.parts.length !== before.choice.parts.length;
}

function copyLayers(old, copy) {
  const gone = old.leftovers.map(({ layer }) => layer).filter(({ name }) => !old.layers.has(name));
  for (const before of [...old.layers.values(), ...gone]) {
    const kept = copy.layers.get(before.name);
    const layer = kept ?? new Layer(copy, before.name);
    Object.assign(layer, { open: before.open, weight: before.weight, fade: before.fade });
    layer.fading = copySamples(before.fading, copy.chart);
    layer.current = kept && before.current && copyMotion(before.current, copy.chart);
    if (layer.current && isLeftOpen(layer.current, before.current, copy.chart)) copy.leaveTheRestOpen();
    const hadStopped = old.leftovers.some((leftover) => leftover.layer === before && leftover.hasStopped);
    copy.leftovers.push({ layer, hasStopped: hadStopped || Boolean(before.current && !layer.current) });
  }
}

export function copyInto(chart, old) {
  const copy = new Instance(chart, old.log);
  const isHistory = (state) => state.form === "history";
  const match = (state) =>
    chart.states.find((other) => other.path === state.path && isHistory(other) === isHistory(state));
  copy.now = old.now;
  copyValues(old, copy);
  copyEvents(old, copy);
  copyStates(old, copy, match);
  copyHistories(old, copy, match);
  copyLayers(old, copy);
  for (const layer of copy.layers.values()) {
    if (layer.current && chart !== old.chart) layer.current.hasNewOptions = true;
  }
  for (const state of old.activeStates()) {
    if (!copy.isDone && copy.active.has(match(state))) copyTimers(old, copy, state, match(state));
  }
  return copy;
}
