// Turns actions into functions of an instance and the event being taken.
import { compileAs, compilePosition, nameIn, valueText } from "./expressions.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

/** Gives a compiled action the `meaning` by which a reload knows it. That leaves out the options of a `play`. */
const known = (run, kind, subject, ...values) =>
  Object.assign(run, { meaning: [[kind, subject, ...values.map((value) => value?.meaning)]] });

export function compileArguments({ parameters }, nodes, scope) {
  const values = nodes.map((node, i) => compileAs(parameters[i].type, node, scope));
  const run = (instance, event) => values.map((value) => value.run(instance, event));
  return Object.assign(run, { meaning: values.map(({ meaning }) => meaning) });
}

/** The template that a `use` names, and what its parameters stand for. */
export function expandTemplate({ name, values }, scope) {
  const template = scope.chart.templates.get(nameIn(scope, name));
  return { template, bindings: new Map(template.parameters.map((name, i) => [name, { node: values[i], scope }])) };
}

function compilePlay(action, scope) {
  const { state, layer, chart } = scope;
  const motion = chart.motions.get(nameIn(scope, action.name));
  const [speed, pace] = [action.speed, action.pace].map((node) => compileAs("float", node, scope));
  const play = { state, layer, motion, speed, pace, startsMidway: Boolean(action.from || action.sync) };
  chart.plays.push(play);
  const fade = compileAs("duration", action.fade, scope);
  const from = action.from && compilePosition(action.from, scope);
  const run = (instance, event) => {
    instance.layers.get(layer).request = {
      motion,
      play,
      restart: action.restart,
      sync: action.sync,
      fade: { length: fade?.run(instance, event), ease: action.ease },
      from: from?.(instance, event),
      options: { speed: speed?.run(instance, event), pace: pace?.run(instance, event) },
    };
    instance.layers.get(layer).readRequestedOptions();
  };
  return Object.assign(known(run, "play", motion.name), { foresee: (_, plays) => plays.set(layer, play) });
}

function compileLayerAction(action, outer) {
  const scope = action.on === undefined ? outer : { ...outer, layer: nameIn(outer, action.on) };
  if (action.kind === "play") return compilePlay(action, scope);
  const length = compileAs("duration", action.fade, scope);
  const fadeOf = (instance, event) => ({ length: length?.run(instance, event), ease: action.ease });
  const setFade = (instance, event) => (instance.layers.get(scope.layer).fadeAction = fadeOf(instance, event));
  if (action.kind === "fade") return known(setFade, "fade", scope.layer, length);
  const stop = (instance, event) => (instance.layers.get(scope.layer).request = { fade: fadeOf(instance, event) });
  const foresee = (_, plays) => plays.set(scope.layer, { state: scope.state });
  return Object.assign(known(stop, "stop", scope.layer, length), { foresee });
}

function compileAssignment({ name: written, sign, value: operand }, scope) {
  const name = nameIn(scope, written);
  const node = sign === "=" ? operand : { operator: sign[0], operands: [{ path: [written] }, operand] };
  const value = compileAs(scope.chart.values.get(name).type, node, scope);
  return known((instance, event) => instance.values.set(name, value.run(instance, event)), "assign", name, value);
}

function compileAction(action, scope) {
  switch (action.kind) {
    case "assign":
      return compileAssignment(action, scope);
    case "if": {
      const condition = compileAs("bool", action.condition, scope);
      const [chosen, otherwise] = [compileBlock(action.chosen, scope), compileBlock(action.otherwise, scope)];
      const branch = (instance, event) => (condition.run(instance, event) ? chosen : otherwise);
      const run = (instance, event) => branch(instance, event)(instance, event);
      const foresee = (instance, plays) => branch(instance).foresee(instance, plays);
      return Object.assign(known(run, "if", "", condition, chosen, otherwise), { foresee });
    }
    case "use": {
      const { template, bindings } = expandTemplate(action, scope);
      return compileBlock(template.body, { ...scope, bindings });
    }
    case "start": {
      const [name, length] = [nameIn(scope, action.name), compileAs("duration", action.length, scope)];
      const run = (instance, event) => instance.namedTimers.set(name, instance.now + length.run(instance, event));
      return known(run, "start", name, length);
    }
    case "clear": {
      const name = nameIn(scope, action.name);
      return known((instance) => instance.clear(name), "clear", name);
    }
    case "raise": {
      const name = nameIn(scope, action.name);
      const values = compileArguments(scope.chart.events.get(name), action.values, scope);
      const run = (instance, event) =>
        instance.raised.push({ trigger: "event", name, values: values(instance, event) });
      return known(run, "raise", name, values);
    }
    case "emit": {
      const signal = scope.chart.signals.get(nameIn(scope, action.name));
      const values = compileArguments(signal, action.values, scope);
      const run = (instance, event) => {
        const texts = values(instance, event).map((value, i) => valueText(signal.parameters[i].type, value));
        instance.print("emit", quoteIfNeeded(signal.name), ...texts);
      };
      return known(run, "emit", signal.name, values);
    }
    default:
      return compileLayerAction(action, scope);
  }
}

/** A block can also `foresee`, without running, the last `play` or `stop` that it would make on each layer. */
export function compileBlock(actions, scope) {
  const compiled = actions.map((action) => compileAction(action, scope));
  const run = (instance, event) => compiled.forEach((action) => action(instance, event));
  return Object.assign(run, {
    meaning: compiled.flatMap(({ meaning }) => meaning),
    foresee: (instance, plays) => compiled.forEach((action) => action.foresee?.(instance, plays)),
  });
}
