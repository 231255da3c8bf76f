// Turns expressions into typed functions of an instance.
//
// A compiled expression has a `type`, `run(instance, event)`, and `isConstant`. It `isMomentary` if it reads a clock
// or an event's parameter. A duration is a BigInt, an enum's value is its member's name, and the rest are plain.
// A scope has the `chart`, the `state` and `layer` of the place, an event's `parameters`, and a template's `bindings`.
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
import { quoteIfNeeded } from "./tokens.mjs";

const clamp = (value, low, high) => least(greatest(value, low), high);

/** Brings an exact result into its type. */
function fit(type, value) {
  if (type === "int") return Number.isFinite(value) ? clamp(Math.trunc(value), -(2 ** 31), 2 ** 31 - 1) + 0 : 0;
  if (type === "float") return Number.isFinite(Math.fround(value)) ? Math.fround(value) : 0;
  return type === "duration" ? clamp(value, -(2n ** 63n), 2n ** 63n - 1n) : value;
}

export function valueText(type, value) {
  if (type === "float") return floatText(value);
  if (type === "duration") return durationText(value);
  return type.members ? quoteIfNeeded(value) : String(value);
}

export const zeroOf = (type) => ({ bool: false, int: 0, float: 0, duration: 0n })[type] ?? type.members[0];

export const numberOf = (type, value) => (type.members ? type.members.indexOf(value) : Number(value));

export const vectorLength = (x, y) => Math.fround(Math.sqrt(Math.fround(Math.fround(x * x) + Math.fround(y * y))));

const constant = (type, value) => ({ type, run: () => value, isConstant: true });

function combine(type, operands, compute) {
  return {
    type,
    run: (instance, event) => fit(type, compute(...operands.map((operand) => operand.run(instance, event)))),
    isConstant: operands.every((operand) => operand.isConstant),
    isMomentary: operands.some((operand) => operand.isMomentary),
  };
}

const widen = (operand, type) =>
  type === "float" && operand.type === "int" ? combine(type, [operand], Number) : operand;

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

/** Notes the moment at which a comparison of `elapsed` with a constant changes. */
function noteThreshold(operator, [left, right]) {
  const [clock, bound, later] = left.elapsedIn ? [left, right, [">", "<="]] : [right, left, ["<", ">="]];
  if (clock.elapsedIn && bound.isConstant)
    clock.elapsedIn.thresholds.add(bound.run() + BigInt(later.includes(operator)));
}

function compileOperation({ operator, operands: nodes }, scope, wanted) {
  const operands = [];
  for (const node of nodes) {
    operands.push(compile(node, scope, operator in COMPARISONS ? operands[0]?.type : wanted));
  }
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
  if (operator === "length")
    return combine(
      "float",
      operands.map((operand) => widen(operand, "float")),
      vectorLength,
    );
  const [type, unified] = unify(operands);
  if (operator in UNIFORM) return combine(type, unified, UNIFORM[operator]);
  if (!(operator in COMPARISONS)) throw new Error(`the model does not know '${operator}'`);
  noteThreshold(operator, operands);
  return combine("bool", unified, COMPARISONS[operator]);
}

/** Follows template parameters to the path that one stands for, and the scope in which it was written. */
export function substitute(path, scope) {
  const binding = scope.bindings?.get(path[0]);
  return binding ? substitute([...binding.node.path, ...path.slice(1)], binding.scope) : { path, scope };
}

export const nameIn = (scope, name) => substitute([name], scope).path[0];

function compileQuery(query, path, scope) {
  const name = path ? nameIn(scope, path[0]) : scope.layer;
  const anyLayer = (test) => ({ type: "bool", run: (instance) => [...instance.layers.values()].some(test) });
  switch (query) {
    case "in": {
      const state = scope.chart.findState(path, scope);
      return { type: "bool", run: (instance) => instance.active.has(state) };
    }
    case "finished":
      return { type: "bool", run: (instance) => instance.layers.get(name).isFinished() };
    case "progress":
      return { type: "float", run: (instance) => instance.layers.get(name).progress(), isMomentary: true };
    case "playing":
      return anyLayer((layer) => layer.isPlaying(name));
    case "during":
      return anyLayer((layer) => layer.isDuring(name));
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
  const index = scope.parameters?.findIndex((parameter) => parameter.name === name) ?? -1;
  if (index >= 0)
    return { type: scope.parameters[index].type, run: (_, event) => event.values[index], isMomentary: true };
  const binding = scope.bindings?.get(name);
  if (binding) return compile(binding.node, binding.scope, wanted);
  if (chart.definitions.has(name)) return compile(chart.definitions.get(name), chart.scope);
  if (chart.values.has(name))
    return { type: chart.values.get(name).type, run: (instance) => instance.values.get(name) };
  const owner = [wanted, ...chart.enums.values()].find((type) => type?.members?.includes(name));
  if (owner) return constant(owner, name);
  if (!["finished", "progress", "elapsed"].includes(name)) throw new Error(`nothing is named '${name}'`);
  return compileQuery(name, undefined, scope);
}

/** Compiles `node`. `wanted` is the type that the place takes, if it is known. */
export function compile(node, scope, wanted) {
  if (node.type) return constant(node.type, node.value);
  if (node.path) return compileName(node.path, scope, wanted);
  if (["in", "finished", "progress", "playing", "during"].includes(node.operator)) {
    return compileQuery(node.operator, node.operands[0].path, scope);
  }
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
