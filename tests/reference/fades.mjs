// What changes gradually: a cross-fade with its outgoing clips, and a value that moves toward its target.
import { Fraction } from "./numbers.mjs";

const MAX_OUTGOING = 8;
export const WEIGHT_NOISE = 1e-12;

const shareAt = ({ start, length }, time) => (time < start + length ? Number(time - start) / Number(length) : 1);

/** A list of numbers on its way along a straight line: a smooth blend's point, or a layer's weight. */
export class Glide {
  constructor(to, from = to, start = 0n, length = 0n) {
    Object.assign(this, { to, from, start, length });
  }

  at(time) {
    const share = shareAt(this, time);
    return share === 1 ? this.to : this.from.map((from, i) => from + (this.to[i] - from) * share);
  }

  toward(target, now, length) {
    if (target.every((value, i) => value === this.to[i])) return this;
    return length > 0n ? new Glide(target, this.at(now), now, length) : new Glide(target);
  }
}

/** How much of a layer its current motion has, given the fade's `start`, `length` and `ease`. */
export function incomingShare(fade, time) {
  const share = fade ? shareAt(fade, time) : 1;
  return fade?.ease ? share * share * (3 - 2 * share) : share;
}

/** A one-shot that fades out stands still if it is too near its start to have run since the fade began. */
export function holdIfTooEarly(sample, fade, now) {
  const { clip, position, cycleRate, follows } = sample;
  if (clip.loop || follows || !fade) return sample;
  const origin = position.minus(cycleRate.times(clip.cycle).times(now - fade.start));
  const isBackward = cycleRate.top < 0n;
  const [toStart, toEnd] = isBackward ? [Fraction.of(clip.cycle).minus(origin), position] : [origin, position.minus(clip.cycle)];
  return toStart.top < 0n && toEnd.top !== 0n ? { ...sample, cycleRate: new Fraction(0n) } : sample;
}

/** Whether a viewer could tell two positions in a clip apart. */
export function isJump(clip, from, to) {
  const way = Math.abs(clip.bringInside(to).minus(clip.bringInside(from)).over(clip.cycle).toNumber());
  return (clip.loop ? Math.min(way, 1 - way) : way) >= 1 / 1024;
}

const totalWeight = (samples) => samples.reduce((sum, { weight }) => sum + weight, 0);
const lightest = (samples) => samples.reduce((a, b) => (b.weight < a.weight * (1 - WEIGHT_NOISE) ? b : a));
const heaviest = (samples) => samples.reduce((a, b) => (b.weight < a.weight * (1 - WEIGHT_NOISE) ? a : b));

function withOneFewer(samples) {
  const twinsOf = (sample) => samples.filter((other) => other !== sample && other.clip === sample.clip);
  const mergeable = samples.filter((sample) => twinsOf(sample).length > 0);
  const gone = lightest(mergeable.length > 0 ? mergeable : samples);
  const heir = mergeable.length > 0 && heaviest(twinsOf(gone));
  return samples
    .filter((sample) => sample !== gone)
    .map((sample) => (sample === heir ? { ...sample, weight: sample.weight + gone.weight } : sample));
}

/** The samples that go on fading out, of these. Both lists have the oldest first. */
export function keepOutgoing(samples) {
  const add = (kept, sample) => (kept.length < MAX_OUTGOING ? [...kept, sample] : withOneFewer([...kept, sample]));
  const kept = samples.filter(({ weight }) => weight > 0).reduce(add, []);
  const scale = totalWeight(samples) / totalWeight(kept);
  return kept.map((sample) => ({ ...sample, weight: sample.weight * scale }));
}
