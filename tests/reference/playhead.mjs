// The place of a layer's leading clip, and the edges that lie ahead of it.
import { Fraction, floorModulo, greatest, least, scaleDuration } from "./numbers.mjs";

// A guard reads this many flicks before a loop's wrap or turn as that end itself.
const END_REACH = 256n;

export const roundAgainst = (position, direction) => (direction > 0n ? position.floor() : position.ceiling());

export class Playhead {
  finished = false;
  cycleRate = new Fraction(0n); // cycles in a flick

  /** `direction` is 1n or -1n. `startingMarkers` are to fire at the first edge, which is due at once. */
  constructor(clip, position, direction, startingMarkers = []) {
    Object.assign(this, { clip, position: Fraction.of(position), direction, startingMarkers });
    this.handled = this.whole; // the marked positions up to here are behind
  }

  /** A playhead that begins at a whole position, and does not repeat the markers that its layer has just `fired`. */
  static starting(clip, position, direction, fired = []) {
    const wayTo = ({ at }) => {
      const way = (at - position) * direction;
      return clip.loop ? floorModulo(way, clip.cycle) : way;
    };
    const [repeat] = clip.markers
      .filter((marker) => fired.includes(marker.name) && wayTo(marker) >= 0n && wayTo(marker) <= nearIn(clip))
      .sort((a, b) => Number(wayTo(a) - wayTo(b)));
    const start = repeat && wayTo(repeat) > 0n ? repeat.at : position;
    const isThere = ({ at }) => at === start || (at === 0n && clip.loop && direction < 0n && start === clip.cycle);
    const there = clip.markers.filter(isThere).sort((a, b) => Number(b.at - a.at));
    const names = there.map(({ name }) => name);
    const fresh = names.filter((name) => !fired.includes(name));
    return new Playhead(clip, start, direction, fresh);
  }

  copy(changes) {
    return Object.assign(Object.create(Playhead.prototype), this, changes);
  }

  /** The position in whole flicks. */
  get whole() {
    return least(greatest(roundAgainst(this.position, this.direction), 0n), this.clip.cycle);
  }

  get end() {
    return this.direction > 0n ? this.clip.cycle : 0n;
  }

  get windows() {
    return this.clip.windowsAt(this.whole, this.direction);
  }

  /** The position that it stands for: one that has run past an end is held there until that edge is handled. */
  get heldPosition() {
    return this.whole === this.end ? Fraction.of(this.end) : this.position;
  }

  progress() {
    return this.clip.timeAt(this.heldPosition).over(this.clip.length).toFloat();
  }

  remaining() {
    const toTurn = (this.clip.length - this.whole) * this.direction;
    return this.clip.kind === "pingpong" && toTurn > 0n ? toTurn : (this.end - this.whole) * this.direction;
  }

  /** A guard's `progress` or `remaining`, and the bound that it is compared with, both in flicks. */
  measure(quantity, bound) {
    const skipped = this.clip.loop && this.remaining() <= END_REACH ? this.remaining() : 0n;
    if (quantity === "remaining") return [this.remaining() - skipped, bound];
    const time = this.clip.timeAt(Fraction.of(this.whole + skipped * this.direction)).floor();
    return [time, scaleDuration(this.clip.length, bound)];
  }

  /** The times after which such a comparison may have changed. */
  timesToChange(quantity, bound) {
    const { length, cycle } = this.clip;
    const offsets = [0n, END_REACH, quantity === "remaining" ? bound : scaleDuration(length, bound)];
    return [0n, length, cycle]
      .flatMap((end) => offsets.flatMap((offset) => [end - offset, end + offset]))
      .flatMap((position) => [position, position + this.direction])
      .map((position) => this.timeToReach(position) ?? 0n);
  }

  /** A loop wraps only when its end is handled. */
  positionAfter(flicks) {
    const position = this.position.plus(this.cycleRate.times(this.clip.cycle * flicks));
    return this.clip.loop ? position : this.clip.bringInside(position);
  }

  advance(flicks) {
    this.position = this.positionAfter(flicks);
  }

  timeToReach(position) {
    const way = Fraction.of(position).minus(this.position).times(this.direction);
    const speed = this.cycleRate.times(this.clip.cycle * this.direction);
    if (way.top <= 0n) return 0n;
    return speed.top > 0n ? way.over(speed).ceiling() : undefined;
  }

  nextMarkedPosition() {
    const positions = this.clip.markedPositions;
    return this.direction > 0n
      ? positions.find((at) => at > this.handled)
      : positions.findLast((at) => at < this.handled);
  }

  /** The time until the next edge, if one ever comes. */
  timeToEdge() {
    if (this.finished) return undefined;
    return this.startingMarkers ? 0n : this.timeToReach(this.nextMarkedPosition() ?? this.end);
  }

  /** Passes the edge that is due. Returns its `markers`, the windows that are `ending`, and those `open` after it. */
  passEdge() {
    const { clip, direction, startingMarkers } = this;
    this.startingMarkers = undefined;
    const position = startingMarkers ? this.handled : this.nextMarkedPosition();
    if (position === undefined) return this.passEnd();
    this.handled = position;
    return {
      markers: startingMarkers ?? clip.markers.filter(({ at }) => at === position).map(({ name }) => name),
      ending: clip.windows.filter(({ start, end }) => position === (direction > 0n ? end : start)),
      open: clip.windowsAt(position, direction),
    };
  }

  passEnd() {
    if (this.clip.loop) {
      this.position = this.position.minus(this.clip.cycle * this.direction);
      this.handled = this.clip.cycle - this.end - this.direction;
    } else {
      this.finished = true;
    }
    return { markers: [], ending: [], open: [] };
  }

  /** The names of the markers that it has passed last, if it still stands on them. */
  markersUnderfoot() {
    const { clip, direction, handled } = this;
    const passed = clip.markedPositions.filter((at) => (handled - at) * direction >= 0n).at(direction > 0n ? -1 : 0);
    const hasJustWrapped = clip.loop && (direction < 0n ? clip.cycle - this.whole : this.whole) <= nearIn(clip);
    const isThere = ({ at }) => (at === passed && (this.whole - at) * direction <= nearIn(clip)) || (hasJustWrapped && at === (direction < 0n ? 0n : clip.cycle));
    return this.startingMarkers?.length ? [] : clip.markers.filter(isThere).map(({ name }) => name);
  }

  /** The playhead that goes the other way. One that has only just passed an edge is put back on it. */
  turned() {
    const { clip, direction } = this;
    const behind = (position) => (this.whole - position) * direction;
    const [edge] = [0n, ...clip.markedPositions, clip.cycle]
      .filter((position) => behind(position) >= 0n && behind(position) <= nearIn(clip))
      .sort((a, b) => Number(behind(a) - behind(b)));
    const wraps = clip.loop && edge === clip.cycle - this.end;
    return new Playhead(clip, wraps ? this.end : (edge ?? this.position), -direction);
  }
}

/** How far apart two positions may be and still differ only by rounding. */
function nearIn(clip) {
  return (clip.cycle >> 18n) + 1n;
}
