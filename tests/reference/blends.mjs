// What a motion chooses now: its weighted clips, the one that is reported, and the rate.
import { numberOf } from "./expressions.mjs";
import { Glide, WEIGHT_NOISE } from "./fades.mjs";
import { Fraction, MILLISECOND, SECOND, asRate } from "./numbers.mjs";

// A value always has two numbers, and the second is 0 in a blend by one. A node's place has only those that count.
const distance = (place, to) => Math.sqrt(place.reduce((sum, _, i) => sum + (place[i] - to[i]) ** 2, 0));

/** Of two nodes at one place, only the first can be chosen. */
const distinct = (nodes) =>
  nodes.filter((node) => node === nodes.find(({ place }) => distance(place, node.place) === 0));

/** The nodes in the order that breaks ties: the higher first in 1D, as written in 2D. */
const byPreference = ({ axes, nodes }) =>
  axes.length === 1 ? distinct(nodes).sort((a, b) => b.place[0] - a.place[0]) : nodes;

const byDistance = (blend, value) =>
  byPreference(blend).toSorted((a, b) => distance(a.place, value) - distance(b.place, value));

/** The two nodes around a value or nearest to it, and how far it is from the first to the second. */
function neighbours(blend, value) {
  if (blend.axes.length === 2) {
    const [first, second = first] = byDistance(blend, value);
    const [near, far] = [distance(first.place, value), distance(second.place, value)];
    return [first, second, near && near / (near + far)];
  }
  const rising = byPreference(blend).reverse();
  const index = Math.max(
    0,
    rising.slice(0, -1).findLastIndex(({ place }) => place[0] <= value[0]),
  );
  const [low, high = low] = rising.slice(index);
  const share = low === high ? 0 : (value[0] - low.place[0]) / (high.place[0] - low.place[0]);
  return [low, high, Math.min(Math.max(share, 0), 1)];
}

/** A blend of only free nodes counts as one. */
const isFree = (chart, { name, free }) => free || chart.motions.get(name).nodes?.every((node) => isFree(chart, node));

function nodeSpeed(instance, blend, value, chosen) {
  const [first, second, share] = neighbours(blend, value);
  if (![first, second].every((node) => node.speed && !isFree(instance.chart, node)))
    return chosen.speed && !chosen.free ? chosen.speed.run(instance) : 1;
  const [from, to] = [first.speed.run(instance), second.speed.run(instance)];
  return from + (to - from) * share;
}

function gradientBand(node, nodes, [x, y]) {
  if (!nodes.includes(node)) return 0;
  const bands = nodes
    .filter((other) => other !== node)
    .map((other) => {
      const [dx, dy] = [other.place[0] - node.place[0], other.place[1] - node.place[1]];
      return 1 - ((x - node.place[0]) * dx + (y - node.place[1]) * dy) / (dx * dx + dy * dy);
    });
  return Math.max(0, Math.min(1, ...bands));
}

function smoothWeights(blend, value) {
  if (blend.axes.length === 1) {
    const [low, high, share] = neighbours(blend, value);
    return blend.nodes.map((node) => (node === low ? 1 - share : node === high ? share : 0));
  }
  const bands = blend.nodes.map((node) => gradientBand(node, distinct(blend.nodes), value));
  const total = bands.reduce((a, b) => a + b);
  return bands.map((band) => band / total);
}

/** After a reload the node that was chosen may be gone, or lie under another. */
const keptNode = (blend, before) => byPreference(blend).find((node) => node === before?.node);

function nearestWeights(blend, value, before) {
  let [chosen] = byDistance(blend, value);
  const margin = blend.lock ? (before?.isLocked ? Infinity : undefined) : blend.hysteresis;
  const kept = keptNode(blend, before);
  if (kept && distance(kept.place, value) - distance(chosen.place, value) <= margin) chosen = kept;
  return blend.nodes.map((node) => Number(node === chosen));
}

/** The free nodes of a clip are a clip of their own for each speed, even if other nodes name the same one. */
export const isSameClip = (a, b) => a.clip === b.clip && a.free === b.free && (!a.free || a.freeSpeed === b.freeSpeed);

/** Mixes the parts of the inner choices. A clip that several nodes lead to is one part. */
function mix({ motion, inner }, weightOf, partsOf) {
  const ways = [...inner].flatMap(([node, choice]) =>
    (weightOf(node) > 0 ? partsOf(choice) : []).map((part) => ({ node, part, weight: part.weight * weightOf(node) })),
  );
  const preferred = byPreference(motion);
  const firsts = ways.filter((way) => way === ways.find(({ part }) => isSameClip(part, way.part)));
  return firsts.map((first) => {
    const twins = ways.filter(({ part }) => isSameClip(part, first.part));
    const [heaviest] = twins.toSorted(
      (a, b) => b.weight - a.weight || preferred.indexOf(a.node) - preferred.indexOf(b.node),
    );
    return { ...heaviest.part, weight: twins.reduce((sum, { weight }) => sum + weight, 0) };
  });
}

/** The parts that the pose has at a time. They differ from the choice's own while a blend's point is moving. */
export function partsAt(choice, time) {
  if (!choice.inner) return choice.parts;
  const { motion, point } = choice;
  const weights = point && smoothWeights(motion, point.at(time));
  const weightOf = (node) => (point ? weights[motion.nodes.indexOf(node)] : choice.weights.get(node));
  return mix(choice, weightOf, (inner) => partsAt(inner, time));
}

export const glidesOf = ({ point, inner }) => [point, ...[...(inner?.values() ?? [])].flatMap(glidesOf)];

function chooseClip(instance, clip, node) {
  const part = { clip, weight: 1, ...(node?.free && { free: true, freeSpeed: node.speed?.run(instance) ?? 1 }) };
  const speed = new Fraction(1n);
  return { motion: clip, parts: [part], ways: [{ part, weight: 1, speed }], lead: part, speed, cycle: clip.sharedCycle };
}

/** The first of the heaviest. */
const heaviestOf = (list, weigh) => list.reduce((a, b) => (weigh(b) > weigh(a) + WEIGHT_NOISE ? b : a));

/** The heaviest clip leads, with the node and the speed of its heaviest way. */
function findLead({ parts, ways }) {
  const waysTo = (part) => ways.filter((way) => isSameClip(way.part, part));
  const best = ways.filter((way) => way === heaviestOf(waysTo(way.part), ({ weight }) => weight));
  const sharing = best.filter(({ part }) => !part.free);
  const wholeOf = (way) => parts.find((part) => isSameClip(part, way.part));
  const way = heaviestOf(sharing.length > 0 ? sharing : best, (way) => wholeOf(way).weight);
  return { lead: wholeOf(way), node: way.node, speed: way.speed };
}

function movePoint(instance, blend, value, before) {
  if (!before?.point) return new Glide(value);
  return before.point.toward(value, instance.now, blend.fade.run(instance));
}

/**
 * Chooses within `motion`. `before` is the last choice, which holds what a blend remembers.
 * A choice has `parts`, each a clip and its weight, the `ways` to them in the order that breaks ties, the `lead` among
 * them, the product of the node speeds, and the shared `cycle`. A blend's also has its `value`, its own `nodeSpeed`, the
 * `node` of the lead, the `inner` choices and `weights` of its nodes and, if it is smooth and has a fade, its `point`.
 */
export function choose(instance, motion, before, place) {
  if (!motion.nodes) return chooseClip(instance, motion, place);
  const locked = motion.lock && before?.isLocked && keptNode(motion, before) ? before : undefined;
  const read = (axis) => (axis ? Math.fround(numberOf(axis.type, axis.run(instance))) : 0);
  const value = locked?.value ?? [read(motion.axes[0]), read(motion.axes[1])];
  const weights = motion.smooth ? smoothWeights(motion, value) : nearestWeights(motion, value, before);
  const choice = { motion, value, isLocked: motion.lock, inner: new Map(), weights: new Map() };
  if (motion.smooth && motion.fade) choice.point = movePoint(instance, motion, value, before);
  motion.nodes.forEach((node, i) => {
    // A node that lies under another never plays, and so remembers nothing.
    if (weights[i] === 0 && !(choice.point && byPreference(motion).includes(node))) return;
    choice.weights.set(node, weights[i]);
    choice.inner.set(node, choose(instance, instance.chart.motions.get(node.name), before?.inner?.get(node), node));
  });
  const ownWeight = (node) => choice.weights.get(node);
  choice.parts = mix(choice, ownWeight, ({ parts }) => parts);

  const weighted = byPreference(motion).filter((node) => ownWeight(node) > 0);
  const lockedSpeed = motion.nodes.some(({ speed }) => speed) ? locked?.nodeSpeed : undefined;
  const timed = weighted.filter((node) => !isFree(instance.chart, node));
  const heaviest = heaviestOf(timed.length > 0 ? timed : weighted, ownWeight);
  choice.nodeSpeed = lockedSpeed ?? nodeSpeed(instance, motion, value, heaviest);
  choice.ways = weighted.flatMap((node) =>
    choice.inner.get(node).ways.map(({ part, weight, speed }) => ({
      ...{ node, part },
      weight: weight * ownWeight(node),
      speed: speed.times(choice.nodeSpeed),
    })),
  );
  Object.assign(choice, findLead(choice));
  choice.cycle = motion.sharedCycle ?? choice.inner.get(choice.node).cycle;
  choice.hasOwnCycle = Boolean(motion.sharedCycle) || choice.inner.get(choice.node).hasOwnCycle;
  return choice;
}

/** The outermost blend whose node differs between two choices. */
export function changedBlend(before, after) {
  if (!after.node || before.node !== after.node) return after.motion;
  return changedBlend(before.inner.get(before.node), after.inner.get(after.node));
}

/** The outermost blends that are not smooth and have another node, each with its `weight` in the pose at a time. */
function switchedBlends(before, after, time, weight = 1) {
  if (!before || !after.node) return [];
  const { motion } = after;
  if (!motion.smooth && before.node !== after.node) return [{ blend: motion, weight }];
  const shown = after.point && smoothWeights(motion, (before.point ?? after.point).at(time));
  return [...after.inner].flatMap(([node, choice]) => {
    const share = shown ? shown[motion.nodes.indexOf(node)] : after.weights.get(node);
    return switchedBlends(before.inner.get(node), choice, time, weight * share);
  });
}

/** The heaviest of those that has a fade. */
export function fadingBlend(before, after, time) {
  const faders = switchedBlends(before, after, time).filter(({ blend, weight }) => blend.fade && weight > 0);
  return faders.length > 0 ? heaviestOf(faders, ({ weight }) => weight).blend : undefined;
}

function weightedMean(parts, measure) {
  const sum = (term) => parts.reduce((total, part) => total.plus(term(part)), new Fraction(0n));
  return sum(({ clip, weight }) => Fraction.of(measure(clip)).times(weight)).over(sum(({ weight }) => weight));
}

/** How many times as fast as its own time a motion plays. */
function sharedRate(parts, cycle, speed, pace) {
  if (pace === undefined) return speed;
  const ownCycles = (clip) => (clip.stride ? Fraction.of(pace).over(clip.stride) : new Fraction(SECOND, clip.cycle));
  const cyclesPerSecond = parts.every(({ clip }) => clip.stride)
    ? Fraction.of(pace).over(weightedMean(parts, (clip) => clip.stride))
    : weightedMean(parts, ownCycles);
  return speed.times(cyclesPerSecond).times(cycle).over(SECOND);
}

/** How many cycles of the lead go by in one flick. `speed` and `pace` are undefined if the `play` has none. */
export function cycleRate({ parts, lead, speed: nodeSpeeds }, { speed = 1, pace }) {
  const sharing = lead.free || parts.every(({ free }) => free) ? [lead] : parts.filter(({ free }) => !free);
  const cycle = weightedMean(sharing, (clip) => clip.cycle).round();
  const rate = lead.free
    ? Fraction.of(speed).times(lead.freeSpeed)
    : sharedRate(sharing, cycle, nodeSpeeds.times(speed), pace);
  const cycles = asRate(rate).over(cycle);
  const cap = new Fraction(cycles.top < 0n ? -1n : 1n, MILLISECOND);
  return lead.clip.loop && Fraction.of(1n).isBelow(cycles.over(cap)) ? cap : cycles;
}
