// What the game reads of the layers: the pose, curves and travels.
import { Fraction, MILLISECOND, least, milliseconds, threeDecimals } from "./numbers.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

// While a weight changes, a travel is summed in pieces that are at most this part of the change, and this long.
const PIECES = 128n;
const LONGEST_PIECE = 4n * MILLISECOND;

const ROUNDING = 16n; // flicks

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Each sample with its `layer`, its `clip`, and its `position` and `weight` after so many flicks. */
function samplesOf(layer, flicks, weighedAfter = flicks) {
  const { incoming, outgoing } = layer.samples(flicks, weighedAfter);
  const [scale] = layer.weight.at(layer.instance.now + weighedAfter);
  return [...incoming, ...outgoing.reverse()].map((sample) => ({ ...sample, layer, weight: sample.weight * scale }));
}

function poseOf(instance) {
  // The language does not say how much of a reload shows in the pose before the next tick.
  if (instance.leftovers.some(({ layer, hasChanged }) => hasChanged || layer.current?.choice.memory?.inner.size))
    instance.leaveTheRestOpen();
  return [...instance.layers.values()].flatMap((layer) => samplesOf(layer, 0n)).filter(({ weight }) => weight > 0);
}

export function printPose(instance) {
  for (const { layer, clip, position, weight, isOutgoing } of poseOf(instance)) {
    const time = clip.timeAt(position);
    const lineAt = (time) => {
      const place = `at ${milliseconds(time)} frame ${clip.frameAt(time)}`;
      return ["pose", ...[layer.name, clip.name].map(quoteIfNeeded), place, "weight", threeDecimals(weight)].join(" ");
    };
    // A clip whose edges do not count may, by rounding, be shown on either side of a wrap or of a frame's start.
    const nearby = clip === layer.current?.playhead.clip && !isOutgoing ? [] : [-ROUNDING, ROUNDING];
    const others = nearby.map((way) => lineAt(clip.timeAt(position.plus(way))));
    instance.printOneOf([lineAt(time), ...others]);
  }
}

const samplesNamed = (instance, name) => poseOf(instance).filter(({ clip }) => clip.name === name);

/** By rounding, a clip that is aligned with the lead may be on either side of a wrap that the lead is not at. */
function isAtUncertainWrap({ layer, clip, position }) {
  const isAtWrap = (clip, position) =>
    clip.bringInside(position.plus(ROUNDING)).isBelow(2n * ROUNDING) && clip.loop;
  const lead = layer.current?.playhead;
  return lead && clip !== lead.clip && isAtWrap(clip, position) && !isAtWrap(lead.clip, lead.position);
}

function curveOf(instance, name) {
  const samples = poseOf(instance);
  const jumpsAtWrap = ({ clip }) =>
    Math.abs(clip.curveAt(name, Fraction.of(0n)) - clip.curveAt(name, Fraction.of(clip.cycle - 1n))) > 1e-4;
  if (samples.some((sample) => isAtUncertainWrap(sample) && jumpsAtWrap(sample))) instance.leaveTheRestOpen();
  return sum(samples.map(({ clip, position, weight }) => weight * clip.curveAt(name, position)));
}

/** The functions that only a scenario has. */
export const POSE_QUERIES = {
  weight: (instance, name) => sum(samplesNamed(instance, name).map(({ weight }) => weight)),
  phase(instance, name) {
    const [sample] = samplesNamed(instance, name).sort((a, b) => b.weight - a.weight);
    if (sample && isAtUncertainWrap(sample)) instance.leaveTheRestOpen();
    return sample ? sample.clip.timeAt(sample.position).over(sample.clip.length).toFloat() : 0;
  },
  curve: curveOf,
  travel: (instance, name) => instance.log.travelled.get(name) ?? 0,
};

/** The moments, counted from now, between which the weights of a layer are constant or nearly linear. */
function cutsOf(layer, flicks) {
  const { now } = layer.instance;
  const cuts = [0n];
  for (let cut = 0n; cut < flicks; cuts.push(cut)) {
    const changing = layer.changes().filter(({ start, length }) => now + cut < start + length);
    const ends = changing.flatMap(({ start, length }) => [
      start + length - now,
      cut + least(length / PIECES + 1n, LONGEST_PIECE),
    ]);
    cut = ends.reduce(least, flicks);
  }
  return cuts;
}

/** Adds to the log how far the layer travels in the next `flicks`, in which it meets no edge. */
export function addTravels(log, layer, flicks) {
  const totals = log.travelled;
  const names = layer.instance.chart.travels;
  const motions = [layer.current?.choice.motion, ...layer.fading.map(({ clip }) => clip)];
  if (flicks === 0n || !motions.some((motion) => motion?.hasTravel)) return;
  const cuts = cutsOf(layer, flicks);
  const isChanging = layer.changes().some(({ start, length }) => layer.instance.now < start + length);
  for (let i = 1; i < cuts.length; i++) {
    const [before, after] = [cuts[i - 1], cuts[i]].map((cut) => samplesOf(layer, cut, (cuts[i - 1] + cuts[i]) / 2n));
    // While weights change, the pieces are too coarse for a clip whose cycle passes within a few of them.
    const isFast = ({ cycleRate }) => Math.abs(cycleRate.times(LONGEST_PIECE).toNumber()) > 1 / 16;
    log.isTravelRough ||= isChanging && after.some(isFast);
    for (const name of names) {
      const reached = ({ clip, position, laps = 0n }) =>
        clip.travelAt(name, position) + Number(laps) * (clip.travelAt(name, Fraction.of(clip.length)) - clip.travelAt(name, Fraction.of(0n)));
      const way = (sample, j) => reached(sample) - reached(before[j]);
      totals.set(name, (totals.get(name) ?? 0) + sum(after.map((sample, j) => sample.weight * way(sample, j))));
    }
  }
}
