// One animation layer of an instance: its request, its current motion, its open windows and its fades.
import { changedBlend, choose, cycleRate, fadingBlend, glidesOf, isSameClip, partsAt } from "./blends.mjs";
import { Glide, holdIfTooEarly, incomingShare, isJump, keepOutgoing } from "./fades.mjs";
import { Fraction, asRate } from "./numbers.mjs";
import { Playhead, roundAgainst } from "./playhead.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

const REMEMBERED_MARKERS = 4;

const directionOf = (rate) => (rate.top < 0n ? -1n : 1n);

/** The whole position from which a playhead goes on in a direction. */
const entryPoint = (clip, position, direction) =>
  clip.bringInside(Fraction.of(roundAgainst(position, direction)), direction < 0n).floor();

const insideCycle = ({ clip, position, cycleRate }) => clip.bringInside(position, cycleRate.top < 0n);

/** Where a motion stands in its shared cycle, as a `clip` and a `position`. */
const placeOf = ({ parked, playhead }) => parked ?? { clip: playhead.clip, position: playhead.heldPosition };

const asksLayers = ({ play, motion }) =>
  motion.asksLayers || [play?.speed, play?.pace].some((option) => option?.asksLayers && !option.isMomentary);

export class Layer {
  request; // a `play`, or a `stop` if it has no motion
  fadeAction;
  isTurning = false; // as of the last step of settling
  weight = new Glide([1]);

  // The committed motion: its `play`, that play's `options` as last read, its `choice`, the `playhead` of the clip
  // that leads, and the `freeClock`. While a free clip leads, the shared cycle is `parked`.
  current;
  open = []; // windows
  fired = { time: 0n, names: [] }; // the latest markers

  fade; // its `start`, `length` and `ease`
  // Oldest first, each with its `clip`, `position`, `cycleRate`, its `weight` at the fade's start, and whether it
  // `follows` the current motion.
  fading = [];

  constructor(instance, name) {
    Object.assign(this, { instance, name });
  }

  report(word, ...names) {
    this.instance.print(word, ...[this.name, ...names].map(quoteIfNeeded));
  }

  // ---- What guards and actions read ----

  runsOn({ motion, restart, from }) {
    return motion && motion === this.current?.choice.motion && this.current.playhead.clip.loop && !restart && !from;
  }

  /** The motion as a `play` would start it now. */
  startOf({ motion, play, options, from, sync }) {
    const choice = choose(this.instance, motion);
    const direction = directionOf(cycleRate(choice, options));
    const clip = choice.lead.free ? choice.cycle.clip : choice.lead.clip;
    const follows = Boolean(sync && this.current);
    let position = Fraction.of(from?.(clip) ?? (direction > 0n ? 0n : clip.cycle));
    if (follows) position = this.carry(choice, clip);
    const start = entryPoint(clip, position, direction);
    const fired = from || follows ? this.justFired() : [];
    const started = { play, options, choice, freeClock: new Fraction(0n) };
    if (!choice.lead.free) return { ...started, playhead: Playhead.starting(clip, start, direction, fired) };
    const free = choice.lead.clip;
    const playhead = Playhead.starting(free, entryPoint(free, started.freeClock, direction), direction, fired);
    return { ...started, playhead, parked: { clip, position: Fraction.of(start) } };
  }

  /** The position in `clip`, which takes part in `choice`, that is aligned with the current motion. */
  carry(choice, clip) {
    const place = placeOf(this.current);
    const { cycle, hasOwnCycle } = this.current.choice;
    const sharesMarker = ({ markers }) => markers.some(({ name }) => clip.markers.some((other) => other.name === name));
    const goesByCycle = hasOwnCycle && cycle.clip !== choice.cycle.clip && !sharesMarker(place.clip) && sharesMarker(cycle.clip);
    return choice.cycle.carry(goesByCycle ? { clip: cycle.clip, position: cycle.carry(place, cycle.clip) } : place, clip);
  }

  /** The motion as it will be once any request has started. */
  outlook() {
    if (!this.request || this.runsOn(this.request)) return this.current;
    const { request } = this;
    return request.motion && this.startOf(asksLayers(request) ? request : { ...request, options: this.readOptions(request) });
  }

  isPlaying(name) {
    const outlook = this.outlook();
    return outlook?.choice.motion.name === name || outlook?.playhead.clip.name === name;
  }

  isDuring(name) {
    const isUnderWay = this.request ? this.runsOn(this.request) : !this.current?.playhead.startingMarkers;
    // After a reload, `open` has the old windows until the next tick reports the change.
    const isReloaded = this.instance.leftovers.some(({ layer }) => layer === this);
    const windows = isUnderWay && !isReloaded ? this.open : (this.outlook()?.playhead.windows ?? []);
    return windows.some((window) => window.name === name);
  }

  isFinished() {
    return !this.request && !this.isTurning && Boolean(this.current?.playhead.finished);
  }

  foreseeTurn() {
    const { request, current } = this;
    const wanted = request ?? current;
    this.isTurning =
      Boolean(current && (!request || this.runsOn(request))) &&
      !asksLayers({ play: wanted.play, motion: current.choice.motion }) &&
      this.turnsRound(wanted) &&
      !(this.changesClip() && this.restarts(this.chooseAgain()));
  }

  // ---- Time and edges ----

  /** The clips of the current motion and those that fade out, with their positions and weights after so many flicks. */
  samples(flicks = 0n, weighedAfter = flicks) {
    const time = this.instance.now + weighedAfter;
    const share = incomingShare(this.fade, time);
    const { current } = this;
    const moved = (sample) => sample.position.plus(sample.cycleRate.times(sample.clip.cycle * flicks));
    const aligned = (clip, repeats = true) => {
      const { parked, playhead, choice } = current;
      const lead = parked ?? { clip: playhead.clip, position: playhead.positionAfter(flicks) };
      const position = clip === lead.clip ? lead.position : choice.cycle.carry(lead, clip, repeats);
      const laps = repeats ? choice.cycle.laps(lead, clip) : 0n;
      return { clip, position, laps, cycleRate: parked ? new Fraction(0n) : playhead.cycleRate };
    };
    const unaligned = (part) => {
      const { clip, freeSpeed } = part;
      const rate = asRate(current.options.speed ?? 1).times(freeSpeed);
      const position = isSameClip(part, current.choice.lead)
        ? current.playhead.positionAfter(flicks)
        : current.freeClock.times(freeSpeed).plus(rate.times(flicks));
      return { clip, position, cycleRate: rate.over(clip.cycle), isFree: true };
    };
    return {
      incoming: (current ? partsAt(current.choice, time) : []).map((part) => ({
        ...(part.free ? unaligned(part) : aligned(part.clip)),
        weight: part.weight * share,
      })),
      outgoing: this.fading.map((sample) => ({
        ...sample,
        ...(sample.follows ? aligned(sample.clip, false) : { position: moved(sample), laps: 0n }),
        weight: sample.weight * (1 - share),
        isOutgoing: true,
      })),
    };
  }

  /** All that moves weights on this layer, each with its `start` and `length`. */
  changes() {
    return [this.fade, this.weight, ...(this.current ? glidesOf(this.current.choice) : [])].filter(Boolean);
  }

  /** Moves the outgoing clips to where they will be once `flicks` have passed. */
  moveOutgoing(flicks) {
    this.fading = this.samples(flicks).outgoing.map((sample, i) => ({
      ...sample,
      position: insideCycle(sample),
      weight: this.fading[i].weight,
    }));
  }

  /** Called before the instance's clock moves. */
  advance(flicks) {
    const { current, fade } = this;
    this.moveOutgoing(flicks);
    if (fade && this.instance.now + flicks >= fade.start + fade.length) this.endFades();
    if (!current) return;
    current.playhead.advance(flicks);
    if (current.choice.motion.hasFree)
      current.freeClock = current.freeClock.plus(asRate(current.options.speed ?? 1).times(flicks));
  }

  /** The times after which an edge is due or a guard on the playhead may have changed. */
  timesToChange() {
    const { playhead } = this.current ?? {};
    if (!playhead || playhead.finished) return [];
    const tests = this.instance.chart.playheadTests.filter(({ layer }) => layer === this.name);
    return [
      playhead.timeToEdge() ?? 0n,
      ...tests.flatMap(({ quantity, bound }) => playhead.timesToChange(quantity, bound)),
    ];
  }

  hasDueEdge() {
    return !this.request && this.current?.playhead.timeToEdge() === 0n;
  }

  /** Handles the edge that is due, and returns the names of the markers that fired. */
  handleEdge() {
    const playhead = this.current.playhead.copy();
    const isStart = Boolean(playhead.startingMarkers);
    const { markers, ending, open } = playhead.passEdge();
    this.become({ ...this.current, playhead });
    if (!isStart) this.closeWindows((window) => ending.includes(window));
    for (const name of markers) this.report("marker", name);
    this.openWindows(open);
    if (playhead.finished) this.report("finish", playhead.clip.name);
    this.remember(markers);
    return markers;
  }

  justFired() {
    return this.fired.time === this.instance.now ? this.fired.names : [];
  }

  remember(markers) {
    this.fired = { time: this.instance.now, names: [...this.justFired(), ...markers].slice(-REMEMBERED_MARKERS) };
  }

  closeWindows(shouldClose = () => true) {
    for (const window of this.open.filter(shouldClose)) this.report("close", window.name);
    this.open = this.open.filter((window) => !shouldClose(window));
  }

  openWindows(windows) {
    for (const { name } of windows) {
      if (!this.open.some((window) => window.name === name)) this.report("open", name);
    }
    this.open = windows;
  }

  /** Closes the windows whose names the current clip does not have open at its position. */
  closeWindowsNotShared() {
    const windows = this.current?.playhead.windows ?? [];
    this.closeWindows(({ name }) => !windows.some((window) => window.name === name));
  }

  // ---- Commits ----

  chooseAgain() {
    const { choice } = this.current;
    return choose(this.instance, choice.motion, choice.memory ?? choice);
  }

  /** The `speed` and `pace` of a play as they are now. One that is fixed at the action keeps its value. */
  readOptions({ play, options }) {
    const read = (name) => (play?.[name] && !play[name].isMomentary ? play[name].run(this.instance) : options[name]);
    return { speed: read("speed"), pace: read("pace") };
  }

  /** The queries answer as if the motion started forward. */
  readRequestedOptions() {
    const { request } = this;
    this.request = { ...request, options: {} };
    this.request = { ...request, options: this.readOptions(request) };
  }

  changesClip() {
    return !isSameClip(this.chooseAgain().lead, this.current.choice.lead);
  }

  /** Whether a change of clip to this choice starts afresh. */
  restarts(choice) {
    const before = this.current.choice;
    const blend = changedBlend(before.memory ?? before, choice);
    return Boolean(blend.restart && !blend.smooth);
  }

  turnsRound(wanted = this.current) {
    return cycleRate(this.chooseAgain(), this.readOptions(wanted)).top * this.current.playhead.direction < 0n;
  }

  needsCommit() {
    return Boolean(this.request) || (this.current && (this.changesClip() || this.turnsRound()));
  }

  commit() {
    const { request, fadeAction } = this;
    const wasEmpty = !this.current && !this.fade;
    if (!request && this.changesClip()) this.changeClip(fadeAction);
    else if (!request) this.turnRound();
    else if (this.runsOn(request))
      Object.assign(this.current, { play: request.play, options: request.options, isStale: true });
    else if (request.motion || this.current) this.replaceMotion(request, fadeAction ?? request.fade);
    this.request = this.fadeAction = undefined;
    this.isTurning &&= Boolean(this.current?.playhead.finished);
    this.readWeight(wasEmpty);
    if (this.current) this.readRate();
  }

  turnRound() {
    const choice = this.chooseAgain();
    this.fadeToOtherMix(choice);
    this.become({ ...this.current, choice, playhead: this.current.playhead.turned() });
    this.closeWindowsNotShared();
  }

  /** The markers on which the shared cycle stands. */
  markersUnderfoot() {
    const { parked, playhead } = this.current;
    if (!parked) return playhead.markersUnderfoot();
    const { direction } = playhead;
    return new Playhead(parked.clip, entryPoint(parked.clip, parked.position, direction), direction).markersUnderfoot();
  }

  replaceMotion(request, fade) {
    if (request.sync && this.current)
      this.remember(this.markersUnderfoot().filter((name) => !this.justFired().includes(name)));
    if (request.motion) this.readRequestedOptions();
    const next = request.motion && this.startOf(this.request);
    this.request = undefined;
    this.closeWindows();
    if (fade?.length > 0n) this.beginFade(fade, request.sync);
    else this.endFades();
    this.begin(next);
  }

  /** Makes a motion the current one. A clip that would have to jump to follow it goes on by itself. */
  become(motion) {
    if (!motion || !this.fading.some(({ follows }) => follows)) {
      this.current = motion;
      return;
    }
    // A fade that was begun for this very change holds the places of this moment.
    if (this.fade.leaves !== this.current) this.moveOutgoing(0n);
    this.current = motion;
    const { outgoing } = this.samples();
    this.fading = this.fading.map((sample, i) =>
      isJump(sample.clip, sample.position, outgoing[i].position)
        ? holdIfTooEarly({ ...sample, follows: false }, this.fade, this.instance.now)
        : sample,
    );
  }

  /** Starts a motion, or stops if there is none. */
  begin(motion) {
    this.become(motion);
    this.closeWindowsNotShared();
    if (motion) this.report("play", motion.playhead.clip.name);
    else this.report("stop");
  }

  changeClip(fadeAction) {
    const before = this.current;
    const choice = this.chooseAgain();
    const blend = changedBlend(before.choice.memory ?? before.choice, choice);
    const restarts = this.restarts(choice);
    const next = restarts ? this.restarted(choice) : this.carried(choice);
    const pivot = blend.nodes && !blend.smooth ? blend : undefined;
    const fading = pivot?.fade ? pivot : (fadingBlend(before.choice.memory ?? before.choice, choice, this.instance.now) ?? pivot);
    if (fading) {
      const fade = fadeAction ?? { length: fading.fade?.run(this.instance), ease: fading.ease };
      if (fade.length > 0n) this.beginFade(fade, fading.sync && !restarts);
    }
    if (restarts) this.closeWindows();
    this.begin({ ...before, parked: undefined, ...next, choice });
  }

  restarted(choice) {
    const before = this.current;
    this.current = { ...before, choice, playhead: Playhead.starting(choice.lead.clip, 0n, 1n) };
    const direction = directionOf(cycleRate(choice, this.readOptions(before)));
    this.current = before;
    const startOf = (clip) => (direction > 0n ? 0n : clip.cycle);
    const { clip, free } = choice.lead;
    if (!free) return { playhead: Playhead.starting(clip, startOf(clip), direction) };
    const parked = { clip: choice.cycle.clip, position: Fraction.of(startOf(choice.cycle.clip)) };
    return { playhead: this.freePlayhead(choice.lead, direction), parked };
  }

  carried(choice) {
    const { playhead: before, parked } = this.current;
    const { direction } = before;
    const { clip, free } = choice.lead;
    if (free) return { playhead: this.freePlayhead(choice.lead, direction), parked: placeOf(this.current) };
    if (before.finished && !parked && !clip.loop) {
      const end = direction > 0n ? clip.cycle : 0n;
      return { playhead: new Playhead(clip, end, direction).copy({ finished: true, startingMarkers: undefined }) };
    }
    return { playhead: new Playhead(clip, entryPoint(clip, this.carry(choice, clip), direction), direction) };
  }

  freePlayhead({ clip, freeSpeed }, direction) {
    return new Playhead(clip, entryPoint(clip, this.current.freeClock.times(freeSpeed), direction), direction);
  }

  beginFade({ length, ease }, follows) {
    // The language does not say which rate a clip keeps if it gives way just as its options change.
    if (this.current?.isStale) this.instance.leaveTheRestOpen();
    const { incoming, outgoing } = this.samples();
    const leaving = (sample) => ({
      ...sample,
      position: insideCycle(sample),
      follows: follows && (sample.isOutgoing ? sample.follows : !sample.isFree),
    });
    this.fading = keepOutgoing([...outgoing, ...incoming.reverse()].map(leaving));
    this.fade = { start: this.instance.now, length, ease, leaves: this.current };
  }

  endFades() {
    this.fade = undefined;
    this.fading = [];
  }

  // ---- Live values ----

  readWeight(wasEmpty) {
    const { instance } = this;
    const state = instance.activeStates().findLast(({ name, weight }) => weight && name === this.name);
    if (!state) {
      if (this.current || !this.fade) this.weight = new Glide([1]);
      return;
    }
    const target = [Math.min(Math.max(state.weight.run(instance), 0), 1)];
    const glides = state.weightFade && !wasEmpty;
    this.weight = glides ? this.weight.toward(target, instance.now, state.weightFade.run(instance)) : new Glide(target);
  }

  readRate() {
    const { current } = this;
    current.options = this.readOptions(current);
    const rate = cycleRate(current.choice, current.options);
    // It stands still until its turn is committed.
    current.playhead.cycleRate = directionOf(rate) === current.playhead.direction ? rate : new Fraction(0n);
  }

  /** A blend also fades when its new node leaves the layer's lead, if either choice mixes other clips with that. */
  fadeToOtherMix(choice) {
    const before = this.current.choice;
    const blend = fadingBlend(before.memory ?? before, choice, this.instance.now);
    const length = blend?.fade.run(this.instance);
    if (!(length > 0n)) return;
    const hasOthers = (parts) => parts.some((part) => !isSameClip(part, choice.lead));
    if (before.wasMixed || hasOthers([...partsAt(before, this.instance.now), ...partsAt(choice, this.instance.now)]))
      this.beginFade({ length, ease: blend.ease }, blend.sync);
    // The language does not say whether a clip fades into itself, while a point is only on its way to others.
    else if (hasOthers(before.parts)) this.instance.leaveTheRestOpen();
  }

  /** Chooses again, where that leaves the lead as it is. */
  takeChoice() {
    const choice = this.chooseAgain();
    this.fadeToOtherMix(choice);
    this.become({ ...this.current, choice });
  }

  /** Reads the live expressions, as an instant concludes. */
  readLiveValues() {
    this.fadeAction = undefined;
    this.isTurning = false;
    this.readWeight(!this.current && !this.fade);
    if (!this.current) return;
    this.takeChoice();
    this.current.isStale = false;
    this.readRate();
  }
}
