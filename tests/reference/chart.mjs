// Builds a chart from its declarations: values, messages, and the tree of states with its lines.
import { compileBlock, expandTemplate } from "./actions.mjs";
import { compileAs, nameIn, substitute, zeroOf } from "./expressions.mjs";
import { buildMotions } from "./motions.mjs";
import { parseFile } from "./parser.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

class State {
  children = [];
  histories = [];
  initial = [];
  entry = [];
  exit = [];
  transitions = [];
  waits = []; // each gives the values of `elapsed` at which a comparison of it changes

  constructor(name, form, parent) {
    Object.assign(this, { name, form, parent });
    this.path = parent ? (parent.parent ? `${parent.path}.` : "") + quoteIfNeeded(name) : "";
    this.layer = form === "layer" ? name : (parent?.layer ?? "base");
  }

  /** This state and its ancestors, inside out. */
  get lineage() {
    return this.parent ? [this, ...this.parent.lineage] : [this];
  }

  get timers() {
    return this.transitions.filter((transition) => transition.delay);
  }

  isInside(ancestor) {
    return this !== ancestor && this.lineage.includes(ancestor);
  }

  member(name) {
    return [...this.children, ...this.histories].find((state) => state.name === name);
  }
}

export class Chart {
  states = []; // in the file's order, histories included
  timers = []; // in the order of the lines
  layers = new Set(["base"]);
  watchers = []; // the `when` lines without a target, in order
  plays = []; // in the order of the lines
  playheadTests = [];
  windowsRead = []; // by the expressions, as they are compiled
  values = new Map();

  constructor(path) {
    const declarations = parseFile(path);
    const all = (...kinds) => declarations.filter(({ kind }) => kinds.includes(kind));
    const byName = (items, build = (item) => item) => new Map(items.map((item) => [item.name, build(item)]));
    const [main] = all("chart");
    this.fps = main.fps;
    this.templates = byName(all("template"));
    const lines = [];
    this.root = this.addState(main, undefined, new Map(), lines);
    this.scope = { chart: this, state: this.root, layer: "base" };
    this.guardScope = { ...this.scope, isGuard: true };

    this.enums = byName(all("enum"));
    this.definitions = byName(all("const", "let"), ({ value }) => value);
    this.values = byName(all("input", "predicate", "var", "facing"), (value) => this.buildValue(value));
    this.facings = byName(all("facing"), (facing) => this.buildFacing(facing));
    this.events = byName(all("event"), (event) => this.buildMessage(event));
    this.namedTimers = new Set(all("timer").map(({ name }) => name));
    this.signals = byName(all("signal"), (signal) => this.buildMessage(signal));
    this.motions = buildMotions(this, all("clip"), all("blend"));
    this.travels = new Set([...this.motions.values()].flatMap(({ travels }) => [...(travels?.keys() ?? [])]));
    this.claims = all("never").map(({ value }) => compileAs("bool", value, this.guardScope));
    for (const { line, scope } of lines) this.addLine(line, scope);
  }

  constant(type, node) {
    return compileAs(type, node, this.scope)?.run();
  }

  buildValue({ type: typeName = "int", value }) {
    const type = this.enums.get(typeName) ?? typeName;
    return { type, initial: this.constant(type, value) ?? zeroOf(type) };
  }

  buildFacing({ axes, sectors, deadzone, hysteresis }) {
    return {
      axes: axes.map((axis) => compileAs("float", axis, this.scope)),
      sectors: this.constant("int", sectors) ?? 8,
      deadzone: this.constant("float", deadzone) ?? 0,
      hysteresis: this.constant("float", hysteresis) ?? 0,
    };
  }

  buildMessage({ name, parameters, buffer, group }) {
    return {
      name,
      group,
      parameters: parameters.map(({ name, type }) => ({ name, type: this.enums.get(type) ?? type })),
      buffer: this.constant("duration", buffer),
    };
  }

  /** Adds a state with all that is inside it, and collects its other lines, which need every state to exist. */
  addState({ name, form, body }, parent, bindings, lines) {
    const state = new State(nameIn({ bindings }, name), form, parent);
    this.states.push(state);
    if (form === "layer") this.layers.add(state.name);
    this.addBody(body, { chart: this, state, layer: state.layer, bindings }, lines);
    return state;
  }

  addBody(body, scope, lines) {
    for (const line of body) {
      if (line.kind === "state") {
        scope.state.children.push(this.addState(line, scope.state, scope.bindings, lines));
      } else if (line.kind === "use") {
        const { template, bindings } = expandTemplate(line, scope);
        this.addBody(template.body, { ...scope, bindings }, lines);
      } else {
        if (line.kind === "history") {
          scope.state.histories.push(
            this.addState({ ...line, form: "history", body: [] }, scope.state, scope.bindings),
          );
        }
        lines.push({ line, scope });
      }
    }
  }

  findState(written, writtenIn) {
    const { path, scope } = substitute(written, writtenIn);
    const near = scope.state.lineage.map((state) => state.member(path[0])).find(Boolean);
    const first = near ?? this.states.find((state) => state.name === path[0]);
    return path.slice(1).reduce((state, name) => state.member(name), first);
  }

  addLine(line, scope) {
    const { state } = scope;
    const targets = line.targets?.map((path) => this.findState(path, scope));
    if (line.kind === "initial") state.initial = targets;
    else if (line.kind === "history")
      Object.assign(state.member(nameIn(scope, line.name)), { deep: line.deep, targets });
    else if (line.kind === "weight") this.addWeight(line, { ...scope, isGuard: true });
    else if (line.kind === "chance" || line.kind === "score")
      state.merit = { kind: line.kind, ...compileAs("float", line.value, scope) };
    else if (line.kind === "transition") this.addTransition(line, targets, scope);
    else state[line.kind].push(compileBlock(line.actions, scope));
  }

  addWeight({ value, fade }, scope) {
    scope.state.weight = compileAs("float", value, scope);
    scope.state.weightFade = compileAs("duration", fade, scope);
  }

  /** The parameters that all these events have, with one name and type. */
  sharedParameters(names) {
    const [first, ...others] = names.map((name) => this.events.get(name).parameters);
    const isIn = (list, { name, type }) => list.some((other) => other.name === name && other.type === type);
    return first.filter((parameter) => others.every((list) => isIn(list, parameter)));
  }

  addTransition(line, targets, scope) {
    const names = line.names?.map((name) => nameIn(scope, name));
    const parameters = line.trigger === "event" ? this.sharedParameters(names) : [];
    const inner = { ...scope, events: names, parameters };
    const firstWindow = this.windowsRead.length;
    const guard = compileAs("bool", line.guard, { ...inner, isGuard: true });
    const transition = {
      source: scope.state,
      trigger: line.trigger === "when" && targets.length === 0 ? "watch" : line.trigger,
      names,
      targets,
      reenter: line.reenter,
      guard,
      windows: this.windowsRead.slice(firstWindow),
      delay: compileAs("duration", line.delay, scope),
      block: compileBlock(line.actions, inner),
      layer: line.layer && nameIn(scope, line.layer),
    };
    scope.state.transitions.push(transition);
    if (transition.trigger === "watch") this.watchers.push(transition);
    if (transition.delay) this.timers.push(transition);
  }
}
