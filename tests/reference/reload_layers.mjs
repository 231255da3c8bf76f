// Copies an instance's layers into another chart, so that each plays what that chart could have started.
import { choose, cycleRate, partsAt } from "./blends.mjs";
import { holdIfTooEarly } from "./fades.mjs";
import { Layer } from "./layer.mjs";
import { Fraction } from "./numbers.mjs";
import { Playhead } from "./playhead.mjs";
import { passFiredMarkers } from "./reload_lines.mjs";

/**
 * By layer, the `play` that the entry actions of the active states would leave standing, or a `stop`, which has no
 * motion. They are foreseen with all layers empty.
 */
function entryPlays(instance) {
  const plays = new Map();
  const { layers, generator } = instance;
  const drawn = generator.state;
  instance.layers = new Map([...layers.keys()].map((name) => [name, new Layer(instance, name)]));
  for (const block of instance.activeStates().flatMap(({ entry }) => entry)) block.foresee(instance, plays);
  [instance.layers, generator.state] = [layers, drawn];
  return plays;
}

const outcomeOf = (entry) => entry && (entry.motion ? `play ${entry.motion.name}` : `stop in ${entry.state.name}`);

const hasClip = (chart, motion, clip) =>
  motion === clip || motion.nodes?.some(({ name }) => hasClip(chart, chart.motions.get(name), clip));

const hasFreeNode = (instance, motion, part) =>
  motion.nodes?.some(({ name, free, speed }) =>
    free
      ? name === part.clip.name && (speed?.run(instance) ?? 1) === part.freeSpeed
      : hasFreeNode(instance, instance.chart.motions.get(name), part),
  );

const clipNamed = (chart, { name }) => (chart.motions.get(name)?.cycle ? chart.motions.get(name) : undefined);

/** The position in a clip's new version that has the same time, and the same leg of a pingpong. */
function samePosition({ clip: before, position, direction }, clip) {
  const time = before.timeAt(position);
  const isOnWayBack = [before, clip].every(({ kind }) => kind === "pingpong") && !position.isBelow(before.length);
  if (before.cycle === clip.cycle && before.kind === clip.kind) return position;
  return clip.bringInside(isOnWayBack ? Fraction.of(clip.cycle).minus(time) : time, direction < 0n);
}

/** Something with a `clip`, a `position` and perhaps a `cycleRate`, in the new chart. */
function copyPlace(place, chart) {
  const clip = place && clipNamed(chart, place.clip);
  if (!clip) return undefined;
  const rate = place.cycleRate?.times(place.clip.cycle).over(clip.cycle);
  return { ...place, clip, cycleRate: rate, position: samePosition(place, clip) };
}

/** What blends remember of a choice, with its blends and nodes replaced by those of the same names. */
function copyMemory(choice, chart) {
  const motion = chart.motions.get(choice.motion.name);
  const rank = (node) => choice.motion.nodes.filter(({ name }) => name === node.name).indexOf(node);
  const matchNode = (node) => motion?.nodes?.filter(({ name }) => name === node.name)[rank(node)];
  const inner = [...(choice.inner ?? [])].map(([node, chosen]) => [matchNode(node), copyMemory(chosen, chart)]);
  const node = choice.node && matchNode(choice.node);
  return {
    ...choice,
    motion,
    node,
    lead: { ...choice.lead, clip: clipNamed(chart, choice.lead.clip) },
    inner: new Map(inner),
  };
}

/** The options that a motion has under another `play`, until the live ones are read. */
const optionsUnder = (play, { options }) => ({ speed: play.speed && options.speed, pace: play.pace && options.pace });

/** Without its `play`, a motion keeps only the options that were fixed at the action. */
function fixedOptions({ play, options }) {
  const keep = (name) => (!play || play[name]?.isMomentary ? options[name] : undefined);
  return { speed: keep("speed"), pace: keep("pace") };
}

const hasGainedPoint = ({ point, inner = [] }, memory) =>
  (point && !memory?.point) || [...inner].some(([node, choice]) => hasGainedPoint(choice, memory?.inner.get(node)));

function goOn(copy, before, motion, play) {
  const { chart } = copy;
  const options = play ? optionsUnder(play, before) : fixedOptions(before);
  if (motion === before.choice.motion) return { ...before, playhead: before.playhead.copy() };
  // A clip that has lost its `play` keeps its direction.
  if (!play && !motion.nodes && cycleRate(choose(copy, motion), options).top * before.playhead.direction < 0n)
    options.speed = -(options.speed ?? 1);
  const playhead = before.playhead.copy(copyPlace(before.playhead, chart));
  playhead.handled = playhead.whole;
  // The lead stays as it was until the next tick, which chooses from what the blends remember.
  const memory = copyMemory(before.choice.memory ?? before.choice, chart);
  const wasMixed = before.choice.wasMixed ?? partsAt(before.choice, copy.now).length > 1;
  const chosen = choose(copy, motion, memory);
  // A free lead whose node has been edited goes on under the node that it has now.
  if (memory.lead.free && !hasFreeNode(copy, motion, memory.lead))
    memory.lead = chosen.lead.clip === memory.lead.clip ? chosen.lead : { ...memory.lead, free: undefined };
  const choice = { ...chosen, lead: memory.lead, memory, wasMixed };
  const parked =
    memory.lead.free && (copyPlace(before.parked, chart) ?? { clip: playhead.clip, position: new Fraction(0n) });
  // The language does not say where a point starts whose blend has gained a fade.
  if (hasGainedPoint(choice, memory)) copy.leaveTheRestOpen();
  // Nor whether a blend that gains `lock` fades from the mix that it showed.
  if (wasMixed && motion.fade && motion.lock && !before.choice.motion.lock) copy.leaveTheRestOpen();
  const freeClock = motion.hasFree ? before.freeClock : new Fraction(0n);
  return { ...before, play, options, choice, playhead, parked, freeClock, isStale: true };
}

/** The position in `clip` that is as far along as a playhead: in its cycle, unless only one of them is a pingpong. */
function sameFraction({ clip: old, position, direction }, clip) {
  if ((old.kind === "pingpong") === (clip.kind === "pingpong")) return position.times(clip.cycle).over(old.cycle).floor();
  return clip.bringInside(old.timeAt(position).times(clip.length).over(old.length), direction < 0n).floor();
}

/** Plays `motion` from the fraction that `before` had reached, or from its start. */
function takeOver(layer, before, motion, play) {
  // The queries answer as if it started forward.
  layer.current = placeIn(layer, before, motion, play, {});
  const options = layer.readOptions({
    play,
    options: before ? (play ? optionsUnder(play, before) : fixedOptions(before)) : {},
  });
  return placeIn(layer, before, motion, play, options);
}

function placeIn(layer, before, motion, play, options) {
  const started = layer.startOf({ motion, play, options });
  const { clip, whole, direction } = started.playhead;
  const old = before?.playhead;
  const position = old ? sameFraction(old, clip) : whole;
  const playhead = new Playhead(clip, position, old?.direction ?? direction);
  playhead.startingMarkers = undefined;
  return { ...started, playhead, freeClock: before?.freeClock ?? started.freeClock, isStale: true };
}

/** The `play` of the new chart that stands for one of the old. */
function matchPlay(old, copy, play, state, entryPlay) {
  const siblings = (chart, owner) => chart.plays.filter((it) => it.state === owner && it.layer === play.layer);
  const [before, after] = [siblings(old.chart, play.state), siblings(copy.chart, state)];
  const alike = (plays) => plays.filter(({ motion }) => motion.name === play.motion.name);
  const inItsPlace = before.length === after.length ? after[before.indexOf(play)] : undefined;
  return alike(after)[alike(before).indexOf(play)] ?? inItsPlace ?? after.find((it) => it === entryPlay);
}

/** A motion's `play` in the new chart, if an edit has put that on another layer. */
function movedPlay({ chart }, { play } = {}, match) {
  const alike = (it) => it.state === match(play.state) && it.motion.name === play.motion.name;
  const plays = [...chart.layers].flatMap((name) => chart.plays.filter((it) => play && it.layer === name && alike(it)));
  return plays.some(({ layer }) => layer === play.layer) ? undefined : plays[0];
}

/** The motion of that name, unless it is a blend that nothing plays on the layer. */
function playableMotion({ motions, plays }, layer, { name }) {
  const motion = motions.get(name);
  return !motion?.nodes || plays.some((play) => play.motion === motion && play.layer === layer) ? motion : undefined;
}

/** Whether the entry actions would have replaced a motion that came from them too, or is left over. */
function isReplacedOnEntry(copy, { play, choice }, { match, entryPlay, oldEntryPlay }) {
  const state = play && match(play.state);
  if (choice.motion.name === entryPlay.motion?.name) return false;
  if (!state) return !play;
  return copy.active.has(state) ? play.motion === oldEntryPlay?.motion : !state.lineage.includes(entryPlay.state);
}

/** Sets what the layer plays, and returns whether that has to be reported. */
function copyMotion(old, layer, before, known) {
  const { match, entryPlay, oldEntryPlay } = known;
  const { instance: copy, name } = layer;
  const hasState = (instance) => instance.activeStates().some((state) => state.form === "layer" && state.name === name);
  if (!copy.layers.has(name) || (hasState(old) && !hasState(copy))) return Boolean(before);
  const hasNewEntry = entryPlay && outcomeOf(entryPlay) !== outcomeOf(oldEntryPlay);
  const arrival = [...old.layers.values()]
    .map(({ current }) => ({ current, play: movedPlay(copy, current, match) }))
    .findLast(({ play }) => play?.layer === name);
  if (!before && !hasNewEntry && !arrival) return false;
  const followsEntry = hasNewEntry && (!before || isReplacedOnEntry(copy, before, known));
  const state = before?.play && match(before.play.state);
  let play = before ? before.play && matchPlay(old, copy, before.play, state, entryPlay) : arrival?.play;
  const canGoOn = before && !movedPlay(copy, before, match);
  let motion = play?.motion ?? (canGoOn && playableMotion(copy.chart, name, before.choice.motion));
  if (followsEntry || !motion) [play, motion] = [entryPlay, entryPlay?.motion];
  if (!motion) return Boolean(before);
  let from = followsEntry && state !== entryPlay.state ? undefined : before;
  if (arrival && play === arrival.play) from = arrival.current;
  const isSame = before && from === before && motion.name === before.choice.motion.name;
  const clip = isSame && clipNamed(copy.chart, before.playhead.clip);
  const goesOn = clip && ((motion.nodes && clip.loop) || hasClip(copy.chart, motion, clip));
  layer.current = goesOn ? goOn(copy, before, motion, play) : takeOver(layer, from, motion, play);
  if (!before && !layer.fade) layer.readWeight(true);
  passFiredMarkers(layer.current, from?.playhead);
  const { playhead } = layer.current;
  playhead.finished = Boolean(from?.playhead.finished) && !playhead.clip.loop && playhead.whole === playhead.end;
  return !goesOn;
}

/** `match` gives the new state for an old one. */
export function copyLayers(old, copy, match) {
  const [oldPlays, plays] = [entryPlays(old), entryPlays(copy)];
  const earlier = new Map([...old.layers, ...old.leftovers.map(({ layer }) => [layer.name, layer])]);
  for (const name of new Set([...earlier.keys(), ...copy.layers.keys()])) {
    const before = earlier.get(name) ?? new Layer(old, name);
    const layer = copy.layers.get(name) ?? new Layer(copy, name);
    Object.assign(layer, { open: before.open, weight: before.weight, fade: before.fade });
    if (old.chart.plays.some((play) => play.layer === name && play.startsMidway)) layer.fired = before.fired;
    const known = { match, entryPlay: plays.get(name), oldEntryPlay: oldPlays.get(name) };
    // An option that the edit fixes at the action gets the value that it has now.
    const current = before.current && { ...before.current, options: before.readOptions(before.current) };
    const hasChanged = copyMotion(old, layer, old.chart === copy.chart ? before.current : current, known);
    // The language says neither that `base` goes on in a chart that plays nothing there, nor when it then reports.
    const playsHere = ({ chart }) => chart.plays.some((play) => play.layer === name);
    if (name === "base" && (before.current || before.fade || layer.current) && ![old, copy].every(playsHere))
      copy.leaveTheRestOpen();
    const outgoing = before.fading.map((sample) => ({ ...sample, follows: sample.follows && Boolean(layer.current) }));
    layer.fading = outgoing.map((sample) => copyPlace(sample, copy.chart)).filter(Boolean).map((sample) => holdIfTooEarly(sample, layer.fade, copy.now));
    const hadChanged = old.leftovers.some((leftover) => leftover.layer === before && leftover.hasChanged);
    copy.leftovers.push({ layer, hasChanged: hasChanged || hadChanged });
  }
}
