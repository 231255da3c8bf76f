// Plots each blend's nodes and each facing's compass, with the live point. Where the axes are float inputs, the
// point can be dragged.
import { clamp, fillSection, html, onDrag, svg } from "../dom.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Axis, Blend, Facing, ViewerData } from "../data.d.mts" */
/** @import { Act } from "./controls.mjs" */

/** @typedef {ReturnType<typeof makeScale>} Scale */

// In the plot's own units.
const PLOT = { width: 220, lineHeight: 50, planeHeight: 170, marginX: 30, marginY: 22 };
const NODE_RADIUS = { least: 3, most: 8 };
const COMPASS = { height: 140, radius: 54, numberedSectors: 16 };

/** Maps the range of some numbers onto a stretch of the plot. @param {number[]} places @param {number} from @param {number} to */
function makeScale(places, from, to) {
  const low = places.reduce((a, b) => Math.min(a, b));
  const size = places.reduce((a, b) => Math.max(a, b)) - low || 1;
  return {
    /** A point beyond the nodes stays in sight. @param {number} value */
    place: (value) => from + clamp((value - low) / size, -0.12, 1.12) * (to - from),
    /** @param {number} place */
    value: (place) =>
      Number((low + ((place - from) / (to - from)) * size).toFixed(clamp(2 - Math.floor(Math.log10(size)), 0, 20))),
  };
}

class Plot {
  #reading = html("code");
  #point = svg("circle", { class: "point", r: 0 });
  #scales;

  /** @param {Blend | Facing} subject @param {number} height @param {Scale[]} scales Across, and up. */
  constructor({ name, axes }, height, scales) {
    this.axes = axes;
    this.#scales = scales;
    this.drawing = svg("svg", { viewBox: `0 0 ${PLOT.width} ${height}`, role: "img", "aria-label": name }, [
      this.#point,
    ]);
    const by = html("small", {}, [` by ${axes.map(({ label }) => label).join(", ")}`]);
    const caption = html("figcaption", { class: "row" }, [html("span", {}, [name, by]), this.#reading]);
    this.element = html("figure", {}, [caption, this.drawing]);
  }

  /** @param {Stance.Chart} chart @param {Act} act */
  allowDragging(chart, act) {
    const inputs = this.axes.map(({ value }) => chart.values[value]);
    if (!inputs.every((input) => input?.kind === "input" && input.type === "float")) return;
    this.drawing.classList.add("draggable");
    onDrag(this.drawing, () => {
      // It is the same for the whole drag, so the value follows the hand even if the plot should move.
      const toPlot = this.drawing.getScreenCTM()?.inverse();
      const gesture = {};
      return ({ clientX, clientY }) => {
        const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPlot);
        act(
          () => inputs.map(({ name }, axis) => ({ kind: "set", name, value: this.#scales[axis].value(axis ? y : x) })),
          gesture,
        );
      };
    });
  }

  /** @param {string} reading @param {number[]} [point] */
  show(reading, point) {
    this.#reading.textContent = reading;
    if (!point) return;
    const place = { cx: this.#scales[0].place(point[0]), cy: this.#scales[1].place(point[1]), r: 5 };
    for (const [name, value] of Object.entries(place)) this.#point.setAttribute(name, String(value));
  }
}

class BlendPlot extends Plot {
  #blend;
  #nodes;

  /** @param {Blend} blend */
  constructor(blend) {
    const isPlane = blend.axes.length === 2;
    const height = isPlane ? PLOT.planeHeight : PLOT.lineHeight;
    const [bottom, top] = isPlane ? [height - PLOT.marginY, PLOT.marginY] : [height / 2, height / 2];
    const across = makeScale(
      blend.nodes.map(({ at }) => at[0]),
      PLOT.marginX,
      PLOT.width - PLOT.marginX,
    );
    const up = makeScale(
      blend.nodes.map(({ at }) => at[1]),
      bottom,
      top,
    );
    super(blend, height, [across, up]);
    this.#blend = blend;
    this.#nodes = blend.nodes.map(({ at }) => svg("circle", { cx: across.place(at[0]), cy: up.place(at[1]) }));
    const names = blend.nodes.map(({ name, at }, index) => {
      const isAbove = isPlane ? up.place(at[1]) < height / 2 : blend.nodes.length > 3 && index % 2 === 1;
      const short = name.startsWith(`${blend.name}_`) ? name.slice(blend.name.length + 1) : name;
      return svg("text", { x: across.place(at[0]), y: up.place(at[1]) + (isAbove ? -13 : 14) }, [short]);
    });
    const cross = `M8 ${up.place(0)}H${PLOT.width - 8}${isPlane ? `M${across.place(0)} 16V${height - 16}` : ""}`;
    this.drawing.prepend(svg("path", { d: cross }), ...this.#nodes, ...names);
  }

  /** @param {Stance.Instance} hero @param {(motion: string) => number} weightOf */
  draw(hero, weightOf) {
    const { name, axes, nodes } = this.#blend;
    const point = hero.blendPoint(name);
    const isPlaying = hero.playing(name);
    this.element.classList.toggle("playing", isPlaying);
    this.show(axes.map((_, axis) => Number(point[axis].toPrecision(3))).join(", "), point);
    this.#nodes.forEach((node, index) => {
      const weight = isPlaying ? Math.min(weightOf(nodes[index].name), 1) : 0;
      node.setAttribute("r", String(NODE_RADIUS.least + (NODE_RADIUS.most - NODE_RADIUS.least) * Math.sqrt(weight)));
      node.classList.toggle("weighted", weight > 0);
    });
  }
}

class Compass extends Plot {
  #name;
  #sectors;

  /** @param {Facing} facing */
  constructor(facing) {
    const { height, radius, numberedSectors } = COMPASS;
    const [x, y] = [PLOT.width / 2, height / 2];
    const reach = Math.max(1, 2 * facing.deadzone);
    super(facing, height, [
      makeScale([-reach, reach], x - radius, x + radius),
      makeScale([-reach, reach], y + radius, y - radius),
    ]);
    const toward = (/** @type {number} */ sector, length = radius) => {
      const angle = (2 * Math.PI * sector) / facing.sectors;
      return { x: x + length * Math.cos(angle), y: y - length * Math.sin(angle) };
    };
    const rim = (/** @type {number} */ sector) => Object.values(toward(sector)).join(" ");
    const arc = `A${radius} ${radius} 0 0 0`;
    const numbers = Array.from({ length: facing.sectors }, (_, sector) => sector);
    this.#name = facing.name;
    this.#sectors = numbers.map((n) =>
      svg("path", { class: "sector", d: `M${x} ${y}L${rim(n - 0.5)}${arc} ${rim(n)}${arc} ${rim(n + 0.5)}z` }),
    );
    this.drawing.prepend(
      ...this.#sectors,
      svg("circle", { class: "deadzone", cx: x, cy: y, r: (radius * facing.deadzone) / reach }),
      ...(numbers.length > numberedSectors ? [] : numbers).map((n) =>
        svg("text", toward(n, 0.75 * radius), [String(n)]),
      ),
      svg("text", { x: x + radius + 12, y }, ["+x"]),
      svg("text", { x, y: y - radius - 8 }, ["+y"]),
    );
  }

  /** @param {Stance.Instance} hero */
  draw(hero) {
    const sector = hero.get(this.#name);
    const parts = this.axes.map((/** @type {Axis} */ { value }) => hero.group.chart.values[value]?.name);
    this.#sectors.forEach((path, number) => path.classList.toggle("weighted", number === sector));
    this.show(String(sector), parts.every(Boolean) ? parts.map((name) => Number(hero.get(name))) : undefined);
  }
}

export class Plots {
  #hero;
  #plots;
  #blends;

  /** @param {ViewerData} data @param {Stance.Instance} hero @param {Act} act */
  constructor(data, hero, act) {
    const { chart } = hero.group;
    // A blend by an enum, a bool or a facing only looks a clip up, and a character has dozens of them.
    const isLookUp = (/** @type {Axis} */ { value }) =>
      ["enum", "bool"].includes(chart.values[value]?.type) || chart.values[value]?.kind === "facing";
    const compasses = data.facings.map((facing) => new Compass(facing));
    const blends = data.blends.filter(({ axes }) => !axes.every(isLookUp)).map((blend) => new BlendPlot(blend));
    this.#hero = hero;
    this.#blends = new Map(data.blends.map(({ name, nodes }) => [name, nodes]));
    this.#plots = [...compasses, ...blends];
    for (const plot of this.#plots) plot.allowDragging(chart, act);
    fillSection(
      "facings",
      compasses.map((plot) => plot.element),
    );
    fillSection(
      "blends",
      blends.map((plot) => plot.element),
    );
  }

  draw() {
    /** @type {Map<string, number>} */
    const weights = new Map();
    for (const { clip, weight } of this.#hero.pose()) weights.set(clip, (weights.get(clip) ?? 0) + weight);
    /** @param {string} motion @returns {number} */
    const weightOf = (motion) => {
      const nodes = this.#blends.get(motion) ?? [];
      if (!weights.has(motion))
        weights.set(
          motion,
          nodes.reduce((sum, { name }) => sum + weightOf(name), 0),
        );
      return weights.get(motion) ?? 0;
    };
    for (const plot of this.#plots) plot.draw(this.#hero, weightOf);
  }
}
