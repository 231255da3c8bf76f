// The one instance on which records are made and shown. Whoever uses it first returns it to a kept state.
import { applyStimulus } from "./scenario.mjs";
import { flicksOf } from "./trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Stimulus } from "./scenario.mjs" */

/** @typedef {{ chart: Stance.Chart, snapshot: Uint8Array }} Kept */

export class MissingVersion extends RangeError {
  constructor() {
    super("to follow a reload, give the scenario to 'stance view' after the chart");
  }
}

export class Player {
  /** @type {Stance.Report[] | undefined} */
  #heard;

  /** @param {Stance.Chart} chart @param {Map<string, Stance.Chart>} versions By the path that reloads them. */
  constructor(chart, versions = new Map()) {
    this.firstChart = chart;
    this.versions = versions;
    this.hero = chart.createGroup({ checkNever: true, onReport: (report) => this.#heard?.push(report) }).spawn();
    this.hero.seed(0);
    this.newborn = this.keep();
  }

  get chart() {
    return this.hero.group.chart;
  }

  /** The instance's own clock, in flicks. */
  get clock() {
    return flicksOf(this.hero.clock);
  }

  /** @returns {Kept} */
  keep() {
    return { chart: this.chart, snapshot: this.hero.snapshot() };
  }

  /** @param {Kept} kept */
  returnTo({ chart, snapshot }) {
    if (chart !== this.chart) this.hero.group.reload(chart);
    this.hero.restore(snapshot);
  }

  /** Throws if the chart refuses it. A despawn is left to `despawn`. @param {Stimulus} stimulus */
  apply(stimulus) {
    if (stimulus.kind === "reload") {
      const version = this.versions.get(stimulus.name);
      if (!version) throw new MissingVersion();
      this.hero.group.reload(version);
    } else if (stimulus.kind !== "despawn") {
      applyStimulus(this.hero, stimulus);
    }
  }

  /** @param {number} duration In flicks. */
  tick(duration) {
    this.hero.tick(BigInt(duration));
  }

  /** Makes the reports of a despawn. The instance comes back, so that the past can still be shown. */
  despawn() {
    const { group } = this.hero;
    const before = group.snapshot();
    this.hero.despawn();
    group.restore(before);
  }

  /** Frees the runtime's memory for it and for its charts. */
  destroy() {
    this.hero.group.destroy();
    for (const chart of [this.firstChart, ...this.versions.values()]) chart.destroy();
  }

  /** What is reported during a move. @param {() => void} move */
  listenTo(move) {
    /** @type {Stance.Report[]} */
    const reports = (this.#heard = []);
    try {
      move();
    } finally {
      this.#heard = undefined;
    }
    return reports;
  }
}
