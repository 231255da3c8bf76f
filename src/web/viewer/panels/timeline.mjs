// Draws the timeline: a window of time that follows the cursor, with a row for each track.
import { byId, clamp, onDrag, svg } from "../dom.mjs";
import { countLeading } from "../record/record.mjs";
import { SECOND } from "../record/trace.mjs";
import { Tracks } from "../record/tracks.mjs";
import { dataOf } from "../versions.mjs";
/** @import { Session } from "../record/session.mjs" */
/** @import { Span, Track } from "../record/tracks.mjs" */

// In pixels.
const NAMES_WIDTH = 128;
const RULER_HEIGHT = 20;
const ROW_HEIGHTS = { clips: 26, window: 16, flags: 18, number: 22, bool: 16, enum: 18 };
const LETTER_WIDTH = 6.6;
const RULER_SPACING = 90;

const CLIP_COLOURS = 6;
const WINDOW_SECONDS = { least: 0.25, usual: 4, most: 512 };

/** @param {string} text @param {number} width */
function fitText(text, width) {
  const letters = Math.floor(width / LETTER_WIDTH);
  if (text.length <= letters) return text;
  return letters > 2 ? `${text.slice(0, letters - 1)}…` : "";
}

export class Timeline {
  #session;
  #tracks = new Tracks((chart, clip) => dataOf(chart).clips.find(({ name }) => name === clip)?.windows ?? []);
  #element = byId("timeline");
  #start = 0;
  #length = WINDOW_SECONDS.usual * SECOND;
  #width = 1;
  /** Each clip's, in the order in which they first show. @type {Map<string, number>} */
  #colours = new Map();

  /** @param {Session} session @param {(time: number) => void} seek */
  constructor(session, seek) {
    this.#session = session;
    onDrag(this.#element, () => (event) => {
      const x = event.clientX - this.#element.getBoundingClientRect().left - NAMES_WIDTH;
      seek(this.#start + (x / this.#width) * this.#length);
    });
  }

  /** @param {number} factor */
  zoom(factor) {
    const { least, most } = WINDOW_SECONDS;
    this.#length = clamp(this.#length / factor, least * SECOND, most * SECOND);
  }

  /** Shows a whole record. */
  fit() {
    const { start, end } = this.#session.record;
    this.#length = Math.max((end.time - start.time) * 1.1, SECOND);
    this.zoom(1);
  }

  /** @param {number} time */
  #x(time) {
    return NAMES_WIDTH + ((time - this.#start) / this.#length) * this.#width;
  }

  /**
   * Those in the window, with at most one starting in each pixel.
   * @template {{ start: number }} Item
   * @param {Item[]} items
   */
  #visible(items) {
    const shown = [];
    const pixel = this.#length / this.#width;
    let index = Math.max(countLeading(items, ({ start }) => start < this.#start) - 2, 0);
    while (items[index]?.start <= this.#start + this.#length) {
      const next = items[index].start + pixel;
      index = countLeading(items, ({ start }) => start < next);
      shown.push(items[index - 1]);
    }
    return shown;
  }

  // A fade is a slope, and a clip that has finished rests as a thin bar.
  /** @param {Span} span @param {Track} track @param {number} top */
  #drawSpan(span, track, top) {
    const now = this.#session.record.end.time;
    const [upper, lower] = [top + 2, top + ROW_HEIGHTS[track.kind] - 2];
    const end = Math.min(span.end, now);
    const stop = Math.min(span.finish, end);
    const edge = (/** @type {number} */ time) => clamp(this.#x(Math.min(time, now)), -this.#width, 3 * this.#width);
    const left = edge(span.start);
    const right = Math.max(edge(stop), left + 1);
    const slopeEnd = stop === span.end ? Math.max(edge(stop + span.fadeOut), right) : right;
    const corners = [
      [left, lower],
      [Math.min(edge(span.start + span.fadeIn), right), upper],
      [right, upper],
      [slopeEnd, lower],
    ];
    const rest = edge(end + span.fadeOut) - right;
    const textLeft = Math.max(edge(span.start + span.fadeIn / 2), NAMES_WIDTH) + 4;
    if (!this.#colours.has(span.name)) this.#colours.set(span.name, this.#colours.size % CLIP_COLOURS);
    const kind =
      track.kind === "clips" ? `clip colour-${this.#colours.get(span.name)}` : track.layer ? "window" : "window held";
    return svg("g", { class: kind }, [
      svg("title", {}, [span.name]),
      svg("polygon", { points: corners.join(" ") }),
      svg("rect", { x: right, y: lower - 4, width: stop < end ? Math.max(rest, 0) : 0, height: 4 }),
      svg("text", { x: textLeft, y: (upper + lower) / 2 }, [
        track.kind === "clips" ? fitText(span.isBackward ? `◂ ${span.name}` : span.name, right - textLeft) : "",
      ]),
    ]);
  }

  /** @param {Track} track @param {number} top */
  #drawFlags(track, top) {
    const middle = top + ROW_HEIGHTS.flags / 2;
    return this.#visible(track.flags).map((flag, index, flags) => {
      const x = this.#x(flag.start);
      const room = index + 1 < flags.length ? this.#x(flags[index + 1].start) - x - 14 : Infinity;
      return svg("g", { class: `flag ${flag.kind}` }, [
        svg("title", {}, [flag.name]),
        svg("path", { d: `M${x} ${middle - 5}l5 5l-5 5l-5 -5z` }),
        svg("text", { x: x + 8, y: middle }, [fitText(flag.name, room)]),
      ]);
    });
  }

  /** An input: a number as a line of steps, a bool as a bar while true, and an enum by name. @param {Track} track @param {number} top */
  #drawLevels({ kind, levels, low, high }, top) {
    const [upper, lower] = [top + 3, top + ROW_HEIGHTS[kind] - 3];
    const edge = (/** @type {number} */ time) => clamp(this.#x(time), 0, NAMES_WIDTH + 2 * this.#width);
    const shown = this.#visible(levels);
    const lefts = [...shown.map(({ start }) => edge(start)), edge(this.#session.record.end.time)];
    const height = (/** @type {number} */ value) => lower - ((value - low) / (high - low || 1)) * (lower - upper);
    const steps = shown.map(
      ({ value }, i) => (kind === "enum" ? `V${upper}V${lower}` : `V${height(value)}`) + `H${lefts[i + 1]}`,
    );
    const base = kind === "enum" ? lower : height(0);
    const words = (kind === "bool" ? [] : shown).flatMap(({ text }, i) => {
      const x = Math.max(lefts[i], NAMES_WIDTH) + 4;
      const room = i + 1 < shown.length ? lefts[i + 1] - x : Infinity;
      return fitText(text, room) === text ? [svg("text", { x, y: (upper + lower) / 2 }, [text])] : [];
    });
    return shown.length
      ? [svg("g", { class: "level" }, [svg("path", { d: `M${lefts[0]} ${base}${steps.join("")}V${base}` }), ...words])]
      : [];
  }

  /** @param {number} height */
  #drawRuler(height) {
    const least = (this.#length / SECOND / this.#width) * RULER_SPACING;
    const power = 10 ** Math.floor(Math.log10(least));
    const seconds = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
    const marks = [];
    for (let i = Math.ceil(this.#start / SECOND / seconds); i * seconds * SECOND < this.#start + this.#length; i++) {
      const x = this.#x(i * seconds * SECOND);
      marks.push(svg("line", { x1: x, x2: x, y1: 4, y2: height }));
      marks.push(svg("text", { x: x + 4, y: RULER_HEIGHT / 2 }, [`${Number((i * seconds).toFixed(4))} s`]));
    }
    return svg("g", { class: "ruler" }, marks);
  }

  draw() {
    const { time } = this.#session.cursor;
    this.#width = Math.max(this.#element.clientWidth - NAMES_WIDTH, 1);
    this.#start = Math.max(
      clamp(this.#start, time - 0.92 * this.#length, time - 0.04 * this.#length),
      this.#session.record.start.time - 0.01 * this.#length,
    );

    const rows = svg("g");
    const names = svg("g", { class: "names" });
    let top = RULER_HEIGHT;
    for (const track of this.#tracks.of(this.#session.record)) {
      const height = ROW_HEIGHTS[track.kind];
      const indent = track.layer && track.kind !== "clips" ? 24 : 12;
      if (indent === 12) names.append(svg("line", { x1: 0, x2: "100%", y1: top, y2: top }));
      names.append(
        svg("text", { x: indent, y: top + height / 2, class: track.kind }, [
          fitText(track.name, NAMES_WIDTH - indent - 8),
        ]),
      );
      rows.append(
        ...this.#visible(track.spans).map((span) => this.#drawSpan(span, track, top)),
        ...this.#drawFlags(track, top),
        ...this.#drawLevels(track, top),
      );
      top += height;
    }
    const x = this.#x(time);
    const height = Math.max(top + 4, byId("tracks").clientHeight);
    this.#element.replaceChildren(
      svg("svg", { width: "100%", height }, [
        this.#drawRuler(height),
        rows,
        svg("rect", { class: "future", x, y: RULER_HEIGHT, width: this.#session.isAtEnd ? 0 : "100%", height }),
        svg("line", { class: "cursor", x1: x, x2: x, y1: 0, y2: height }),
        svg("rect", { class: "gutter", width: NAMES_WIDTH, height }),
        names,
      ]),
    );
  }
}
