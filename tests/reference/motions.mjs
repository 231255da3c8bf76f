// Builds clips and blends, and turns a facing.
import { SharedCycle } from "./alignment.mjs";
import { buildClips } from "./clips.mjs";
import { compile, compileAs, vectorLength } from "./expressions.mjs";

/** What a blend by an enum or a facing chooses among, as the ending that each gives to a name. */
function endingsOf(chart, { axes: [axis] }) {
  const facing = chart.facings.get(axis.path?.[0]);
  if (facing) return Array.from({ length: facing.sectors }, (_, i) => String(i));
  return compile(axis, chart.scope).type.members.map((member) => `_${member}`);
}

function buildNodes(chart, blend, names) {
  if (blend.nodes.length === 0) {
    const implied = endingsOf(chart, blend).map((ending) => blend.name + ending);
    return implied.map((name, i) => ({ name: names.includes(name) ? name : blend.else, place: [i] }));
  }
  const nodes = blend.nodes.map(({ name, at, speed, free }, i) => ({
    name,
    free,
    place: at?.map((node) => chart.constant("float", node)) ?? [i],
    speed: compileAs("float", speed, chart.guardScope),
  }));
  const members = blend.else === undefined ? [] : [...endingsOf(chart, blend).keys()];
  const missing = members.filter((i) => !nodes.some(({ place }) => place[0] === i));
  return [...nodes, ...missing.map((i) => ({ name: blend.else, place: [i] }))];
}

function buildBlend(chart, blend, names) {
  return {
    ...blend,
    axes: blend.axes.map((axis) => compile(axis, chart.guardScope)),
    fade: compileAs("duration", blend.fade, chart.guardScope),
    hysteresis: chart.constant("float", blend.hysteresis),
    nodes: buildNodes(chart, blend, names),
  };
}

/**
 * Clips and smooth blends get the `sharedCycle` that they have when no smooth blend is around them. A blend of only
 * free nodes has none.
 */
export function buildMotions(chart, statements, blends) {
  const clips = buildClips(chart, statements);
  const names = [...clips, ...blends].map(({ name }) => name);
  const all = [...clips, ...blends.map((blend) => buildBlend(chart, blend, names))];
  const motions = new Map(all.map((motion) => [motion.name, motion]));
  const marks = statements.flatMap(({ marks }) => marks);
  const markers = [...new Set(marks.filter(({ kind }) => kind === "marker").map(({ name }) => name))];
  const clipsOf = (motion) =>
    motion.nodes?.flatMap(({ name, free }) => (free ? [] : clipsOf(motions.get(name)))) ?? [motion];
  const hasFree = ({ nodes = [] }) => nodes.some(({ name, free }) => free || hasFree(motions.get(name)));
  const hasTravel = ({ nodes, travels }) => nodes?.some(({ name }) => hasTravel(motions.get(name))) ?? travels.size > 0;
  const asksLayers = ({ nodes = [], axes = [], lock }) =>
    (!lock && axes.some((axis) => axis.asksLayers)) ||
    nodes.some(({ name, speed }) => speed?.asksLayers || asksLayers(motions.get(name)));
  for (const motion of all)
    Object.assign(motion, { hasFree: hasFree(motion), hasTravel: hasTravel(motion), asksLayers: asksLayers(motion) });
  for (const motion of all.filter(({ nodes, smooth }) => smooth || !nodes)) {
    const sharing = [...new Set(clipsOf(motion))];
    if (sharing.length > 0) motion.sharedCycle = new SharedCycle(sharing, markers);
  }
  return motions;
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
