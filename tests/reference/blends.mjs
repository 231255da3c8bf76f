// What a motion chooses now: its weighted clips, the one that is reported, and the rate.
import { numberOf } from "./expressions.mjs";
import { Fraction, MILLISECOND, SECOND, asTimeScale } from "./numbers.mjs";

const distance = (a, b) => Math.sqrt(a.reduce((sum, _, i) => sum + (a[i] - b[i]) ** 2, 0));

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
  if (value.length === 2) {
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

function nodeSpeed(instance, blend, value, chosen) {
  const [first, second, share] = neighbours(blend, value);
  if (!first.speed || !second.speed) return chosen.speed?.run(instance) ?? 1;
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
  if (value.length === 1) {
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

/** A clip that several nodes lead to is one part. */
function addWeight(parts, clip, weight) {
  if (!parts.some((part) => part.clip === clip)) parts.push({ clip, weight: 0 });
  const part = parts.find((part) => part.clip === clip);
  part.weight += weight;
  return part;
}

/**
 * Chooses within `motion`. `before` is the last choice, which holds what a blend remembers.
 * A choice has `parts`, each a clip and its weight, the `heaviest` of them, and the product of the node speeds.
 * A blend's also has its `value`, its own `nodeSpeed`, the `node` of the heaviest clip, and the `inner` choices.
 */
export function choose(instance, motion, before) {
  if (!motion.nodes) {
    const part = { clip: motion, weight: 1 };
    return { motion, parts: [part], heaviest: part, speed: new Fraction(1n) };
  }
  const keepsLock = motion.lock && before?.isLocked && keptNode(motion, before);
  const locked = keepsLock && before.value.length === motion.axes.length ? before : undefined;
  const value = locked?.value ?? motion.axes.map(({ type, run }) => Math.fround(numberOf(type, run(instance))));
  const weights = motion.smooth ? smoothWeights(motion, value) : nearestWeights(motion, value, before);
  const choice = { motion, value, isLocked: motion.lock, parts: [], inner: new Map() };
  const leaders = new Map();
  motion.nodes.forEach((node, i) => {
    if (weights[i] === 0) return;
    const inner = choose(instance, instance.chart.motions.get(node.name), before?.inner?.get(node));
    choice.inner.set(node, inner);
    for (const { clip, weight } of inner.parts) {
      const part = addWeight(choice.parts, clip, weight * weights[i]);
      if (clip === inner.heaviest.clip) leaders.set(node, part);
    }
  });
  const weighted = byPreference(motion).filter((node) => leaders.has(node));
  const heaviestOf = (nodes, weigh) => nodes.reduce((a, b) => (weigh(b) > weigh(a) ? b : a));
  const ownWeight = (node) => weights[motion.nodes.indexOf(node)];
  choice.heaviest = leaders.get(heaviestOf(weighted, (node) => leaders.get(node).weight));
  choice.node = heaviestOf(
    weighted.filter((node) => leaders.get(node) === choice.heaviest),
    ownWeight,
  );
  choice.nodeSpeed = locked?.nodeSpeed ?? nodeSpeed(instance, motion, value, heaviestOf(weighted, ownWeight));
  choice.speed = choice.inner.get(choice.node).speed.times(choice.nodeSpeed);
  return choice;
}

/** The outermost blend whose node differs between two choices. */
export function changedBlend(before, after) {
  if (!after.node || before.node !== after.node) return after.motion;
  return changedBlend(before.inner.get(before.node), after.inner.get(after.node));
}

function weightedMean(parts, measure) {
  const sum = (term) => parts.reduce((total, part) => total.plus(term(part)), new Fraction(0n));
  return sum(({ clip, weight }) => Fraction.of(measure(clip)).times(weight)).over(sum(({ weight }) => weight));
}

/** How many cycles go by in one flick. `pace` is undefined if the `play` has none. */
export function cycleRate({ parts, heaviest, speed: nodeSpeeds }, speed, pace) {
  const length = weightedMean(parts, (clip) => clip.length).round();
  let rate = nodeSpeeds.times(speed);
  if (pace !== undefined) {
    const ownCycles = (clip) => (clip.stride ? Fraction.of(pace).over(clip.stride) : new Fraction(SECOND, clip.length));
    const cyclesPerSecond = parts.every(({ clip }) => clip.stride)
      ? Fraction.of(pace).over(weightedMean(parts, (clip) => clip.stride))
      : weightedMean(parts, ownCycles);
    rate = rate.times(cyclesPerSecond).times(length).over(SECOND);
  }
  const cycles = asTimeScale(rate.isBelow(0n) ? 0n : rate).over(length);
  const cap = new Fraction(1n, MILLISECOND);
  return heaviest.clip.loop && cap.isBelow(cycles) ? cap : cycles;
}
