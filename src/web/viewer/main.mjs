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
/** @import { ViewerData } from "./data.d.mts" */
/** @import { Stimulus } from "./scenario.mjs" */

/** The transitions of the latest moment that had any, up to the cursor. @param {Session} session */
function lastTransitions(session) {
  const { entries, heard } = session;
  let end = heard;
  while (end > 0 && entries[end - 1].report.kind !== "transition") end--;
  if (!end) return [];
  const { segment, time } = entries[end - 1];
  const first = countLeading(entries, (entry) => entry.segment < segment || entry.time < time);
  return entries.slice(first, end).flatMap(({ report }) => (report.kind === "transition" ? [`t${report.index}`] : []));
}

class Viewer {
  #session;
  #stateKeys;
  #source;
  #diagram;
  #transport;
  #timeline;
  #panels;
  /** Why the last thing that the user did was refused. */
  #notice = "";

  /** @param {ViewerData} data @param {Session} session */
  constructor(data, session) {
    this.#session = session;
    this.#stateKeys = data.states.flatMap(({ number }, id) => (number < 0 ? [] : [`s${id}`]));
    const act = (/** @type {Stimulus[]} */ stimuli) => this.#change(() => session.record(stimuli, 0));
    this.#source = new SourceView(data);
    this.#diagram = new Diagram(data, () => this.#draw());
    this.#transport = new Transport(session, (move) => this.#change(move));
    this.#timeline = new Timeline(session, (time) => this.#transport.seek(time));
    this.#panels = [
      this.#transport,
      this.#timeline,
      new Controls(data, session.hero, act),
      new Readouts(session),
      new BlendPlots(data, session.hero, act),
    ];
    const onLoad = (/** @type {string} */ trouble) => {
      this.#timeline.fit();
      this.#stopWith(trouble);
    };
    connectFiles(data, session, onLoad, (message) => this.#stopWith(message));
    byId("timeline-in").onclick = () => this.#change(() => this.#timeline.zoom(2));
    byId("timeline-out").onclick = () => this.#change(() => this.#timeline.zoom(0.5));
    window.onresize = () => this.#draw();

    if (!session.faults.length && !matchMedia("(prefers-reduced-motion)").matches) this.#transport.play();
    this.#draw();
    this.#diagram.arrange();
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
    const taken = lastTransitions(session);
    this.#drawAlert();
    this.#diagram.draw(
      session.hero.activeStates().map(({ index }) => this.#stateKeys[index]),
      taken,
    );
    const key = this.#diagram.selected ?? taken.at(-1);
    const shown = key ? this.#diagram.describe(key) : undefined;
    this.#source.pick(shown?.place);
    setText(byId("caption"), shown ? `${this.#diagram.selected ? "Selected" : "Last"} · ${shown.text}` : "");
    byId("caption").ariaLive = this.#diagram.selected ? "polite" : "off";
    for (const panel of this.#panels) panel.draw();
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

/** @type {ViewerData} */
const viewerData = JSON.parse(byId("data").textContent ?? "");
connectTheme();
document.title = `${viewerData.states[0].name} · Stance`;
setText(byId("chart-name"), viewerData.states[0].name);
try {
  new Viewer(viewerData, new Session(await loadChart(new Uint8Array(viewerData.table))));
} catch (error) {
  setText(byId("alert"), `The chart cannot run here: ${error}`);
}
