// The panels that show one version of the chart. They are made again when the cursor comes to another.
import { wasm } from "../../package/wasm.mjs";
import { Diagram, numberOf } from "../diagram/diagram.mjs";
import { pathOf } from "../diagram/levels.mjs";
import { byId } from "../dom.mjs";
import { Why } from "../why/why.mjs";
import { Controls } from "./controls.mjs";
import { Inspector } from "./inspector.mjs";
import { Plots } from "./plots.mjs";
import { Readouts } from "./readouts.mjs";
import { SourceView } from "./source.mjs";
/** @import { Lines, ViewerData } from "../data.d.mts" */
/** @import { Key } from "../diagram/boxes.mjs" */
/** @import { Look } from "../diagram/diagram.mjs" */
/** @import { WatchedInstance } from "../live/game.mjs" */
/** @import { Entry } from "../record/record.mjs" */
/** @import { Session } from "../record/session.mjs" */
/** @import { Apply } from "../why/guards.mjs" */
/** @import { Act } from "./controls.mjs" */

export class ChartPanels {
  #data;
  #session;
  /** By the states' numbers in the table. */
  #stateIds;
  #inspector;
  #others;
  /** The line about an event that was picked in the trace. @type {Entry | undefined} */
  #asked;

  /** @param {ViewerData} data @param {Session} session @param {Look} look @param {Act} act @param {WatchedInstance} [game] */
  constructor(data, session, look, act, game) {
    const { hero } = session;
    const controls = new Controls(data, hero, act, game);
    const why = new Why(data, session, /** @type {Apply} */ (wasm.web_apply), (event) => controls.usualSend(event));
    this.chart = session.chart;
    this.hero = hero;
    this.#data = data;
    this.#session = session;
    this.#stateIds = data.states.flatMap(({ number }, id) => (number < 0 ? [] : [id]));
    this.diagram = new Diagram(data, look, () => {
      this.#asked = undefined;
      this.draw();
    });
    this.source = new SourceView(data, (file, line) => this.diagram.select(this.#keysAt(file, line)));
    this.#inspector = new Inspector(data, session, why, (key) => this.diagram.select([key]));
    this.#others = [controls, new Plots(data, hero, act), new Readouts(session, !game)];
    byId("deselect").onclick = () => this.diagram.select([]);
  }

  /** The transitions on a line of the source, or else the innermost state. @param {number} file @param {number} line */
  #keysAt(file, line) {
    const keysOf = (/** @type {{ place: Lines }[]} */ items, /** @type {string} */ letter) =>
      items.flatMap(({ place }, index) =>
        place.file === file && place.first <= line && line <= place.last ? [`${letter}${index}`] : [],
      );
    const transitions = keysOf(this.#data.transitions, "t");
    return transitions.length ? transitions : keysOf(this.#data.states, "s").slice(-1);
  }

  /** @param {Key} key */
  #placeOf(key) {
    return (key[0] === "s" ? this.#data.states : this.#data.transitions)[numberOf(key)].place;
  }

  /** The same for a state or a transition in another version of the chart. @param {Key} key */
  #nameOf(key) {
    const data = this.#data;
    if (key[0] === "s") return pathOf(data, numberOf(key));
    const { source, trigger, events, targets } = data.transitions[numberOf(key)];
    const states = [source, ...targets].map((id) => pathOf(data, id));
    return JSON.stringify([states, trigger, events.map((event) => this.chart.events[event].name)]);
  }

  /** So that a question stays open while the user edits the guard. @param {ChartPanels} before */
  keepSelectionOf(before) {
    const names = new Set(before.diagram.selected.map((key) => before.#nameOf(key)));
    if (!names.size) return;
    const keys = [
      ...this.#data.states.map((_, id) => `s${id}`),
      ...this.#data.transitions.map((_, index) => `t${index}`),
    ];
    this.diagram.select(keys.filter((key) => names.has(this.#nameOf(key))));
  }

  /** @param {Entry} entry A send, or a report of an event, at the cursor. */
  askAbout(entry) {
    this.diagram.select([]);
    this.#asked = entry;
    this.draw();
    this.diagram.fit();
  }

  draw() {
    const { diagram } = this;
    const { hero, isDespawned, lastTaken, cursor, record, heard } = this.#session;
    const taken = isDespawned ? [] : lastTaken.map((index) => `t${index}`);
    diagram.draw(isDespawned ? [] : hero.activeStates().map(({ index }) => this.#stateIds[index]), taken);
    const key = diagram.selected[0] ?? taken.at(-1);
    this.source.pick(key ? this.#placeOf(key) : undefined);
    const asked = this.#asked;
    const isAtAsked =
      asked?.segment === cursor.segment && asked.time === cursor.time && record.entries.lastIndexOf(asked, heard) >= 0;
    if (isAtAsked && !isDespawned) this.#inspector.drawEvent(asked);
    else this.#inspector.draw(diagram.selected, lastTaken.at(-1));
    document.body.classList.toggle("despawned", isDespawned);
    for (const panel of this.#others) panel.draw();
  }
}
