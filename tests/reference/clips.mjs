// Clips: their cycle, their marked positions, and their curves and travels.
import { compilePosition } from "./expressions.mjs";
import { Fraction, floorModulo, greatest, least } from "./numbers.mjs";

/** A track's value at a position: linear between its keys, and constant beyond them. */
function valueAt(keys, time) {
  const index = keys.findIndex(({ at }) => time < at);
  if (index <= 0) return keys.at(index).value;
  const [low, high] = keys.slice(index - 1);
  return low.value + ((high.value - low.value) * (time - low.at)) / (high.at - low.at);
}

/** Positions lie in the `cycle`. A pingpong is a loop whose cycle is the clip and then its mirror image. */
class Clip {
  kind = "once";
  marks = [];

  constructor(name) {
    this.name = name;
  }

  /** Works out the positions, once every statement has had its say. */
  complete(chart) {
    this.length = chart.constant("duration", this.length);
    this.stride = chart.constant("float", this.stride);
    this.loop = this.kind !== "once";
    this.cycle = this.kind === "pingpong" ? 2n * this.length : this.length;
    const place = (position) => {
      if (position.frame < 0n) return this.frameStart(this.frames + position.frame);
      const at = compilePosition(position, chart.scope)()(this);
      return at < 0n ? this.length + at : at;
    };
    const marksOf = (wanted) => this.marks.filter(({ kind }) => kind === wanted);
    this.markers = marksOf("marker").flatMap(({ name, positions }) => positions.map((at) => ({ name, at: place(at) })));
    this.windows = marksOf("window").map(({ name, positions: [start, end] }) => ({
      name,
      start: place(start),
      end: place(end),
    }));
    if (this.kind === "pingpong") this.addMirrorImages();
    const positions = [...this.markers.map(({ at }) => at), ...this.windows.flatMap(({ start, end }) => [start, end])];
    this.markedPositions = [...new Set(positions)].sort((a, b) => Number(a - b));
    const key = ({ value, at }) => ({ value: chart.constant("float", value), at: Number(place(at)) });
    const tracks = (kind) => new Map(marksOf(kind).map(({ name, keys }) => [name, keys.map(key)]));
    [this.curves, this.travels] = [tracks("curve"), tracks("travel")];
  }

  addMirrorImages() {
    this.markers = this.markers.flatMap((marker) =>
      marker.at % this.length === 0n ? [marker] : [marker, { ...marker, at: this.cycle - marker.at }],
    );
    this.windows = this.windows.flatMap((window) => [
      window,
      { ...window, start: this.cycle - window.end, end: this.cycle - window.start },
    ]);
  }

  frameStart(frame) {
    return new Fraction(this.length * frame, this.frames).round();
  }

  frameAt(time) {
    let frame = 0n;
    while (frame + 1n < (this.frames ?? 0n) && !time.isBelow(this.frameStart(frame + 1n))) frame++;
    return frame;
  }

  /** The windows that are open for a playhead that leaves `position` in a direction. */
  windowsAt(position, direction) {
    const inside = direction > 0n ? position : position - 1n;
    return this.windows.filter(({ start, end }) => start <= inside && inside < end);
  }

  /** Wraps or clamps an exact position. A loop that goes backward wraps as it reaches 0. */
  bringInside(position, isBackward = false) {
    if (this.loop && isBackward) return Fraction.of(this.cycle).minus(this.bringInside(position.times(-1n)));
    const whole = position.floor();
    if (this.loop) return position.minus(whole - floorModulo(whole, this.cycle));
    return whole >= 0n && whole < this.cycle ? position : Fraction.of(least(greatest(whole, 0n), this.cycle));
  }

  /** The time in the clip for any position. A loop that stands at the end of its cycle has not wrapped yet. */
  timeAt(position) {
    const inside = position.minus(this.cycle).top === 0n ? position : this.bringInside(position);
    return inside.isBelow(this.length) || this.kind !== "pingpong" ? inside : Fraction.of(this.cycle).minus(inside);
  }

  curveAt(name, position) {
    return this.curves.has(name) ? valueAt(this.curves.get(name), this.timeAt(position).toNumber()) : 0;
  }

  /** How far a travel has come at a position, which may lie in another cycle. */
  travelAt(name, position) {
    const keys = this.travels.get(name);
    if (!keys) return 0;
    const [time, length] = [position.toNumber(), Number(this.length)];
    if (!this.loop) return valueAt(keys, time);
    const passes = Math.floor(time / length);
    const inside = time - passes * length;
    if (this.kind === "pingpong") return valueAt(keys, passes % 2 === 0 ? inside : length - inside);
    return passes * (keys.at(-1).value - keys[0].value) + valueAt(keys, inside);
  }
}

export function buildClips(chart, statements) {
  const names = statements.flatMap((statement) => statement.names).filter((name) => !name.includes("*"));
  const clips = [...new Set(names)].map((name) => new Clip(name));
  for (const { names: patterns, options, marks } of statements) {
    for (const pattern of patterns) {
      const expression = new RegExp(`^${pattern.replace(/[\\^$.|?+()[\]{}]/g, "\\$&").replaceAll("*", ".*")}$`);
      for (const clip of clips.filter(({ name }) => expression.test(name)))
        Object.assign(clip, options).marks.push(...marks);
    }
  }
  for (const clip of clips) clip.complete(chart);
  return clips;
}
