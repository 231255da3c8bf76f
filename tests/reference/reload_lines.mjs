// Matches an instance's lines with those of another chart, and finds what an edit has made them miss.
import { Fraction, greatest } from "./numbers.mjs";
import { isDone, leavesItsState, shortestDelay, startTimer } from "./transitions.mjs";

const textOf = (node) => JSON.stringify(node, (_, value) => (typeof value === "bigint" ? `${value}n` : value));

/**
 * Gives new lines the old ones that have the same `identity` as their `match`, in order. While one side has more
 * twins, it passes over one that differs from its partner in having `had` its turn.
 */
function pairOff(oldLines, newLines, identity) {
  const twins = (lines, key) => lines.filter((line) => !line.match && identity(line) === key);
  for (const key of new Set(oldLines.map(identity))) {
    const [before, after] = [twins(oldLines, key), twins(newLines, key)];
    while (before.length > 0 && after.length > 0) {
      const surplus = before[0].had === after[0].had ? 0 : before.length - after.length;
      if (surplus === 0) [before[0].match, after[0].match] = [after[0], before[0]];
      if (surplus >= 0) before.shift();
      if (surplus <= 0) after.shift();
    }
  }
}

/** The markers and the ends of the windows of a playhead's clip, in the order in which it meets them. */
function cuesOf({ clip, direction, handled }) {
  const ends = ({ start, end }) => (direction > 0n ? [start, end] : [end, start]);
  return [
    ...clip.windows.map((window) => ({ kind: "window", name: window.name, at: ends(window)[1] })),
    ...clip.markers.map(({ name, at }) => ({ kind: "marker", name, at })),
    ...clip.windows.map((window) => ({ kind: "window", name: window.name, at: ends(window)[0], opens: true })),
  ]
    .map((cue) => ({ ...cue, had: (handled - cue.at) * direction >= 0n }))
    .sort((a, b) => Number((a.at - b.at) * direction));
}

/** Moves a one-shot on to the last marker that had fired `before` the edit, and notes its `cues`. */
export function passFiredMarkers(current, before) {
  const { playhead } = current;
  const markers = (cues) => cues.filter(({ kind }) => kind === "marker");
  const cues = cuesOf(playhead);
  if (before && !before.clip.loop && !playhead.clip.loop)
    pairOff(markers(cuesOf(before)), markers(cues), ({ name }) => name);
  const fired = cues.findLast(({ had, match }) => !had && match?.had);
  if (fired) Object.assign(playhead, { position: Fraction.of(fired.at), handled: fired.at });
  current.cues = cuesOf(playhead).map((cue, i) => ({ ...cue, wasAhead: cues[i].match?.had === false }));
}

/** Where a playhead has passed what a line waits for. A line that leaves its state waits on if more is to come. */
function findPassed(instance, line, awaited) {
  const places = [...instance.layers.values()]
    .filter(({ current, name }) => current && [undefined, name].includes(awaited.layer))
    .flatMap((layer) =>
      cuesOf(layer.current.playhead)
        .map((cue, index) => ({ ...cue, layer, index }))
        .filter(({ kind, name }) => kind === awaited.kind && name === awaited.name),
    );
  const turns = (layer) => line.targets.length > 0 && layer.turnsRound();
  const isBehind = ({ had, layer }) => had || turns(layer);
  const isComing = ({ had, layer }) => had === turns(layer) || layer.current.playhead.clip.loop;
  return leavesItsState(line) && places.some(isComing) ? undefined : places.findLast(isBehind);
}

/** What is known of one transition: nothing, or one line for each thing that it waits for. */
function describe(instance, transition, state) {
  const { trigger, delay, guard, source } = transition;
  const line = (kind, cause, had, more) => ({
    ...{ kind, cause, had, state, transition, ...more },
    targets: transition.targets.map(({ name }) => name),
    actions: transition.block.meaning,
    wayOut: leavesItsState(transition) && textOf([guard?.meaning, kind === "wait" && cause]),
  });
  const wait = (awaited) => {
    const passed = findPassed(instance, transition, awaited);
    return passed ? [line("wait", `${awaited.kind} ${awaited.name}`, true, { passed })] : [];
  };
  if (delay) return [line(trigger, delay.meaning, !instance.timers.has(transition))];
  if (trigger === "watch") return [line(trigger, guard.meaning, instance.latched.has(transition))];
  if (trigger === "done") return isDone(instance, source) ? [line("wait", "done", true)] : [];
  if (trigger === "marker") return wait({ kind: "marker", name: transition.names[0], layer: transition.layer });
  return trigger === "when" ? transition.windows.flatMap(wait) : [];
}

const isTimer = ({ transition }) => Boolean(transition.delay);

function matchLines(oldLines, newLines) {
  const pass = (traits, takesPart = () => true) =>
    pairOff(oldLines.filter(takesPart), newLines, (line) =>
      textOf([line.kind, ...traits.map((trait) => (trait === "state" ? line.state?.path : line[trait]))]),
    );
  const isRunning = (line) => isTimer(line) && !line.had;
  pass(["state", "targets", "actions", "cause"]);
  pass(["state", "targets", "actions"]);
  pass(["state", "targets", "cause"]);
  pass(["targets", "actions"], ({ kind }) => kind === "wait");
  pass(["state", "targets"], isTimer);
  pass(["state", "cause"], isRunning);
  pass(["state"], isRunning);
}

function resumeTimer(old, copy, { transition: timer, match }) {
  const run = old.timers.get(match?.transition);
  if (!run) return startTimer(copy, timer);
  const due = timer.delay.isConstant ? run.start + greatest(timer.delay.run(), shortestDelay(timer)) : run.due;
  return copy.timers.set(timer, { start: run.start, due: greatest(due, copy.now) });
}

/** What a one-shot has left behind. Each is for `all`, for one `line`, or else for the states entered on the way. */
function lateCues(layer, missed, addsStates) {
  const late = [];
  let waiting = missed.filter(({ passed }) => passed?.layer === layer);
  for (const [index, cue] of layer.current.cues.entries()) {
    const event = { trigger: cue.kind, name: cue.name, layer: layer.name };
    const isOverdue = cue.had && cue.wasAhead;
    const isOnTheWay = (addsStates || late.length > 0) && cue.had && !cue.opens;
    if (isOverdue || isOnTheWay) late.push({ ...event, all: isOverdue });
    if (isOverdue) waiting = waiting.filter(({ cause }) => cause !== `marker ${cue.name}`);
    const lines = waiting.filter(({ passed }) => passed.index === index);
    late.push(...lines.map(({ transition }) => ({ ...event, line: transition })));
  }
  return late;
}

function lacksStates({ active }) {
  const isMissing = (child) => !active.has(child);
  const lacksChild = ({ form, children }) => children[form === "parallel" ? "some" : "every"](isMissing);
  return [...active].some((state) => state.children.length > 0 && lacksChild(state));
}

/** `matches` has the new state for each old one that stays active. */
export function copyLines(old, copy, matches) {
  const linesOf = (instance, match) =>
    instance.activeStates().flatMap((state) => state.transitions.flatMap((it) => describe(instance, it, match(state))));
  const oldLines = linesOf(old, (state) => matches.get(state)).filter((line) => !(old.isDone && isTimer(line)));
  const lines = linesOf(copy, (state) => state);
  for (const line of lines.filter(isTimer)) {
    const { delay } = line.transition;
    line.had = line.kind === "after" && delay.isConstant && delay.run() <= copy.now - copy.enteredAt.get(line.state);
  }
  matchLines(oldLines, lines);
  const hasHad = ({ match, wayOut }) => match?.had && match.wayOut === wayOut;
  for (const line of lines) {
    if (line.kind === "watch" && hasHad(line)) copy.latched.add(line.transition);
    if (isTimer(line) && !copy.isDone && !hasHad(line)) resumeTimer(old, copy, line);
  }
  const missed = lines.filter((line) => line.kind === "wait" && !hasHad(line));
  const oneShots = [...copy.layers.values()].filter(({ current }) => current && !current.playhead.clip.loop);
  const done = ({ state, transition }) => ({ trigger: "done", state, line: transition });
  copy.late = [
    ...old.late,
    ...oneShots.flatMap((layer) => lateCues(layer, missed, lacksStates(copy) && !lacksStates(old))),
    ...missed
      .filter(({ passed }) => !passed)
      .map(done)
      .reverse(),
  ];
  // The language does not say which lines those are after a second edit.
  if (old.chart !== copy.chart && old.late.length > 0) copy.leaveTheRestOpen();
}
