// Starts the viewer, and keeps its panels in step with the session.
import { loadChart } from "../package/index.mjs";
import { BlendPlots } from "./blends.mjs";
import { Controls } from "./controls.mjs";
import { Diagram } from "./diagram.mjs";
import { byId, setText } from "./dom.mjs";
import { connectFiles } from "./files.mjs";
import { Readouts } from "./readouts.mjs";
import { countLeading, Session } from "./session.mjs";
import { SourceView } from "./source.mjs";
import { Timeline } from "./timeline.mjs";
import { Transport } from "./transport.mjs";
/** @import { PageData, ViewerData } from "./data.d.mts" */
/** @import { Stimulus } from "./scenario.mjs" */

/** The transitions of the latest moment that had any, up to the cursor. @param {Session} session */
function lastTransitions(session) {
  const { entries, heard } = session;
  let end = heard;
  while (end > 0 && entries[end - 1].report.kind !== "transition") end--;
  if (!end || entries[end - 1].chart !== session.chart) return [];
  const { segment, time } = entries[end - 1];
  const first = countLeading(entries, (entry) => entry.segment < segment || entry.time < time);
  return entries.slice(first, end).flatMap(({ report }) => (report.kind === "transition" ? [`t${report.index}`] : []));
}

/** The panels that depend on the chart. They are made again when the cursor passes a reload. */
class ChartPanels {
  #session;
  #stateKeys;
  #source;
  #others;

  /**
   * @param {ViewerData} data @param {Session} session
   * @param {(stimuli: Stimulus[]) => void} act
   */
  constructor(data, session, act) {
    this.chart = session.chart;
    this.#session = session;
    this.#stateKeys = data.states.flatMap(({ number }, id) => (number < 0 ? [] : [`s${id}`]));
    this.#source = new SourceView(data);
    this.diagram = new Diagram(data, () => this.draw());
    this.#others = [new Controls(data, session.hero, act), new BlendPlots(data, session.hero, act)];
  }

  draw() {
    const { diagram } = this;
    const { hero, isDespawned } = this.#session;
    const taken = isDespawned ? [] : lastTransitions(this.#session);
    diagram.draw(isDespawned ? [] : hero.activeStates().map(({ index }) => this.#stateKeys[index]), taken);
    const key = diagram.selected ?? taken.at(-1);
    const shown = key ? diagram.describe(key) : undefined;
    this.#source.pick(shown?.place);
    const caption = shown && `${diagram.selected ? "Selected" : "Last"} · ${shown.text}`;
    setText(byId("caption"), caption ?? (isDespawned ? "Despawned" : ""));
    byId("caption").ariaLive = diagram.selected ? "polite" : "off";
    document.body.classList.toggle("despawned", isDespawned);
    for (const panel of this.#others) panel.draw();
  }
}

class Viewer {
  #page;
  #session;
  #transport;
  #timeline;
  #readouts;
  /** @type {ChartPanels | undefined} */
  #chartPanels;
  /** Why the last thing that the user did was refused. */
  #notice = "";

  /** @param {PageData} page @param {Session} session */
  constructor(page, session) {
    this.#page = page;
    this.#session = session;
    this.#transport = new Transport(session, (move) => this.#change(move));
    this.#timeline = new Timeline(session, (time) => this.#transport.seek(time));
    this.#readouts = new Readouts(session);
    const onLoad = (/** @type {string} */ trouble) => {
      this.#timeline.fit();
      this.#stopWith(trouble);
    };
    byId("timeline-in").onclick = () => this.#change(() => this.#timeline.zoom(2));
    byId("timeline-out").onclick = () => this.#change(() => this.#timeline.zoom(0.5));
    window.onresize = () => this.#draw();

    if (!session.faults.length && !matchMedia("(prefers-reduced-motion)").matches) this.#transport.play();
    this.#draw();
    connectFiles(page, session, onLoad, (message) => this.#stopWith(message));
  }

  /** @param {string} notice */
  #stopWith(notice) {
    this.#notice = notice;
    this.#transport.pause();
    this.#draw();
  }

  /** Makes a move, and pauses if the chart goes wrong in it. @param {() => void} move */
  #change(move) {
    const session = this.#session;
    const known = session.faults.filter((fault) => session.hasHappened(fault));
    try {
      move();
    } catch (error) {
      this.#stopWith(/** @type {Error} */ (error).message);
      return;
    }
    if (session.faults.some((fault) => session.hasHappened(fault) && !known.includes(fault))) this.#transport.pause();
    this.#notice = "";
    this.#draw();
  }

  #drawAlert() {
    const report = this.#session.faults.at(-1)?.report;
    const fault = report?.kind === "error" ? `At ${report.time.toFixed(3)} s, ${report.message}` : "";
    setText(byId("alert"), [this.#notice, fault].filter(Boolean).join("\n"));
  }

  #draw() {
    const session = this.#session;
    const act = (/** @type {Stimulus[]} */ stimuli) => this.#change(() => session.record(stimuli, 0));
    const before = this.#chartPanels;
    this.#chartPanels =
      before?.chart === session.chart
        ? before
        : new ChartPanels(this.#page.versions[session.charts.indexOf(session.chart)], session, act);
    this.#drawAlert();
    for (const panel of [this.#chartPanels, this.#transport, this.#timeline, this.#readouts]) panel.draw();
    if (this.#chartPanels !== before) this.#chartPanels.diagram.arrange();
  }
}

function connectTheme() {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (/** @type {boolean} */ isDark) => {
    root.classList.toggle("dark", isDark);
    setText(byId("theme"), isDark ? "Light" : "Dark");
  };
  byId("theme").onclick = () => choose(!root.classList.contains("dark"));
  system.onchange = () => choose(system.matches);
  choose(system.matches);
}

/** @param {PageData} page */
async function startSession({ versions }) {
  const [first, ...others] = await Promise.all(versions.map(({ table }) => loadChart(new Uint8Array(table))));
  return new Session(first, new Map(others.map((chart, index) => [versions[index + 1].reloadedAs ?? "", chart])));
}

/** @type {PageData} */
const pageData = JSON.parse(byId("data").textContent ?? "");
const chartName = pageData.versions[0].states[0].name;
connectTheme();
document.title = `${chartName} · Stance`;
setText(byId("chart-name"), chartName);
try {
  new Viewer(pageData, await startSession(pageData));
} catch (error) {
  setText(byId("alert"), `The chart cannot run here: ${error}`);
}
