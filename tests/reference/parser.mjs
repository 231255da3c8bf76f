// Reads a valid chart and its imports into plain objects.
import { readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { Tokens } from "./tokens.mjs";

const STATE_WORDS = ["state", "region", "layer", "parallel", "final"];
const ACTION_WORDS = ["play", "stop", "fade", "emit", "raise", "if", "start", "clear"];
const ASSIGNMENTS = ["=", "+=", "-="];

class Parser extends Tokens {
  /** Reads options in any order. Each is a flag, or has a value that `readers` reads. */
  options(flags, expressions, readers = {}) {
    const options = {};
    for (let word; (word = this.accept(...flags, ...expressions, ...Object.keys(readers)));) {
      options[word] = flags.includes(word) || (readers[word] ? readers[word]() : this.expression());
    }
    return options;
  }

  names() {
    return this.separated(() => this.name());
  }

  targets() {
    return this.separated(() => this.path());
  }

  position() {
    const isFrame = this.peek(this.peek(1).text === "-" ? 2 : 1).number && this.accept("frame");
    return isFrame ? { frame: (this.accept("-") ? -1n : 1n) * BigInt(this.next().number) } : this.expression();
  }

  typed(read) {
    const name = read();
    this.expect(":");
    return { name, type: this.name() };
  }

  block() {
    return this.braced(() => this.action());
  }

  action() {
    if (ASSIGNMENTS.includes(this.peek(1).text)) {
      return { kind: "assign", name: this.name(), sign: this.next().text, value: this.expression() };
    }
    const kind = this.name();
    const on = () => this.name();
    switch (kind) {
      case "play": {
        const from = () => this.position();
        const flags = ["restart", "ease", "sync"];
        return { kind, name: this.name(), ...this.options(flags, ["fade", "speed", "pace"], { on, from }) };
      }
      case "stop":
        return { kind, ...this.options(["ease"], ["fade"], { on }) };
      case "fade":
        return { kind, fade: this.expression(), ...this.options(["ease"], [], { on }) };
      case "start":
        return { kind, name: this.name(), length: this.expression() };
      case "if": {
        const branch = { kind, condition: this.expression(), chosen: this.block() };
        return { ...branch, otherwise: this.accept("else") ? this.blockOrAction() : [] };
      }
      default:
        return { kind, name: this.name(), values: this.parenthesised(() => this.expression()) };
    }
  }

  blockOrAction() {
    return this.peek().text === "{" ? this.block() : [this.action()];
  }

  trigger(word) {
    if (word === "when") return { trigger: word, guard: this.expression() };
    if (word !== "on") return { trigger: word, delay: this.expression() };
    if (this.accept("done")) return { trigger: "done" };
    if (!this.accept("marker")) return { trigger: "event", names: this.names() };
    const path = this.path();
    return { trigger: "marker", names: path.slice(-1), layer: path.at(-2) };
  }

  transition(word) {
    const transition = { kind: "transition", targets: [], ...this.trigger(word) };
    if (this.accept("if")) transition.guard = this.expression();
    if (this.accept("->")) {
      transition.reenter = Boolean(this.accept("reenter"));
      transition.targets = this.targets();
    }
    return { ...transition, actions: this.block() };
  }

  body() {
    return this.braced(() => this.member());
  }

  /** A line of a state, or an action in a template of actions. */
  member() {
    if (ACTION_WORDS.includes(this.peek().text) || ASSIGNMENTS.includes(this.peek(1).text)) return this.action();
    const deep = Boolean(this.accept("deep"));
    const kind = this.name();
    if (STATE_WORDS.includes(kind)) return { kind: "state", form: kind, name: this.name(), body: this.body() };
    switch (kind) {
      case "history":
        return { kind, deep, name: this.name(), targets: this.accept("->") ? this.targets() : [] };
      case "initial":
        return { kind, targets: this.targets() };
      case "entry":
      case "exit":
        return { kind, actions: this.blockOrAction() };
      case "use":
        return { kind, name: this.name(), values: this.parenthesised(() => this.expression()) };
      case "chance":
      case "score":
        return { kind, value: this.expression() };
      case "weight":
        return { kind, value: this.expression(), ...this.options([], ["fade"]) };
      default:
        return this.transition(kind);
    }
  }

  mark() {
    const [kind, name] = [this.name(), this.name()];
    const key = () => ({ value: this.expression(), at: this.accept("at") && this.position() });
    if (this.accept("=")) return { kind, name, keys: this.separated(key) };
    if (this.accept("at")) return { kind, name, positions: this.separated(() => this.position()) };
    return { kind, name, positions: this.separated(() => this.position(), "..") };
  }

  clip() {
    const clip = { kind: "clip", names: this.names(), options: {} };
    for (let before; before !== this.index;) {
      before = this.index;
      if (this.peek().number) clip.options.length = this.operand();
      const kind = this.accept("loop", "once", "pingpong");
      if (kind) clip.options.kind = kind;
      if (this.accept("frames")) clip.options.frames = BigInt(this.next().number);
      if (this.accept("stride")) clip.options.stride = this.expression();
    }
    return { ...clip, marks: this.braced(() => this.mark()) };
  }

  /** The one or two values of a blend or a facing. */
  chooser(kind) {
    this.expect("by");
    return { kind, axes: this.point() };
  }

  point() {
    const value = this.expression();
    return value.operator === "pair" ? value.operands : [value];
  }

  node() {
    return { name: this.name(), ...this.options(["free"], ["speed"], { at: () => this.point() }) };
  }

  message(kind) {
    const message = { kind, name: this.name(), parameters: this.parenthesised(() => this.typed(() => this.name())) };
    return { ...message, ...this.options([], ["buffer"], { group: () => this.name() }) };
  }

  /** Returns one declaration or a list of them. */
  declaration() {
    const form = this.accept("parallel") ?? "state";
    const kind = this.name();
    switch (kind) {
      case "import":
        return { kind, name: this.name() };
      case "fps":
      case "never":
        return { kind, value: this.expression() };
      case "const":
      case "let":
        return { kind, name: this.name(), value: this.accept("=") && this.expression() };
      case "enum":
        return { kind, name: this.name(), members: this.braced(() => this.name(), [",", ";"]) };
      case "input":
      case "var": {
        const { name: names, type } = this.typed(() => this.names());
        const value = this.accept("=") && this.expression();
        return names.map((name) => ({ kind, name, type, value }));
      }
      case "predicate":
        return this.names().map((name) => ({ kind, name, type: "bool" }));
      case "timer":
        return this.names().map((name) => ({ kind, name }));
      case "event":
      case "signal":
        return this.separated(() => this.message(kind));
      case "facing":
        return { name: this.name(), ...this.chooser(kind), ...this.options([], ["sectors", "deadzone", "hysteresis"]) };
      case "clip":
        return this.clip();
      case "blend": {
        const flags = ["smooth", "lock", "restart", "ease", "sync"];
        const names = this.names();
        const blend = {
          ...this.chooser(kind),
          ...this.options(flags, ["fade", "hysteresis"], { else: () => this.name() }),
        };
        const nodes = this.braced(() => this.node(), [",", ";"]);
        return names.map((name) => ({ ...blend, name, nodes }));
      }
      case "template":
        return { kind, name: this.name(), parameters: this.parenthesised(() => this.name()), body: this.body() };
      case "chart":
        return { kind, form, name: this.name(), body: this.body(), fps: this.fps };
      default:
        throw new Error(`the model does not know '${kind}'`);
    }
  }
}

/** The declarations of a file, with those of each import in its place. */
export function parseFile(path, seen = new Set()) {
  if (seen.has(resolve(path))) return [];
  seen.add(resolve(path));
  const parser = new Parser(readFileSync(path, "utf8"));
  return parser
    .statements(() => parser.declaration())
    .flat()
    .flatMap((item) => (item.kind === "import" ? parseFile(resolve(dirname(path), item.name), seen) : [item]));
}
