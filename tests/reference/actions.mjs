// Turns actions into functions of an instance and the event being taken.
import { compileAs, compilePosition, nameIn, valueText } from "./expressions.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

export function compileArguments({ parameters }, nodes, scope) {
  const values = nodes.map((node, i) => compileAs(parameters[i].type, node, scope));
  return (instance, event) => values.map((value) => value.run(instance, event));
}

/** Records a `play` under the name by which a reload finds it again. */
function registerPlay(scope, motion, options) {
  const { plays } = scope.chart;
  for (let order = 0; ; order++) {
    const key = JSON.stringify([scope.state.path, scope.layer, motion.name, order]);
    if (plays.has(key)) continue;
    plays.set(key, options);
    return key;
  }
}

function compilePlay(action, scope) {
  const motion = scope.chart.motions.get(nameIn(scope, action.name));
  const fade = compileAs("duration", action.fade, scope);
  const from = action.from && compilePosition(action.from, scope);
  const options = { speed: compileAs("float", action.speed, scope), pace: compileAs("float", action.pace, scope) };
  const key = registerPlay(scope, motion, options);
  return (instance, event) => {
    const fixed = {};
    for (const [name, option] of Object.entries(options)) {
      if (option?.isMomentary) fixed[name] = option.run(instance, event);
    }
    instance.layers.get(scope.layer).request = {
      motion,
      play: { key, fixed },
      restart: action.restart,
      fade: fade?.run(instance, event),
      from: from?.(instance, event),
    };
  };
}

function compileLayerAction(action, outer) {
  const scope = action.on === undefined ? outer : { ...outer, layer: nameIn(outer, action.on) };
  if (action.kind === "play") return compilePlay(action, scope);
  const fade = compileAs("duration", action.fade, scope);
  return (instance, event) => {
    const layer = instance.layers.get(scope.layer);
    if (action.kind === "stop") layer.request = { fade: fade?.run(instance, event) };
    else layer.fadeAction = fade.run(instance, event);
  };
}

function compileAssignment({ name: written, sign, value: operand }, scope) {
  const name = nameIn(scope, written);
  const node = sign === "=" ? operand : { operator: sign[0], operands: [{ path: [written] }, operand] };
  const value = compileAs(scope.chart.values.get(name).type, node, scope);
  return (instance, event) => instance.values.set(name, value.run(instance, event));
}

function compileAction(action, scope) {
  switch (action.kind) {
    case "assign":
      return compileAssignment(action, scope);
    case "if": {
      const condition = compileAs("bool", action.condition, scope);
      const [chosen, otherwise] = [compileBlock(action.chosen, scope), compileBlock(action.otherwise, scope)];
      return (instance, event) => (condition.run(instance, event) ? chosen : otherwise)(instance, event);
    }
    case "raise": {
      const name = nameIn(scope, action.name);
      const values = compileArguments(scope.chart.events.get(name), action.values, scope);
      return (instance, event) => instance.raised.push({ trigger: "event", name, values: values(instance, event) });
    }
    case "emit": {
      const signal = scope.chart.signals.get(nameIn(scope, action.name));
      const values = compileArguments(signal, action.values, scope);
      return (instance, event) => {
        const texts = values(instance, event).map((value, i) => valueText(signal.parameters[i].type, value));
        instance.print("emit", quoteIfNeeded(signal.name), ...texts);
      };
    }
    default:
      return compileLayerAction(action, scope);
  }
}

export function compileBlock(actions, scope) {
  const compiled = actions.map((action) => compileAction(action, scope));
  return (instance, event) => compiled.forEach((action) => action(instance, event));
}
