// Keeps all panels in step with the session.
import { Character } from "./character/character.mjs";
import { firstLook } from "./diagram/diagram.mjs";
import { byId, setText } from "./dom.mjs";
import { ChartPanels } from "./panels/chart.mjs";
import { connectTabs } from "./panels/frame.mjs";
import { Log } from "./panels/log.mjs";
import { Timeline } from "./panels/timeline.mjs";
import { Transport } from "./panels/transport.mjs";
import { SECOND } from "./record/trace.mjs";
import { dataOf } from "./versions.mjs";
/** @import { WatchedInstance } from "./live/game.mjs" */
/** @import { Act } from "./panels/controls.mjs" */
/** @import { Entry } from "./record/record.mjs" */
/** @import { Session } from "./record/session.mjs" */

export class Viewer {
  #look;
  #log;
  #character;
  /** @type {ChartPanels | undefined} */
  #chartPanels;
  /** Why the last thing that the user did was refused. */
  #notice = "";

  /** @type {WatchedInstance | undefined} */
  #game;
  /** The request for a frame in which to draw what the game has sent. */
  #redraw = 0;

  /** @type {Act} */
  #act = (read, gesture) =>
    this.change(() => {
      if (!this.#game) return this.session.act(read(), gesture);
      const { values } = this.session.chart;
      this.#game.act(read(), (name) => values.some((value) => value.name === name && value.kind === "var"));
      this.goLive();
    });

  /** @param {Session} session */
  constructor(session) {
    this.session = session;
    this.transport = new Transport(session, (move) => this.change(move));
    this.timeline = new Timeline(session, (time) => this.transport.seek(time));
    this.#look = firstLook(dataOf(session.chart));
    this.#log = new Log(session, (entry) => this.#goTo(entry));
    this.#character = new Character(session);
    byId("timeline-in").onclick = () => this.change(() => this.timeline.zoom(2));
    byId("timeline-out").onclick = () => this.change(() => this.timeline.zoom(0.5));
    connectTabs(() => this.draw());
    window.onresize = () => {
      this.draw();
      this.#chartPanels?.diagram.fit();
    };
    this.draw();
  }

  /** Starts to play, unless the chart has gone wrong already or the user wants no motion. */
  begin() {
    if (!this.session.faults.length && !matchMedia("(prefers-reduced-motion)").matches) this.transport.play();
  }

  /** From now on the controls act on an instance in a game or, with none, on the page's own. @param {WatchedInstance | undefined} game */
  attach(game) {
    this.#game = game;
    this.#chartPanels = undefined;
    this.session.isLive = !!game;
    document.body.classList.toggle("attached", !!game);
    if (game) this.goLive();
    else this.stopWith("");
  }

  goLive() {
    this.session.goTo(this.session.record.end);
    this.transport.play();
    this.draw();
  }

  /** Takes what a game has sent, and pauses the page if the chart goes wrong in it. @param {(follows: boolean) => void} take */
  receive(take) {
    const { session, transport } = this;
    const [record, known] = [session.record, session.faults.length];
    take(transport.isPlaying);
    if (session.record === record && session.faults.length > known) transport.pause();
    if (session.hero !== this.#chartPanels?.hero || session.chart !== this.#chartPanels.chart) this.draw();
    else this.#redraw ||= requestAnimationFrame(() => this.draw());
  }

  /** @param {Entry} entry */
  #goTo(entry) {
    this.transport.pause();
    this.change(() => this.session.goTo(entry));
    if (entry.stimulus?.kind === "send" || (entry.report && "event" in entry.report))
      this.#chartPanels?.askAbout(entry);
  }

  /** @param {string} notice */
  tell(notice) {
    this.#notice = notice;
    this.draw();
  }

  /** @param {string} notice */
  stopWith(notice) {
    this.transport.pause();
    this.tell(notice);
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
    cancelAnimationFrame(this.#redraw);
    this.#redraw = 0;
    byId("game-live").ariaPressed = String(session.isAtEnd && this.transport.isPlaying);
    const before = this.#chartPanels;
    const data = dataOf(session.chart);
    this.#chartPanels =
      before?.chart === session.chart ? before : new ChartPanels(data, session, this.#look, this.#act, this.#game);
    this.#drawAlert();
    for (const panel of [this.#character, this.#chartPanels, this.transport, this.timeline, this.#log]) panel.draw();
    if (this.#chartPanels === before) return;
    document.title = `${session.chart.name} · Stance`;
    setText(byId("chart-name"), session.chart.name);
    if (before) this.#chartPanels.keepSelectionOf(before);
    this.#chartPanels.diagram.fit();
  }
}
