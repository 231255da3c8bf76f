// Sorts a chart's states and transitions into levels: the children of one state, and the arrows between them.
//
// A transition is drawn at the one level that holds both its ends, between the children that hold each end.
// So no arrow crosses a border, each level is laid out alone, and folding a state moves no arrow elsewhere.
/** @import { ViewerData } from "../data.d.mts" */

/**
 * `from` is the level's own state for a transition that starts there. An arrow without transitions is a
 * history's default.
 * @typedef {{ from: number, to: number, transitions: number[] }} Arrow
 * @typedef {{ children: number[], initial: number[], arrows: Arrow[] }} Level
 */

/** The states that hold a state, from the chart down, and then itself. @param {ViewerData} data @param {number} id */
export function lineage(data, id) {
  const line = [];
  for (let state = id; state >= 0; state = data.states[state].parent) line.unshift(state);
  return line;
}

/** Dotted, and without the chart's name. @param {ViewerData} data @param {number} id */
export function pathOf(data, id) {
  const line = lineage(data, id);
  return (id ? line.slice(1) : line).map((state) => data.states[state].name).join(".");
}

/** A transition on one line: "on hit → staggered". @param {ViewerData} data @param {number} index */
export function describeTransition(data, index) {
  const { label, targets } = data.transitions[index];
  const names = targets.map((target) => data.states[target].name).join(", ");
  return label.replaceAll("\n", " ") + (names ? ` → ${names}` : "");
}

/** By state. @param {ViewerData} data @returns {Level[]} */
export function findLevels(data) {
  /** @type {Level[]} */
  const levels = data.states.map(() => ({ children: [], initial: [], arrows: [] }));
  /** @type {Map<string, Arrow>} */
  const arrows = new Map();

  /** @param {number} source @param {number} target @param {number[]} transitions */
  function connect(source, target, transitions) {
    const [up, down] = [lineage(data, source), lineage(data, target)];
    let depth = 0;
    while (depth < down.length - 1 && up[depth] === down[depth]) depth++;
    if (!depth) return;
    const [home, to] = [down[depth - 1], down[depth]];
    const from = up[depth] ?? home;
    const arrow = arrows.get(`${from} ${to}`) ?? { from, to, transitions: [] };
    if (!arrows.has(`${from} ${to}`)) levels[home].arrows.push(arrow);
    arrows.set(`${from} ${to}`, arrow);
    if (arrow.transitions.at(-1) !== transitions[0]) arrow.transitions.push(...transitions);
  }

  data.states.forEach(({ parent, initial, number }, id) => {
    if (parent >= 0) levels[parent].children.push(id);
    if (number < 0) for (const target of initial) connect(id, target, []);
    else levels[id].initial = initial.map((target) => lineage(data, target)[lineage(data, id).length]);
  });
  data.transitions.forEach(({ source, targets }, index) => {
    for (const target of targets) connect(source, target, [index]);
  });
  return levels;
}
