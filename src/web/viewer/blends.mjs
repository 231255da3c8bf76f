// Plots each blend's nodes and its live point. Where an axis is a float input, the point can be dragged.
import { clamp, fillSection, html, onDrag, svg } from "./dom.mjs";
/** @import * as Stance from "../package/index.d.mts" */
/** @import { Blend, ViewerData } from "./data.d.mts" */
/** @import { Stimulus } from "./scenario.mjs" */

// In the plot's own units.
const PLOT = { width: 220, lineHeight: 50, planeHeight: 170, marginX: 30, marginY: 22 };
const NODE_RADIUS = { least: 3, most: 8 };

/**
 * Maps the nodes' range onto the stretch from `from` to `to`.
 * @param {number[]} places
 * @param {number} from
 * @param {number} to
 */
function makeAxis(places, from, to) {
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

class BlendPlot {
  #blend;
  #hero;
  #axes;
  #nodes;
  #point = svg("circle", { class: "point", r: 5 });
  #reading = html("code");

  /** @param {Blend} blend @param {Stance.Instance} hero @param {(stimuli: Stimulus[]) => void} act */
  constructor(blend, hero, act) {
    this.#blend = blend;
    this.#hero = hero;
    const isPlane = blend.axes.length === 2;
    const height = isPlane ? PLOT.planeHeight : PLOT.lineHeight;
    const [bottom, top] = isPlane ? [height - PLOT.marginY, PLOT.marginY] : [height / 2, height / 2];
    const [across, up] = (this.#axes = [
      makeAxis(
        blend.nodes.map(({ at }) => at[0]),
        PLOT.marginX,
        PLOT.width - PLOT.marginX,
      ),
      makeAxis(
        blend.nodes.map(({ at }) => at[1]),
        bottom,
        top,
      ),
    ]);
    this.#nodes = blend.nodes.map(({ at }) => svg("circle", { cx: across.place(at[0]), cy: up.place(at[1]) }));
    const names = blend.nodes.map(({ name, at }, index) => {
      const isAbove = isPlane ? up.place(at[1]) < height / 2 : blend.nodes.length > 3 && index % 2 === 1;
      return svg("text", { x: across.place(at[0]), y: up.place(at[1]) + (isAbove ? -13 : 14) }, [name]);
    });
    const cross = `M8 ${up.place(0)}H${PLOT.width - 8}${isPlane ? `M${across.place(0)} 16V${height - 16}` : ""}`;
    const plot = svg(
      "svg",
      { viewBox: `0 0 ${PLOT.width} ${height}`, role: "img", "aria-label": `Blend ${blend.name}` },
      [svg("path", { d: cross }), ...this.#nodes, ...names, this.#point],
    );
    this.#allowDragging(plot, act);
    const by = html("small", {}, [` by ${blend.axes.map(({ label }) => label).join(", ")}`]);
    const caption = html("figcaption", { class: "row" }, [html("span", {}, [blend.name, by]), this.#reading]);
    this.element = html("figure", {}, [caption, plot]);
  }

  /** @param {SVGSVGElement} plot @param {(stimuli: Stimulus[]) => void} act */
  #allowDragging(plot, act) {
    const inputs = this.#blend.axes.map(({ value }) => this.#hero.group.chart.values[value]);
    if (!inputs.every((input) => input?.kind === "input" && input.type === "float")) return;
    plot.classList.add("draggable");
    onDrag(plot, ({ clientX, clientY }) => {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(plot.getScreenCTM()?.inverse());
      act(inputs.map(({ name }, axis) => ({ kind: "set", name, value: this.#axes[axis].value(axis ? y : x) })));
    });
  }

  /** @param {Map<string, number>} weights By clip. */
  draw(weights) {
    const { name, axes, nodes } = this.#blend;
    const point = this.#hero.blendPoint(name);
    const isPlaying = this.#hero.playing(name);
    this.element.classList.toggle("playing", isPlaying);
    this.#point.setAttribute("cx", String(this.#axes[0].place(point[0])));
    this.#point.setAttribute("cy", String(this.#axes[1].place(point[1])));
    this.#reading.textContent = axes.map((_, axis) => Number(point[axis].toPrecision(3))).join(", ");
    this.#nodes.forEach((node, index) => {
      const weight = isPlaying ? Math.min(weights.get(nodes[index].name) ?? 0, 1) : 0;
      node.setAttribute("r", String(NODE_RADIUS.least + (NODE_RADIUS.most - NODE_RADIUS.least) * Math.sqrt(weight)));
      node.classList.toggle("weighted", weight > 0);
    });
  }
}

export class BlendPlots {
  #hero;
  #plots;

  /** @param {ViewerData} data @param {Stance.Instance} hero @param {(stimuli: Stimulus[]) => void} act */
  constructor(data, hero, act) {
    this.#hero = hero;
    this.#plots = data.blends.map((blend) => new BlendPlot(blend, hero, act));
    fillSection(
      "blends",
      this.#plots.map((plot) => plot.element),
    );
  }

  draw() {
    const weights = new Map();
    for (const { clip, weight } of this.#hero.pose()) weights.set(clip, (weights.get(clip) ?? 0) + weight);
    for (const plot of this.#plots) plot.draw(weights);
  }
}
