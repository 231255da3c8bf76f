// Plays a scenario on the model.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { compileArguments } from "./actions.mjs";
import { Chart } from "./chart.mjs";
import { compileAs, valueText } from "./expressions.mjs";
import { Instance, LoopError } from "./instance.mjs";
import { printPose } from "./pose.mjs";
import { copyInto } from "./reload.mjs";
import { Tokens, quoteIfNeeded } from "./tokens.mjs";

class Player {
  sections = [];

  constructor(chartPath, scenarioPath) {
    this.firstChart = new Chart(chartPath);
    this.folder = dirname(scenarioPath);
    this.tokens = new Tokens(readFileSync(scenarioPath, "utf8"), this.firstChart.fps);
    this.startAfresh();
  }

  get chart() {
    return this.instance.chart;
  }

  startAfresh() {
    this.log = {
      lines: [],
      hasLooped: false,
      hasBrokenClaim: false,
      hasFailed: false,
      travelled: new Map(),
      alternatives: new Map(),
    };
    this.sections.push(this.log);
    this.instance = new Instance(this.firstChart, this.log);
    this.lastTick = [];
  }

  /** The rest of the line, as it would be printed in a trace. */
  words() {
    let text = "";
    while (!this.tokens.peek().end && this.tokens.peek().text !== ";") {
      const { word, sign, quoted, number, unit = "" } = this.tokens.next();
      const piece = word ?? sign ?? (number ? number + unit : quoteIfNeeded(quoted));
      text += sign === "." || /[.-]$/.test(text) ? piece : ` ${piece}`;
    }
    return text;
  }

  /** Runs `step`, and keeps what it prints for `expect saw` and `expect no`. */
  watch(step) {
    const start = this.log.lines.length;
    try {
      step();
    } catch (error) {
      if (!(error instanceof LoopError)) throw error;
      this.log.hasLooped = true;
    }
    this.lastTick = this.log.lines.slice(start);
  }

  tick() {
    const length = this.chart.constant("duration", this.tokens.expression());
    const count = this.tokens.accept("times") ? Number(this.tokens.next().number) : 1;
    Object.assign(this.log, { travelled: new Map(), isTravelRough: false });
    this.watch(() => {
      for (let i = 0; i < count; i++) this.instance.tick(length);
    });
  }

  send() {
    const name = this.tokens.name();
    const nodes = this.tokens.parenthesised(() => this.tokens.expression());
    const values = compileArguments(this.chart.events.get(name), nodes, this.chart.scope)();
    this.instance.sent.push({ trigger: "event", name, values });
  }

  show() {
    const { instance } = this;
    if (this.tokens.accept("pose")) {
      printPose(instance);
    } else if (this.tokens.accept("states")) {
      instance.print(
        "states",
        ...instance
          .activeLeaves()
          .map(({ path }) => path)
          .filter(Boolean),
      );
    } else {
      const node = this.tokens.operand();
      const { type, run } = compileAs(undefined, node, this.chart.scope);
      const name = quoteIfNeeded((node.operands?.[0] ?? node).path[0]);
      if (node.operator === "travel" && this.log.isTravelRough) this.log.alternatives.set(this.log.lines.length, []);
      instance.print("value", node.operator ? `${node.operator}(${name})` : name, valueText(type, run(instance)));
    }
  }

  expectationHolds() {
    const word = this.tokens.accept("saw", "no");
    if (!word) return compileAs("bool", this.tokens.expression(), this.chart.scope).run(this.instance);
    const start = `${this.words()} `;
    return this.lastTick.some((line) => `${line.slice(line.indexOf(" "))} `.startsWith(start)) === (word === "saw");
  }

  command() {
    const { tokens } = this;
    const commands = {
      scenario: () => {
        this.startAfresh();
        this.instance.print("scenario", `"${tokens.name()}"`);
      },
      seed: () => (this.instance.generator.state = BigInt(tokens.next().number)),
      set: () => {
        const name = tokens.name();
        this.instance.values.set(name, this.chart.constant(this.chart.values.get(name).type, tokens.expression()));
      },
      send: () => this.send(),
      tick: () => this.tick(),
      show: () => this.show(),
      expect: () => (this.log.hasFailed = !this.expectationHolds() || this.log.hasFailed),
      save: () => (this.snapshot = copyInto(this.chart, this.instance)),
      restore: () => (this.instance = copyInto(this.chart, this.snapshot)),
      reload: () => (this.instance = copyInto(new Chart(resolve(this.folder, tokens.name())), this.instance)),
      despawn: () => this.watch(() => this.instance.despawn()),
    };
    const word = tokens.name();
    if (this.log.hasLooped && word !== "scenario") this.words();
    else commands[word]();
  }
}

/**
 * Returns a section for what comes before the first `scenario` line, and one for each such line. A section has the
 * `lines` of its trace, and says whether it `hasLooped`, `hasBrokenClaim` (a `never`) or `hasFailed` (an `expect`).
 * From line number `openFrom` on, if there is one, the language allows other traces too. By line number, it
 * has the `alternatives` for single lines, of which none means any.
 */
export function playScenario(chartPath, scenarioPath) {
  const player = new Player(chartPath, scenarioPath);
  player.tokens.statements(() => player.command());
  return player.sections;
}

export const statusOf = (sections) =>
  Number(sections.some((log) => log.hasLooped || log.hasBrokenClaim || log.hasFailed));

export const traceOf = (sections) => sections.flatMap(({ lines }) => lines.map((line) => `${line}\n`)).join("");
