// Selects transitions and takes them: the SCXML algorithm, with the language's differences.
import { MILLISECOND, greatest } from "./numbers.mjs";

export const guardHolds = (instance, { guard }, event) => !guard || guard.run(instance, event);

const staysInside = ({ source, targets }) => targets.every((target) => target.isInside(source));

export const leavesItsState = (transition) =>
  transition.targets.length > 0 && Boolean(transition.reenter || !staysInside(transition));

/** The active states that a transition exits. */
function exitSet(instance, transition) {
  const { source, targets } = transition;
  const active = instance.activeStates();
  if (targets.length === 0) return [];
  if (leavesItsState(transition)) {
    const holdsAll = (state) => state.form !== "parallel" && [source, ...targets].every((end) => end.isInside(state));
    const domain = source.lineage.find(holdsAll);
    return domain ? active.filter((state) => state.isInside(domain)) : active;
  }
  const exitsEveryChild = source.form !== "parallel" || targets.some((target) => source.histories.includes(target));
  const children = source.children.filter(
    (child) => exitsEveryChild || targets.some(({ lineage }) => lineage.includes(child)),
  );
  return active.filter(({ lineage }) => children.some((child) => lineage.includes(child)));
}

function withoutConflicts(instance, selected) {
  let kept = [];
  for (const transition of new Set(selected.filter(Boolean))) {
    const exits = exitSet(instance, transition);
    const rivals = kept.filter((other) => exitSet(instance, other).some((state) => exits.includes(state)));
    if (rivals.every((rival) => transition.source.isInside(rival.source))) {
      kept = [...kept.filter((other) => !rivals.includes(other)), transition];
    }
  }
  return kept;
}

/** The transitions that an event, a marker or a `done` enables. */
export function selectForEvent(instance, event) {
  const isEnabled = (transition) =>
    transition.trigger === event.trigger &&
    (event.trigger === "done" ? transition.source === event.state : transition.names.includes(event.name)) &&
    [undefined, event.layer].includes(transition.layer) &&
    guardHolds(instance, transition, event);
  const selectFor = (leaf) => leaf.lineage.flatMap((state) => state.transitions).find(isEnabled);
  return withoutConflicts(instance, instance.activeLeaves().map(selectFor));
}

export function selectWhens(instance) {
  const isActive = (target) => instance.active.has(target.form === "history" ? target.parent : target);
  const holds = (transition) => staysInside(transition) && transition.targets.every(isActive);
  const firstTrue = (state) => state.transitions.find((line) => line.trigger === "when" && guardHolds(instance, line));
  const selectFor = (leaf) =>
    leaf.lineage
      .reverse()
      .map(firstTrue)
      .find((line) => line && !holds(line));
  return withoutConflicts(instance, instance.activeLeaves().map(selectFor));
}

export function exitStates(instance, states) {
  for (const history of states.flatMap((state) => state.histories)) {
    const { parent } = history;
    const kept = history.deep ? instance.activeLeaves().filter((leaf) => leaf.isInside(parent)) : parent.children;
    instance.remembered.set(
      history,
      kept.filter((state) => instance.active.has(state)),
    );
  }
  for (const state of states.toReversed()) {
    if (state.parent) instance.print("exit", state.path);
    for (const block of state.exit) block(instance);
    if (state.form === "layer") {
      const layer = instance.layers.get(state.name);
      if (!layer.request || layer.request.motion) layer.request = {};
    }
    for (const timer of state.timers) instance.timers.delete(timer);
    for (const line of state.transitions) instance.latched.delete(line);
    instance.active.delete(state);
  }
}

export function startTimer(instance, timer) {
  const delay = greatest(timer.delay.run(instance), shortestDelay(timer));
  instance.timers.set(timer, { start: instance.now, due: instance.now + delay });
}

export const shortestDelay = (timer) => (timer.trigger === "every" ? MILLISECOND : 0n);

export function isDone(instance, state) {
  if (state.form === "parallel" && state.children.length > 0)
    return state.children.every((region) => isDone(instance, region));
  return state.children.some((child) => child.form === "final" && instance.active.has(child));
}

function raiseDone(instance, state) {
  if (!state.parent) {
    instance.finish();
    return;
  }
  instance.raised.push({ trigger: "done", state });
  if (state.parent.form === "parallel" && isDone(instance, state.parent)) raiseDone(instance, state.parent);
}

function enterState(instance, state) {
  instance.active.add(state);
  instance.enteredAt.set(state, instance.now);
  if (state.parent) instance.print("enter", state.path);
  for (const block of state.entry) block(instance);
  for (const timer of state.timers) startTimer(instance, timer);
  if (state.form === "final") raiseDone(instance, state.parent);
}

const plainDefault = (state) => (state.form === "parallel" ? state.children : state.children.slice(0, 1));

/** The real states that targets stand for. A history with nothing to enter stands for its parent. */
function resolveTargets(instance, targets) {
  return targets.flatMap((target) => {
    if (target.form !== "history") return [target];
    if (instance.remembered.get(target)?.length > 0) return instance.remembered.get(target);
    return target.targets.length > 0 ? resolveTargets(instance, target.targets) : [target.parent];
  });
}

/** The child that the `chance` or `score` lines pick, if any counts. */
function pickChild(instance, state) {
  let [picked, best, sum] = [undefined, 0, 0];
  for (const child of state.children) {
    instance.enteredAt.set(child, instance.now); // so `elapsed` is 0 in these lines
    const merit = child.merit?.run(instance) ?? 0;
    if (merit <= 0) continue;
    sum += merit;
    if (child.merit.kind === "chance" ? instance.generator.fraction() * sum < merit : merit > best)
      [picked, best] = [child, merit];
  }
  return picked;
}

/** What a state enters when no target lies inside it. */
function defaultTargets(instance, state) {
  const initial = resolveTargets(instance, state.initial).filter((target) => target !== state);
  if (initial.length > 0 && state.histories.includes(state.initial[0])) return initial;
  const picked = pickChild(instance, state);
  return picked ? [picked] : initial.length > 0 ? initial : plainDefault(state);
}

/** Enters, in the file's order, whatever is missing from a legal configuration that has the targets. */
export function enterStates(instance, targets) {
  const wanted = new Set(instance.active);
  const want = (states) =>
    resolveTargets(instance, states).forEach(({ lineage }) => lineage.forEach((state) => wanted.add(state)));
  const visit = (state) => {
    if (!instance.active.has(state)) enterState(instance, state);
    if (!state.children.some((child) => wanted.has(child))) want(defaultTargets(instance, state));
    state.children.filter((child) => state.form === "parallel" || wanted.has(child)).forEach(visit);
  };
  want(targets);
  visit(instance.chart.root);
}

export function takeTransitions(instance, transitions, event) {
  const exits = new Set(transitions.flatMap((transition) => exitSet(instance, transition)));
  exitStates(
    instance,
    instance.activeStates().filter((state) => exits.has(state)),
  );
  for (const { block } of transitions) block(instance, event);
  enterStates(
    instance,
    transitions.flatMap(({ targets }) => targets),
  );
}
