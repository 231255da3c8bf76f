// Clips with their edges, blends with their nodes, and how a facing turns.
import { compile, compileAs, compilePosition, vectorLength } from "./expressions.mjs";
import { Fraction, floorModulo, greatest, least } from "./numbers.mjs";

class Clip {
  loop = false;
  marks = [];

  constructor(name) {
    this.name = name;
  }

  /** Works out the positions, once every statement has had its say. */
  complete(chart) {
    this.length = chart.constant("duration", this.length);
    this.stride = chart.constant("float", this.stride);
    const place = (position) => compilePosition(position, chart.scope)()(this);
    const marksOf = (wanted) => this.marks.filter(({ kind }) => kind === wanted);
    this.markers = marksOf("marker").flatMap(({ name, positions }) => positions.map((at) => ({ name, at: place(at) })));
    this.windows = marksOf("window").map(({ name, positions }) => ({
      name,
      start: place(positions[0]),
      end: place(positions[1]),
    }));
    const positions = [...this.markers.map(({ at }) => at), ...this.windows.flatMap(({ start, end }) => [start, end])];
    this.markedPositions = [...new Set(positions)].sort((a, b) => Number(a - b));
  }

  frameStart(frame) {
    return new Fraction(this.length * frame, this.frames).round();
  }

  frameAt(position) {
    let frame = 0n;
    while (frame + 1n < (this.frames ?? 0n) && !position.isBelow(this.frameStart(frame + 1n))) frame++;
    return frame;
  }

  windowsAt(position) {
    return this.windows.filter(({ start, end }) => start <= position && position < end);
  }

  /** Wraps or clamps an exact position. */
  bringInside(position) {
    const whole = position.floor();
    if (this.loop) return position.minus(whole - floorModulo(whole, this.length));
    return whole >= 0n && whole < this.length ? position : Fraction.of(least(greatest(whole, 0n), this.length));
  }
}

function buildClips(chart, statements) {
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

/** The nodes of a blend without a body. */
function impliedNodes(chart, { name, axes: [axis] }) {
  const facing = chart.facings.get(axis.path?.[0]);
  if (facing) return Array.from({ length: facing.sectors }, (_, i) => ({ name: `${name}${i}` }));
  return compile(axis, chart.scope).type.members.map((member) => ({ name: `${name}_${member}` }));
}

function buildBlend(chart, blend) {
  const written = blend.nodes.length > 0 ? blend.nodes : impliedNodes(chart, blend);
  const nodes = written.map(({ name, at, speed }, i) => ({
    name,
    place: at?.map((node) => chart.constant("float", node)) ?? [i],
    speed: compileAs("float", speed, chart.scope),
  }));
  return {
    ...blend,
    axes: blend.axes.map((axis) => compile(axis, chart.scope)),
    fade: compileAs("duration", blend.fade, chart.scope),
    hysteresis: chart.constant("float", blend.hysteresis),
    nodes,
  };
}

export function buildMotions(chart, clips, blends) {
  const motions = [...buildClips(chart, clips), ...blends.map((blend) => buildBlend(chart, blend))];
  return new Map(motions.map((motion) => [motion.name, motion]));
}

/** The facing's next value. */
export function turn({ sectors, deadzone, hysteresis }, current, x, y) {
  if (vectorLength(x, y) <= deadzone) return current;
  // The axes and diagonals are exact borders, which atan2 may miss by a last bit.
  const angle = Math.round(((Math.atan2(y, x) * 180) / Math.PI) * 1e9) / 1e9 + 360;
  const width = 360 / sectors;
  const offCentre = Math.abs(((angle - current * width + 540) % 360) - 180);
  return offCentre <= width / 2 + hysteresis ? current : Math.floor(angle / width + 0.5) % sectors;
}
