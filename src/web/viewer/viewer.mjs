// Keeps all panels in step with the session.
import { firstLook } from "./diagram/diagram.mjs";
import { byId, setText } from "./dom.mjs";
import { ChartPanels } from "./panels/chart.mjs";
import { connectTabs } from "./panels/frame.mjs";
import { Log } from "./panels/log.mjs";
import { Timeline } from "./panels/timeline.mjs";
import { Transport } from "./panels/transport.mjs";
import { SECOND } from "./record/trace.mjs";
import { dataOf } from "./versions.mjs";
/** @import { Act } from "./panels/controls.mjs" */
/** @import { Entry } from "./record/record.mjs" */
/** @import { Session } from "./record/session.mjs" */

export class Viewer {
  #look;
  #log;
  /** @type {ChartPanels | undefined} */
  #chartPanels;
  /** Why the last thing that the user did was refused. */
  #notice = "";

  /** @type {Act} */
  #act = (read, gesture) => this.change(() => this.session.act(read(), gesture));

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.transport = new Transport(session, (move) => this.change(move));
    this.timeline = new Timeline(session, (time) => this.transport.seek(time));
    this.#look = firstLook(dataOf(session.chart));
    this.#log = new Log(session, (entry) => this.#goTo(entry));
    byId("timeline-in").onclick = () => this.change(() => this.timeline.zoom(2));
    byId("timeline-out").onclick = () => this.change(() => this.timeline.zoom(0.5));
    connectTabs(() => this.draw());
    window.onresize = () => {
      this.draw();
      this.#chartPanels?.diagram.fit();
    };
    this.draw();
  }

  /** @param {Entry} entry */
  #goTo(entry) {
    this.transport.pause();
    this.change(() => this.session.goTo(entry));
    if (entry.stimulus?.kind === "send") this.#chartPanels?.askAbout(entry.stimulus);
  }

  /** @param {string} notice */
  stopWith(notice) {
    this.#notice = notice;
    this.transport.pause();
    this.draw();
  }

  /** Makes a move, and pauses if the chart goes wrong in it. @param {() => void} move */
  change(move) {
    const known = this.session.faults.length;
    try {
      move();
    } catch (error) {
      this.stopWith(/** @type {Error} */ (error).message);
      return;
    }
    if (this.session.faults.length > known) this.transport.pause();
    this.#notice = "";
    this.draw();
  }

  #drawAlert() {
    const { report, time = 0 } = this.session.faults.at(-1) ?? this.session.record.faults[0] ?? {};
    const fault = report?.kind === "error" ? `At ${(time / SECOND).toFixed(3)} s, ${report.message}` : "";
    setText(byId("alert"), [this.#notice, fault].filter(Boolean).join("\n"));
  }

  draw() {
    const { session } = this;
    const before = this.#chartPanels;
    const data = dataOf(session.chart);
    this.#chartPanels =
      before?.chart === session.chart ? before : new ChartPanels(data, session, this.#look, this.#act);
    this.#drawAlert();
    for (const panel of [this.#chartPanels, this.transport, this.timeline, this.#log]) panel.draw();
    if (this.#chartPanels === before) return;
    document.title = `${session.chart.name} · Stance`;
    setText(byId("chart-name"), session.chart.name);
    this.#chartPanels.diagram.fit();
  }
}
