// Places the boxes and arrows of one level, from sizes that the browser has measured. All is in pixels.
import { graphlib, layout } from "@dagrejs/dagre";

/**
 * @typedef {{ width: number, height: number }} Size
 * @typedef {{ x: number, y: number }} Point
 * @typedef {{ from: number, to: number, label?: Size }} Edge Its ends are indices of boxes.
 * @typedef {{ points: Point[], label: Point }} Route
 * @typedef {Size & { corners: Point[], routes: Route[] }} Placed The top left of each box, and each edge's way.
 */

const GAP = 10;
const LOOP_WIDTH = 20;
const NOTHING = { width: 0, height: 0 };
/** The usual width of the panel over its height. */
const PANEL_SHAPE = 1.5;
const SPACING = { nodesep: 20, edgesep: 7, ranksep: 26 };

/** The time of a layered layout grows much faster than the level does. Past this, arrows are left out. */
const LAYERED_LIMIT = 400;

/** A running chart folds and unfolds the same states again and again. @type {Map<string, Placed>} */
const remembered = new Map();
const REMEMBERED_LIMIT = 500;

/**
 * Stacks boxes in columns, which together are about as high as they are wide. Between those is room for the mark of an initial state.
 * @param {Size[]} boxes @returns {Placed}
 */
function packColumns(boxes, gap = GAP) {
  const area = boxes.reduce((sum, { width, height }) => sum + (width + gap) * (height + gap), 0);
  const limit = boxes.reduce((most, { height }) => Math.max(most, height), Math.sqrt(area) * 0.8);
  const whole = { width: 0, height: 0 };
  let [x, y] = [0, 0];
  const corners = boxes.map(({ width, height }) => {
    if (y + height > limit) [x, y] = [whole.width + SPACING.nodesep, 0];
    const corner = { x, y };
    whole.width = Math.max(whole.width, x + width);
    whole.height = Math.max(whole.height, y + height);
    y += height + gap;
    return corner;
  });
  return { ...whole, corners, routes: [] };
}

/** A loop from a box's right side back to it. @param {Point} corner @param {Size} box @param {Size} label @returns {Route} */
function routeLoop(corner, box, label) {
  const [x, y] = [corner.x + box.width, corner.y + box.height / 2];
  const points = [
    [0, -6],
    [LOOP_WIDTH, -12],
    [LOOP_WIDTH, 12],
    [0, 6],
  ].map(([dx, dy]) => ({ x: x + dx, y: y + dy }));
  return { points, label: { x: x + LOOP_WIDTH, y: y - label.height / 2 } };
}

/** @param {Size[]} boxes @param {Edge[]} edges @param {"TB" | "LR"} rankdir Down, or to the right. @returns {Placed} */
function placeInLayers(boxes, edges, rankdir) {
  const graph = new graphlib.Graph().setGraph({ ...SPACING, rankdir });
  boxes.forEach((size, index) => graph.setNode(`n${index}`, { ...size }));
  for (const { from, to, label = NOTHING } of edges) {
    const { width, height } = boxes[from];
    // A loop gets its room as a part of its box.
    if (from === to)
      graph.setNode(`n${from}`, { width: width + LOOP_WIDTH + label.width, height: Math.max(height, label.height) });
    else graph.setEdge(`n${from}`, `n${to}`, { ...label, labelpos: "c" });
  }
  layout(graph);

  const corners = boxes.map(({ height }, index) => {
    const { x, y, width } = graph.node(`n${index}`);
    return { x: x - width / 2, y: y - height / 2 };
  });
  /** Where a line toward a box's middle meets its border. @param {number} index @param {Point} from */
  const border = (index, from) => {
    const { width, height } = boxes[index];
    const [x, y] = [corners[index].x + width / 2, corners[index].y + height / 2];
    const share = 1 / Math.max(Math.abs(from.x - x) / (width / 2), Math.abs(from.y - y) / (height / 2), 1);
    return { x: x + (from.x - x) * share, y: y + (from.y - y) * share };
  };
  /** @type {Route[]} */
  const routes = edges.map(({ from, to, label = NOTHING }) => {
    if (from === to) return routeLoop(corners[from], boxes[from], label);
    const { points, x = 0, y = 0 } = graph.edge(`n${from}`, `n${to}`);
    const inner = points.slice(1, -1);
    return {
      points: [border(from, inner[0]), ...inner, border(to, inner[inner.length - 1])],
      label: { x: x - label.width / 2, y: y - label.height / 2 },
    };
  });
  // The graph's own size leaves out the bends of edges.
  const bends = routes.flatMap(({ points }) => points);
  const [left, top] = [Math.min(0, ...bends.map(({ x }) => x)), Math.min(0, ...bends.map(({ y }) => y))];
  const right = Math.max(graph.graph().width, ...bends.map(({ x }) => x));
  const bottom = Math.max(graph.graph().height, ...bends.map(({ y }) => y));
  for (const point of [...corners, ...bends, ...routes.map(({ label }) => label)])
    Object.assign(point, { x: point.x - left, y: point.y - top });
  return { width: right - left, height: bottom - top, corners, routes };
}

/** @param {Size[]} boxes @param {Edge[]} edges No two have the same ends. @returns {Placed} */
export function placeLevel(boxes, edges) {
  if (!edges.length || boxes.length + edges.length > LAYERED_LIMIT) return packColumns(boxes);
  const key = JSON.stringify([boxes, edges]);
  let placed = remembered.get(key);
  if (!placed) {
    const [down, across] = [placeInLayers(boxes, edges, "TB"), placeInLayers(boxes, edges, "LR")];
    const room = (/** @type {Size} */ { width, height }) => Math.max(width / PANEL_SHAPE, height);
    placed = room(across) < room(down) ? across : down;
    if (remembered.size >= REMEMBERED_LIMIT) remembered.clear();
    remembered.set(key, placed);
  }
  return placed;
}

/** SVG paths for a smooth line along the points, and for its head. @param {Point[]} points */
export function arrowPaths(points) {
  const [before, tip] = points.slice(-2);
  const length = Math.hypot(tip.x - before.x, tip.y - before.y) || 1;
  const [dx, dy] = [(tip.x - before.x) / length, (tip.y - before.y) / length];
  const corner = (/** @type {number} */ side) => `${tip.x - 7 * dx - side * dy} ${tip.y - 7 * dy + side * dx}`;
  const bends = points.slice(1, -1).map(({ x, y }, index, inner) => {
    const next = inner[index + 1];
    return `Q${x} ${y} ${next ? `${(x + next.x) / 2} ${(y + next.y) / 2}` : corner(0)}`;
  });
  return {
    line: `M${points[0].x} ${points[0].y}${bends.join("") || `L${corner(0)}`}`,
    head: `M${tip.x} ${tip.y}L${corner(3)}L${corner(-3)}z`,
  };
}
