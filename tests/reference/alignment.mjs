// Lines two clips up on the markers that they share.
import { Fraction, SCALE_STEPS, floorModulo, least } from "./numbers.mjs";

const MAX_PLACES = 64;

const countOf = (clip, name) => clip.markers.filter((marker) => marker.name === name).length;

/** The positions that hold any of these markers, rising, each with a `label` of what is there. */
function placesOf(clip, names, isCyclic) {
  const markers = clip.markers.filter(({ name }) => names.includes(name));
  const ends = [0n, clip.cycle].map((at) => ({ name: "", at }));
  // A loop's end is its start, but counts last unless a marker is there too.
  const joined = ({ name, at }) => ({ name, at: markers.some((other) => other.at === 0n) ? at % clip.cycle : at });
  const points = isCyclic ? markers.map(joined) : [...markers, ...ends];
  const labelAt = (at) => points.flatMap((point) => (point.at === at ? [point.name] : [])).sort();
  const positions = [...new Set(points.map(({ at }) => at))].sort((a, b) => Number(a - b));
  return positions.map((at) => ({ at, label: JSON.stringify(labelAt(at)) }));
}

function shiftOf(pairs, first, second) {
  const phase = (at, clip) => new Fraction(at * SCALE_STEPS, clip.cycle).round();
  const apart = pairs.map(([a, b]) => floorModulo(phase(a, first) - phase(b, second), SCALE_STEPS));
  return apart.reduce((sum, distance) => sum + least(distance, SCALE_STEPS - distance), 0n);
}

/** Pairs of positions that rise in both clips, or nothing if these markers do not come in the same order. */
function pairUp(first, second, names) {
  const isCyclic = first.loop && second.loop;
  const [ours, theirs] = [placesOf(first, names, isCyclic), placesOf(second, names, isCyclic)];
  if (ours.length !== theirs.length || ours.length > MAX_PLACES) return undefined;
  const twice = [...theirs, ...theirs.map(({ at, label }) => ({ at: at + second.cycle, label }))];
  const [best] = (isCyclic ? [...ours.keys()] : [0])
    .filter((turn) => ours.every(({ label }, i) => label === twice[turn + i].label))
    .map((turn) => ours.map(({ at }, i) => [at, twice[turn + i].at]))
    .sort((a, b) => Number(shiftOf(a, first, second) - shiftOf(b, first, second)));
  return best && isCyclic ? [...best, [best[0][0] + first.cycle, best[0][1] + second.cycle]] : best;
}

/** The pairs span one cycle of each clip. `markers` are the chart's, in order. */
function pairing(reference, clip, markers) {
  let pairs = [
    [0n, 0n],
    [reference.cycle, clip.cycle],
  ];
  const kept = [];
  for (const name of markers) {
    const better = countOf(clip, name) > 0 && pairUp(reference, clip, [...kept, name]);
    if (!better) continue;
    kept.push(name);
    pairs = better;
  }
  return pairs;
}

/** Maps a position from one side of the pairs to the other. The map repeats with each cycle, so it never jumps. */
function mapAlong(pairs, position) {
  const [[start, otherStart], [end, otherEnd]] = [pairs[0], pairs.at(-1)];
  const cycles = position
    .minus(start)
    .over(end - start)
    .floor();
  const inside = position.minus(cycles * (end - start));
  const [[a, b], [nextA, nextB]] = pairs.slice(pairs.findLastIndex(([at]) => !inside.isBelow(at)));
  return inside
    .minus(a)
    .times(new Fraction(nextB - b, nextA - a))
    .plus(b + cycles * (otherEnd - otherStart));
}

/** The cycle on which the clips of a motion agree. Its positions are those of its reference `clip`. */
export class SharedCycle {
  pairings = new Map();

  /** `clips` are those that take part, in the order written. */
  constructor(clips, markers) {
    this.markers = markers;
    const having = (name, count) => clips.filter((clip) => countOf(clip, name) === count);
    const counts = (name) => clips.map((clip) => countOf(clip, name)).sort((a, b) => a - b);
    const groups = markers.flatMap((name) => counts(name).flatMap((count) => (count ? [having(name, count)] : [])));
    [this.clip] = groups.sort((a, b) => b.length - a.length)[0] ?? clips;
  }

  pairsWith(clip) {
    if (!this.pairings.has(clip)) this.pairings.set(clip, pairing(this.clip, clip, this.markers));
    return this.pairings.get(clip);
  }

  positionOf(clip, shared) {
    return mapAlong(this.pairsWith(clip), shared);
  }

  sharedPosition(clip, position) {
    const pairs = this.pairsWith(clip).map((pair) => pair.toReversed());
    return mapAlong(pairs, position);
  }

  /** Where in `to` a playhead goes on that is at `position` in `from`. */
  carry(place, to, repeats = true) {
    const shared = this.sharedPosition(place.clip, place.position);
    return this.positionOf(to, repeats ? shared.minus(this.laps(place, to) * this.clip.cycle) : shared);
  }

  /** Only a loop can take up a position in another cycle. This is how many cycles any other clip leaves out. */
  laps({ clip: from, position }, to) {
    const wraps = !to.loop && from.loop && this.clip.loop && from !== this.clip;
    return wraps ? this.sharedPosition(from, position).over(this.clip.cycle).floor() : 0n;
  }
}
