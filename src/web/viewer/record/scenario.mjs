// Reads and writes `.scenario` files. A value is a literal or the name of a constant, and of `expect` only the names are checked.
import { base64Of, bytesOf } from "../bytes.mjs";
import { formatName, MILLISECOND, PLAIN_NAME, SECOND } from "./trace.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { ViewerData } from "../data.d.mts" */

/**
 * A duration is a bigint of flicks, and a string names a member.
 * @typedef {boolean | number | bigint | string} Literal
 */
/**
 * @typedef {{ kind: "send", name: string, args: Literal[] }} Send
 * @typedef {{ kind: "set", name: string, value: Literal }
 *   | Send
 *   | { kind: "seed", seed: bigint }
 *   | { kind: "reload", name: string, isInGame?: boolean }
 *   | { kind: "load", save: Uint8Array }
 *   | { kind: "despawn" }} Stimulus
 * @typedef {Stimulus
 *   | { kind: "tick", duration: bigint, times: number }
 *   | { kind: "scenario" | "show", name: string }
 *   | { kind: "show states" | "show pose" | "save" | "restore" | "reloaded" }
 *   | { kind: "show query", query: string, names: string[] }} Command
 * @typedef {{ kind: string, text: string, line: number }} Token
 * @typedef {{ constants: Map<string, Literal>, names?: Set<string> }} Vocabulary `names` has all that a chart declares.
 */

const TOKEN = new RegExp(
  [
    String.raw`(?<space>[^\S\n]+|(?:\/\/|#)[^\n]*|\/\*[^]*?(?:\*\/|$))`,
    String.raw`(?<end>[\n;])`,
    String.raw`"(?<quoted>[^"\n]*)"`,
    String.raw`(?<number>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?:%|\p{L}*))`,
    `(?<word>${PLAIN_NAME.source})`,
    "(?<sign>[^])",
  ].join("|"),
  "gu",
);
const JOINS_NEXT_LINE = /^(?:and|or|[-+*/,=<>&|?:])$/;
const JOINS_PREVIOUS_LINE = /^(?:and|or|[&|?:])$/;
const QUERY_WORDS = /^(?:and|or|not|true|false|base|elapsed|finished|progress|remaining)$/;
const LARGEST_EXPONENT = 400;

/** @template {Command} Read @param {Read} command @returns {command is Read & Stimulus} */
export function isStimulus(command) {
  return ["set", "send", "seed", "reload", "load", "despawn"].includes(command.kind);
}

/** Reads UTF-8, with or without a BOM, and refuses anything else. @param {Uint8Array} bytes */
export function decodeText(bytes) {
  try {
    if (!bytes.includes(0)) return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    // The decoder does not say where, so the message is made below.
  }
  const isUtf16 = /^(?:255,254|254,255|0,[1-9]\d*,0|[1-9]\d*,0,\d+,0)/.test(bytes.subarray(0, 4).join());
  if (bytes.includes(0) && !isUtf16) throw new RangeError("it is not a text file; a scenario is text, in UTF-8");
  const [before] = new TextDecoder().decode(bytes).split(/[\0\ufffd]/, 1);
  throw new RangeError(`line ${before.split(/\r\n?|\n/).length}: this is not UTF-8 text; save the file as UTF-8`);
}

/** @param {string} text */
function splitStatements(text) {
  /** @type {Token[][]} */
  const statements = [];
  let line = 1;
  let depth = 0;
  let hasEnded = true;
  for (const match of text.replace(/\r\n?/g, "\n").matchAll(TOKEN)) {
    const [kind, content] = Object.entries(match.groups ?? {}).find(([, part]) => part !== undefined) ?? [];
    const last = statements.at(-1)?.at(-1);
    if (kind === "end") {
      hasEnded ||= depth <= 0 && !(last?.kind !== "quoted" && JOINS_NEXT_LINE.test(last?.text ?? ""));
    } else if (kind && kind !== "space") {
      if (hasEnded && !(last && JOINS_PREVIOUS_LINE.test(match[0]))) statements.push([]);
      statements.at(-1)?.push({ kind, text: content ?? "", line });
      depth += Number(match[0] === "(") - Number(match[0] === ")");
      hasEnded = false;
    }
    line += match[0].split("\n").length - 1;
  }
  return statements;
}

/** A decimal number times a fraction, exactly, to the nearest whole. @param {string} number @param {number} times */
function scaleExactly(number, times, over = 1) {
  const [digits, exponent = "0"] = number.split(/e/i);
  const [whole, decimals = ""] = digits.split(".");
  const power = Math.max(-LARGEST_EXPONENT, Math.min(LARGEST_EXPONENT, Number(exponent))) - decimals.length;
  const numerator = BigInt(whole + decimals) * BigInt(times) * 10n ** BigInt(Math.max(power, 0));
  const denominator = BigInt(over) * 10n ** BigInt(Math.max(-power, 0));
  return (2n * numerator + denominator) / (2n * denominator);
}

class Statement {
  #next = 1;

  /** @param {Token[]} tokens @param {number} fps @param {Map<string, Literal>} constants */
  constructor(tokens, fps, constants) {
    this.tokens = tokens;
    this.fps = fps;
    this.constants = constants;
  }

  /** @param {string} wanted */
  expected(wanted, found = this.tokens[this.#next]) {
    const place = `line ${this.tokens[0].line}`;
    return new SyntaxError(`${place}: expected ${wanted}${found ? `, found '${found.text}'` : ""}`);
  }

  /** @param {string} text A word or a sign. */
  skip(text) {
    const token = this.tokens[this.#next];
    const isThere = token?.text === text && token.kind !== "quoted";
    this.#next += Number(isThere);
    return isThere;
  }

  /** @param {string} wanted @param {string[]} kinds */
  take(wanted, kinds = ["word", "quoted"]) {
    if (!kinds.includes(this.tokens[this.#next]?.kind)) throw this.expected(wanted);
    return this.tokens[this.#next++].text;
  }

  wholeNumber() {
    if (!/^\d+$/.test(this.tokens[this.#next]?.text)) throw this.expected("a whole number");
    return BigInt(this.take("a whole number", ["number"]));
  }

  number() {
    const token = this.tokens[this.#next];
    const [, digits, unit] = /^(.*\d)(.*)$/.exec(this.take("a number", ["number"])) ?? [];
    if (unit === "") return Number(digits);
    if (unit === "%") return Number(digits) / 100;
    if (unit === "f") return scaleExactly(digits, SECOND, this.fps);
    if (unit === "s" || unit === "ms") return scaleExactly(digits, unit === "s" ? SECOND : MILLISECOND);
    throw this.expected("ms, s or f as the unit", token);
  }

  /** @returns {Literal} */
  value() {
    if (this.skip("-")) return -this.number();
    if (this.skip("true")) return true;
    if (this.skip("false")) return false;
    if (this.tokens[this.#next]?.kind === "number") return this.number();
    const name = this.take("a value");
    return this.skip(".") ? this.take("the name of a member") : (this.constants.get(name) ?? name);
  }

  arguments() {
    if (!this.skip("(") || this.skip(")")) return [];
    const values = [this.value()];
    while (this.skip(",")) values.push(this.value());
    if (!this.skip(")")) throw this.expected("',' or ')'");
    return values;
  }

  /** @returns {Command} */
  shown() {
    const name = this.take("the name of a value");
    if (!this.skip("(")) return { kind: "show", name };
    const names = [this.take("a name")];
    while (this.skip(".")) names.push(this.take("a name"));
    if (!this.skip(")")) throw this.expected("')'");
    return { kind: "show query", query: name, names };
  }

  save() {
    const text = this.take("a save in quotes", ["quoted"]);
    try {
      return bytesOf(text);
    } catch {
      throw new SyntaxError(`line ${this.tokens[0].line}: expected a save in Base64`);
    }
  }

  /** @returns {Command} */
  command() {
    const kind = this.tokens[0].text;
    switch (kind) {
      case "scenario":
      case "reload":
        return { kind, name: this.take("a name in quotes", ["quoted"]) };
      case "seed":
        return { kind, seed: this.wholeNumber() };
      case "set":
        return { kind, name: this.take("the name of an input"), value: this.value() };
      case "send":
        return { kind, name: this.take("the name of an event"), args: this.arguments() };
      case "tick": {
        let duration = this.value();
        if (typeof duration !== "bigint" || duration < 0) throw this.expected("a duration", this.tokens[1]);
        if (this.skip("/")) {
          const parts = this.wholeNumber();
          duration = parts && (2n * duration + parts) / (2n * parts);
        }
        return { kind, duration, times: this.skip("times") ? Number(this.wholeNumber()) : 1 };
      }
      case "show":
        if (this.skip("states")) return { kind: "show states" };
        return this.skip("pose") ? { kind: "show pose" } : this.shown();
      case "load":
        return { kind, save: this.save() };
      case "reloaded":
      case "save":
      case "restore":
      case "despawn":
        return { kind };
      default:
        throw this.expected("a command such as set, send or tick", this.tokens[0]);
    }
  }

  read() {
    const command = this.command();
    if (this.#next < this.tokens.length)
      throw this.expected("the end of the line (a value must be a literal or a constant)");
    return { ...command, line: this.tokens[0].line };
  }
}

/** @param {ViewerData} [data] None for a chart that the page does not have. @returns {Vocabulary} */
export function vocabularyOf(data) {
  const constants = new Map(data?.constants.map(({ name, value, flicks }) => [name, value ?? BigInt(flicks ?? 0)]));
  return { constants, names: data && new Set(data.names) };
}

/** Throws if an `expect` or a `show` is about another chart. @param {Token[]} tokens @param {Set<string>} names */
function checkNames(tokens, names) {
  if (/^(?:states|pose)$/.test(tokens[1]?.text)) return;
  // `saw` and `no` are followed by the kind of a trace line.
  const first = /^(?:saw|no)$/.test(tokens[1]?.text) ? 3 : 1;
  const foreign = tokens.find(({ kind, text }, i) => {
    const isName = kind === "quoted" || (kind === "word" && !QUERY_WORDS.test(text) && tokens[i + 1]?.text !== "(");
    return i >= first && isName && !names.has(text);
  });
  if (foreign) throw new SyntaxError(`line ${foreign.line}: this chart has nothing named '${foreign.text}'`);
}

/**
 * The commands of each scenario in a file. Throws a SyntaxError that names the line.
 * @param {string} text @param {number} fps
 * @param {(reloaded?: string) => Vocabulary} vocabularyFor That of the chart, or of a version of it.
 */
export function readScenarios(text, fps, vocabularyFor = () => vocabularyOf()) {
  const first = vocabularyFor();
  let { constants, names } = first;
  /** @type {(Command & { line: number })[][]} */
  const scenarios = [];
  for (const tokens of splitStatements(text)) {
    if (names && /^(?:expect|show)$/.test(tokens[0].text)) checkNames(tokens, names);
    if (tokens[0].text === "expect") continue;
    const command = new Statement(tokens, fps, constants).read();
    if (command.kind === "scenario") ({ constants, names } = first);
    if (command.kind === "reload") ({ constants, names } = vocabularyFor(command.name));
    if (command.kind === "scenario" || !scenarios.length) scenarios.push([]);
    scenarios.at(-1)?.push(command);
  }
  return scenarios;
}

/** Six decimals of a millisecond tell any two flicks apart. @param {number} flicks @param {number} fps */
export function writeDuration(flicks, fps) {
  const frames = (flicks * fps) / SECOND;
  if (flicks % MILLISECOND && Number.isInteger(frames)) return `${frames}f`;
  return `${Number((flicks / MILLISECOND).toFixed(6))}ms`;
}

/** @param {Literal} value @param {Stance.Typed | undefined} typed @param {number} fps */
function writeLiteral(value, typed, fps) {
  if (typeof value === "bigint") return writeDuration(Number(value), fps);
  // With its enum's name, since a value may hide a member.
  if (typeof value === "string") return `${formatName(typed?.typeName ?? "")}.${formatName(value)}`;
  const isPastInts = typed?.type === "float" && Math.abs(Number(value)) >= 2 ** 31;
  return isPastInts ? Number(value).toExponential() : String(value);
}

/** @param {Stimulus} stimulus @param {Stance.Chart} chart @param {number} fps */
export function writeStimulus(stimulus, { values, events }, fps) {
  if (stimulus.kind === "despawn") return stimulus.kind;
  if (stimulus.kind === "load") return `load "${base64Of(stimulus.save)}"`;
  if (stimulus.kind === "reload") return stimulus.isInGame ? "reloaded" : `reload "${stimulus.name}"`;
  if (stimulus.kind === "seed") return `seed ${stimulus.seed}`;
  const head = `${stimulus.kind} ${formatName(stimulus.name)}`;
  const isNamed = (/** @type {{ name: string }} */ { name }) => name === stimulus.name;
  if (stimulus.kind === "set") return `${head} ${writeLiteral(stimulus.value, values.find(isNamed), fps)}`;
  const parameters = events.find(isNamed)?.parameters ?? [];
  const args = stimulus.args.map((value, i) => writeLiteral(value, parameters[i], fps));
  return args.length ? `${head}(${args.join(", ")})` : head;
}

/** @param {Stance.Instance} instance @param {Exclude<Stimulus, { kind: "reload" | "despawn" }>} stimulus */
export function applyStimulus(instance, stimulus) {
  if (stimulus.kind === "seed") instance.seed(stimulus.seed);
  else if (stimulus.kind === "set") instance.set(stimulus.name, stimulus.value);
  else if (stimulus.kind === "send") instance.send(stimulus.name, ...stimulus.args);
  else {
    instance.loadSave(stimulus.save, { anyChart: true });
    // A recorder writes ticks on the instance's own clock.
    instance.timeScale = 1;
  }
}
