// Turns expressions into typed functions of an instance.
//
// A compiled expression has a `type`, `run(instance, event)`, and `isConstant`. It `isMomentary` if it reads a clock
// or an event's parameter, and `asksLayers` if it reads `finished`, `playing` or `during`.
// Its `meaning` is what it computes, however that is spelled.
// A duration is a BigInt, an enum's value is its member's name, and the rest are plain.
// A scope has the `chart`, the `state` and `layer` of the place, the `events` being taken and their `parameters`, and
// a template's `bindings`. It `isGuard` if the place has a guard's rules.
import {
  Fraction,
  asTimeScale,
  durationText,
  floatText,
  floorModulo,
  greatest,
  least,
  scaleDuration,
} from "./numbers.mjs";
import { POSE_QUERIES } from "./pose.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

const clamp = (value, low, high) => least(greatest(value, low), high);

/** Brings an exact result into its type. */
function fit(type, value) {
  if (type === "int") return Number.isFinite(value) ? clamp(Math.trunc(value), -(2 ** 31), 2 ** 31 - 1) + 0 : 0;
  if (type === "float") return Number.isFinite(Math.fround(value)) ? Math.fround(value) : 0;
  return type === "duration" ? clamp(value, -(2n ** 60n), 2n ** 60n) : value;
}

export function valueText(type, value) {
  if (type === "float") return floatText(value);
  if (type === "duration") return durationText(value);
  return type.members ? quoteIfNeeded(value) : String(value);
}

export const zeroOf = (type) => ({ bool: false, int: 0, float: 0, duration: 0n })[type] ?? type.members[0];

export const numberOf = (type, value) => (type.members ? type.members.indexOf(value) : Number(value));

export const vectorLength = (x, y) => fit("float", Math.sqrt(x * x + y * y));

const constant = (type, value) => ({ type, run: () => value, isConstant: true, meaning: [value] });

function combine(type, operands, compute) {
  return {
    type,
    run: (instance, event) => fit(type, compute(...operands.map((operand) => operand.run(instance, event)))),
    isConstant: operands.every((operand) => operand.isConstant),
    isMomentary: operands.some((operand) => operand.isMomentary),
    asksLayers: operands.some((operand) => operand.asksLayers),
  };
}

const widen = (operand, type) =>
  type === "float" && operand.type === "int"
    ? { ...combine(type, [operand], Number), meaning: operand.meaning }
    : operand;

function unify(operands) {
  const type = operands.some((operand) => operand.type === "float") ? "float" : operands[0].type;
  return [type, operands.map((operand) => widen(operand, type))];
}

function modulo(a, b) {
  if (typeof a === "bigint") return b === 0n ? 0n : floorModulo(a, b);
  const rest = a % b;
  return rest !== 0 && rest < 0 !== b < 0 ? rest + b : rest;
}

const COMPARISONS = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

// Operators and functions whose result has the type of their operands.
const UNIFORM = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  negate: (a) => -a,
  abs: (a) => (a < 0 ? -a : a),
  min: least,
  max: greatest,
  mod: modulo,
  clamp,
  and: (a, b) => a && b,
  or: (a, b) => a || b,
  not: (a) => !a,
};

// Functions of floats.
const OF_FLOATS = {
  length: vectorLength,
  sqrt: (x) => Math.sqrt(Math.max(x, 0)),
  floor: Math.floor,
  lerp: (a, b, t) => a + (b - a) * t,
};

function scaleTime(operator, [left, right]) {
  if (operator === "*")
    return combine("duration", left.type === "duration" ? [left, right] : [right, left], scaleDuration);
  if (right.type === "duration") {
    return combine("float", [left, right], (a, b) => (b === 0n ? 0 : new Fraction(a, b).toFloat()));
  }
  return combine("duration", [left, right], (duration, divisor) => {
    const scale = asTimeScale(divisor);
    return scale.top === 0n ? 0n : Fraction.of(duration).over(scale).round();
  });
}

/** Notes the moments at which a comparison of `elapsed` changes. */
function noteWait(operator, [left, right], { isGuard, events, parameters }) {
  const [clock, bound, later] = left.elapsedIn ? [left, right, [">", "<="]] : [right, left, ["<", ">="]];
  if (!clock.elapsedIn || !(isGuard || bound.isConstant)) return;
  // A bound that may read a parameter has a value for each held event.
  const causes = (instance) =>
    bound.isMomentary && parameters?.length ? instance.held.filter(({ name }) => events.includes(name)) : [undefined];
  clock.elapsedIn.waits.push((instance) =>
    causes(instance).map((event) => bound.run(instance, event) + BigInt(later.includes(operator))),
  );
}

/** A guard's comparison of `progress` or `remaining` with a constant. */
function compilePlayheadTest(operator, operands, { chart }) {
  const isReversed = !operands[0].playhead;
  const [{ playhead }, limit] = isReversed ? operands.toReversed() : operands;
  const test = { ...playhead, bound: limit.run() };
  chart.playheadTests.push(test);
  const run = (instance) => {
    const layer = instance.layers.get(test.layer);
    const motion = layer.outlook();
    const turns = test.quantity === "remaining" && layer.isTurning && motion === layer.current;
    const pair = (turns ? motion.playhead.turned() : motion?.playhead)?.measure(test.quantity, test.bound) ?? [0, test.bound];
    return COMPARISONS[operator](...(isReversed ? pair.reverse() : pair));
  };
  return { type: "bool", run };
}

function compileRandom(operands) {
  const [type, [low, high]] = unify(operands);
  const run = (instance, event) =>
    fit(type, instance.generator.between(type, low.run(instance, event), high.run(instance, event)));
  return { type, run, isMomentary: true };
}

function applyOperator(operator, operands, scope) {
  if (operator === "?") {
    const [type, branches] = unify(operands.slice(1));
    return combine(type, [operands[0], ...branches], (condition, a, b) => (condition ? a : b));
  }
  if (["*", "/"].includes(operator) && operands.some(({ type }) => type === "duration")) {
    return scaleTime(operator, operands);
  }
  if (operator === "int" || operator === "float") {
    return combine(operator, operands, (value) => numberOf(operands[0].type, value));
  }
  if (operator === "random") return compileRandom(operands);
  if (operator === "sign") return combine("int", operands, (value) => Math.sign(Number(value)));
  if (operator === "lerp" && operands[0].type === "duration")
    return combine("duration", operands, (a, b, t) => a + fit("duration", scaleDuration(fit("duration", b - a), t)));
  if (operator in OF_FLOATS) {
    const floats = operands.map((operand) => widen(operand, "float"));
    return combine("float", floats, OF_FLOATS[operator]);
  }
  const [type, unified] = unify(operands);
  if (operator in UNIFORM) return combine(type, unified, UNIFORM[operator]);
  if (!(operator in COMPARISONS)) throw new Error(`the model does not know '${operator}'`);
  if (scope.isGuard && operands.some(({ playhead }) => playhead)) return compilePlayheadTest(operator, unified, scope);
  noteWait(operator, operands, scope);
  return combine("bool", unified, COMPARISONS[operator]);
}

function compileOperation({ operator, operands: nodes }, scope, wanted) {
  const operands = [];
  for (const node of nodes) {
    operands.push(compile(node, scope, operator in COMPARISONS ? operands[0]?.type : wanted));
  }
  const result = applyOperator(operator, operands, scope);
  if (result.isConstant) return constant(result.type, result.run());
  const isConversion = ["int", "float"].includes(operator) && ["int", "float"].includes(operands[0].type);
  if (isConversion) return { ...result, meaning: operands[0].meaning };
  return { ...result, meaning: [operator, ...operands.map(({ meaning }) => meaning)] };
}

/** Follows template parameters to the path that one stands for, and the scope in which it was written. */
export function substitute(path, scope) {
  const binding = scope.bindings?.get(path[0]);
  return binding ? substitute([...binding.node.path, ...path.slice(1)], binding.scope) : { path, scope };
}

export const nameIn = (scope, name) => substitute([name], scope).path[0];

const QUERIES = [
  "in",
  "running",
  "finished",
  "progress",
  "remaining",
  "playing",
  "during",
  ...Object.keys(POSE_QUERIES),
];

function compileQuery(query, path, scope) {
  const names = path && substitute(path, scope).path;
  const name = path ? nameIn(scope, path.at(-1)) : scope.layer;
  const subject = { during: names, elapsed: [] }[query] ?? [name];
  return { ...answerQuery(query, path, scope, names, name), meaning: [query, ...subject] };
}

function answerQuery(query, path, scope, names, name) {
  if (query in POSE_QUERIES)
    return { type: "float", run: (instance) => Math.fround(POSE_QUERIES[query](instance, name)) };
  const anyLayer = (test) => ({
    type: "bool",
    run: (instance) => [...instance.layers.values()].some(test),
    asksLayers: true,
  });
  switch (query) {
    case "in": {
      const state = scope.chart.findState(path, scope);
      return { type: "bool", run: (instance) => instance.active.has(state) };
    }
    case "running":
      return { type: "bool", run: (instance) => instance.now < (instance.namedTimers.get(name) ?? 0n) };
    case "finished":
      return { type: "bool", run: (instance) => instance.layers.get(name).isFinished(), asksLayers: true };
    case "progress":
    case "remaining": {
      const type = query === "progress" ? "float" : "duration";
      const run = (instance) => instance.layers.get(name).current?.playhead[query]() ?? zeroOf(type);
      return { type, run, isMomentary: true, playhead: { layer: name, quantity: query } };
    }
    case "playing":
      return anyLayer((layer) => layer.isPlaying(name));
    case "during":
      scope.chart.windowsRead.push({ kind: "window", name, layer: names.length > 1 ? names[0] : undefined });
      return anyLayer((layer) => (names.length === 1 || layer.name === names[0]) && layer.isDuring(name));
    default: {
      const run = (instance) => instance.now - (instance.enteredAt.get(scope.state) ?? 0n);
      return { type: "duration", run, isMomentary: true, elapsedIn: scope.state };
    }
  }
}

function compileName(path, scope, wanted) {
  const { chart } = scope;
  if (path.length > 1) return constant(chart.enums.get(nameIn(scope, path[0])), nameIn(scope, path[1]));
  const [name] = path;
  const { isGuard } = scope;
  const binding = scope.bindings?.get(name);
  if (binding) return compile(binding.node, { ...binding.scope, isGuard }, wanted);
  const parameter = scope.parameters?.find((parameter) => parameter.name === name);
  if (parameter) {
    const place = (event) => chart.events.get(event.name).parameters.findIndex((other) => other.name === name);
    return { type: parameter.type, run: (_, event) => event.values[place(event)], isMomentary: true, meaning: name };
  }
  if (chart.definitions.has(name)) return compile(chart.definitions.get(name), { ...chart.scope, isGuard });
  if (chart.values.has(name))
    return { type: chart.values.get(name).type, run: (instance) => instance.values.get(name), meaning: name };
  const owner = [wanted, ...chart.enums.values()].find((type) => type?.members?.includes(name));
  if (owner) return constant(owner, name);
  if (!["finished", "progress", "remaining", "elapsed"].includes(name)) throw new Error(`nothing is named '${name}'`);
  return compileQuery(name, undefined, scope);
}

/** Compiles `node`. `wanted` is the type that the place takes, if it is known. */
export function compile(node, scope, wanted) {
  if (node.type) return constant(node.type, node.value);
  if (node.path) return compileName(node.path, scope, wanted);
  if (QUERIES.includes(node.operator)) return compileQuery(node.operator, node.operands[0].path, scope);
  return compileOperation(node, scope, wanted);
}

/** Compiles a node that may be absent, as a value of `type`. */
export const compileAs = (type, node, scope) => node && widen(compile(node, scope, type), type);

/** A position in a clip, as a function of the instance and the event that gives a function of the clip. */
export function compilePosition(node, scope) {
  if ("frame" in node) return () => (clip) => clip.frameStart(node.frame);
  const { type, run } = compileAs("float", node, scope);
  return (instance, event) => {
    const value = run(instance, event);
    return (clip) => (type === "duration" ? value : scaleDuration(clip.length, value));
  };
}
