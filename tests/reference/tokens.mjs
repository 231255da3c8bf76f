// Cuts a chart or a scenario into tokens, and reads expressions from them. The text is taken to be valid.
import { Fraction, MILLISECOND, SECOND } from "./numbers.mjs";

const WORD = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u.source;
const TOKEN = new RegExp(
  [
    /(?<space>[ \t\u00a0\ufeff]+|(?:\/\/|#)[^\r\n]*|\/\*[^]*?\*\/)/.source,
    /(?<end>\r\n?|\n)/.source,
    /(?<number>\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)(?<unit>ms|s|f|%)?/.source,
    /"(?<quoted>[^"]*)"/.source,
    `(?<word>${WORD})`,
    /(?<sign>->|\.\.|[=!<>+-]=|&&|\|\||.)/.source,
  ].join("|"),
  "guy",
);
const RESERVED = ["true", "false", "and", "or", "not", "if", "else", "reenter"];
const COMPARISONS = ["==", "!=", "<", "<=", ">", ">="];
const JOINS_BOTH_SIDES = ["->", "and", "or", "&&", "||", "?", ":"];
const JOINS_NEXT_LINE = [...JOINS_BOTH_SIDES, ...COMPARISONS, ",", "=", "+=", "-=", "+", "-", "*", "/"];
const JOINS_LAST_LINE = [...JOINS_BOTH_SIDES, "{", "else"];
const SPELLINGS = { "&&": "and", "||": "or", "!": "not" };

export function quoteIfNeeded(name) {
  return new RegExp(`^${WORD}$`, "u").test(name) && !RESERVED.includes(name) ? name : `"${name}"`;
}

function tokenOf({ groups: { end, number, unit, quoted, word, sign } }) {
  return { end, number, unit, quoted, word, sign, text: word ?? sign };
}

function dropIdleLineEnds(tokens) {
  const kept = [];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token.text === "(") - Number(token.text === ")");
    if (token.end && (depth > 0 || JOINS_NEXT_LINE.includes(kept.at(-1)?.text))) continue;
    while (JOINS_LAST_LINE.includes(token.text) && kept.at(-1)?.end) kept.pop();
    kept.push(token);
  }
  return kept;
}

function exactDecimal(text) {
  const [, whole, part = "", power = "0"] = /^(\d+)(?:\.(\d+))?(?:[eE](.+))?$/.exec(text);
  const exponent = BigInt(Number(power) - part.length);
  const digits = BigInt(whole + part);
  return exponent < 0n ? new Fraction(digits, 10n ** -exponent) : new Fraction(digits * 10n ** exponent);
}

export class Tokens {
  constructor(text, fps = 60n) {
    const found = [...text.matchAll(TOKEN)].filter(({ groups }) => !groups.space);
    this.list = dropIdleLineEnds(found.map(tokenOf));
    this.index = 0;
    const setting = this.list.findIndex((token, i) => token.word === "fps" && this.list[i + 1]?.number);
    this.fps = setting < 0 ? fps : BigInt(this.list[setting + 1].number);
  }

  peek(ahead = 0) {
    return this.list[this.index + ahead] ?? { end: "\n" };
  }

  next() {
    return this.list[this.index++];
  }

  /** Takes the next token if it is one of these, and returns its text. */
  accept(...texts) {
    return texts.includes(this.peek().text) ? this.next().text : undefined;
  }

  expect(text) {
    if (!this.accept(text)) throw new Error(`expected '${text}' before ${JSON.stringify(this.peek())}`);
  }

  name() {
    const token = this.next();
    const name = token.word ?? token.quoted;
    if (name === undefined) throw new Error(`expected a name, not ${JSON.stringify(token)}`);
    return name;
  }

  path() {
    return this.separated(() => this.name(), ".");
  }

  separated(read, separator = ",") {
    const items = [read()];
    while (this.accept(separator)) items.push(read());
    return items;
  }

  /** A list in parentheses, or none. */
  parenthesised(read) {
    if (!this.accept("(")) return [];
    const items = this.separated(read);
    this.expect(")");
    return items;
  }

  /** Reads statements up to a closing brace or the end of the text. */
  statements(read, separators = [";"]) {
    const items = [];
    while (this.index < this.list.length && !this.accept("}")) {
      if (this.peek().end || separators.includes(this.peek().text)) this.next();
      else items.push(read());
    }
    return items;
  }

  /** Statements in braces, or none. */
  braced(read, separators) {
    return this.accept("{") ? this.statements(read, separators) : [];
  }

  expression() {
    const condition = this.chain(["or", "||"], () => this.chain(["and", "&&"], () => this.negation()));
    if (!this.accept("?")) return condition;
    const chosen = this.expression();
    this.expect(":");
    return { operator: "?", operands: [condition, chosen, this.expression()] };
  }

  chain(operators, read) {
    let left = read();
    for (let sign; (sign = this.accept(...operators));) {
      left = { operator: SPELLINGS[sign] ?? sign, operands: [left, read()] };
    }
    return left;
  }

  negation() {
    if (this.accept("not", "!")) return { operator: "not", operands: [this.negation()] };
    return this.chain(COMPARISONS, () => this.chain(["+", "-"], () => this.chain(["*", "/"], () => this.operand())));
  }

  operand() {
    if (this.accept("-")) return { operator: "negate", operands: [this.operand()] };
    if (this.peek().number) return this.literal(this.next());
    if (this.peek().text === "(") {
      const operands = this.parenthesised(() => this.expression());
      return operands.length === 1 ? operands[0] : { operator: "pair", operands };
    }
    const truth = this.accept("true", "false");
    if (truth) return { type: "bool", value: truth === "true" };
    const path = this.path();
    const operands = this.parenthesised(() => this.expression());
    return operands.length > 0 ? { operator: path[0], operands } : { path };
  }

  literal({ number, unit }) {
    if (!unit && /^\d+$/.test(number)) return { type: "int", value: Number(number) };
    const exact = exactDecimal(number);
    if (!unit || unit === "%") return { type: "float", value: exact.over(unit ? 100n : 1n).toFloat() };
    const flicks = { ms: MILLISECOND, s: SECOND, f: new Fraction(SECOND, this.fps) }[unit];
    return { type: "duration", value: exact.times(flicks).round() };
  }
}
