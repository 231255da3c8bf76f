// One animation layer of an instance: its request, its current motion with its edges, and its fades.
import { changedBlend, choose, cycleRate } from "./blends.mjs";
import { Fraction, milliseconds, threeDecimals } from "./numbers.mjs";
import { quoteIfNeeded } from "./tokens.mjs";

const MAX_FADING_CLIPS = 4;
const WEIGHT_NOISE = 1e-12;

export class Layer {
  request; // a `play`, or a `stop` if it has no motion
  fadeAction;
  weight = 1;

  // The committed motion: its `play`, `choice`, `clip`, exact `position` and `cycleRate`, and whether it is
  // `finished`. Marked positions up to `handled` are behind it, and `start` is its starting edge while that is due.
  current;
  open = []; // windows

  fade; // its `start` and `length`
  fading = []; // oldest first, each with its `clip`, `position`, `cycleRate`, and `weight` at the fade's start

  constructor(instance, name) {
    Object.assign(this, { instance, name });
  }

  report(word, ...names) {
    this.instance.print(word, ...[this.name, ...names].map(quoteIfNeeded));
  }

  runsOn({ motion, restart, from }) {
    return motion && motion === this.current?.choice.motion && this.current.clip.loop && !restart && !from;
  }

  /** The choice and the position with which a `play` would start now. */
  startOf({ motion, from }) {
    const choice = choose(this.instance, motion);
    const { clip } = choice.heaviest;
    return { choice, clip, position: clip.bringInside(Fraction.of(from?.(clip) ?? 0n)) };
  }

  /** The motion and windows as they will be once any request has started. */
  outlook() {
    if (!this.request || this.runsOn(this.request)) return { ...this.current, open: this.open };
    if (!this.request.motion) return { open: [] };
    const start = this.startOf(this.request);
    return { ...start, open: start.clip.windowsAt(start.position.floor()) };
  }

  isPlaying(name) {
    const { choice, clip } = this.outlook();
    return choice?.motion.name === name || clip?.name === name;
  }

  isDuring(name) {
    return this.outlook().open.some((window) => window.name === name);
  }

  isFinished() {
    return !this.request && Boolean(this.current?.finished);
  }

  progress() {
    return this.current ? Math.min(1, this.current.position.over(this.current.clip.length).toFloat()) : 0;
  }

  advance(flicks) {
    for (const playing of [this.current, ...this.fading].filter(Boolean)) {
      const { clip, position } = playing;
      const moved = position.plus(playing.cycleRate.times(clip.length * flicks));
      // The current clip wraps only when its end is handled.
      playing.position = playing === this.current && clip.loop ? moved : clip.bringInside(moved);
    }
    if (this.fade && this.instance.now >= this.fade.start + this.fade.length) this.endFades();
  }

  nextMarkedPosition() {
    return this.current.clip.markedPositions.find((position) => position > this.current.handled);
  }

  /** The time until the next edge, if one ever comes. */
  timeToEdge() {
    const { current } = this;
    if (!current || current.finished) return undefined;
    const way = Fraction.of(this.nextMarkedPosition() ?? current.clip.length).minus(current.position);
    if (current.start || way.top <= 0n) return 0n;
    return current.cycleRate.top === 0n ? undefined : way.over(current.cycleRate.times(current.clip.length)).ceiling();
  }

  /** Handles the edge that is due, and returns the names of the markers that fired. */
  handleEdge() {
    const { current } = this;
    const { clip, start } = current;
    current.start = undefined;
    const position = start ? current.handled : this.nextMarkedPosition();
    if (position === undefined) {
      this.handleEnd();
      return [];
    }
    current.handled = position;
    if (!start) this.closeWindows((window) => window.end === position);
    const markers = clip.markers.filter(({ at }) => at === position && !start?.isCarried).map(({ name }) => name);
    for (const name of markers) this.report("marker", name);
    this.openWindows(position);
    return markers;
  }

  handleEnd() {
    const { current } = this;
    if (current.clip.loop) {
      current.position = current.position.minus(current.clip.length);
      current.handled = -1n;
    } else {
      current.finished = true;
      this.report("finish", current.clip.name);
    }
  }

  closeWindows(shouldClose = () => true) {
    for (const window of this.open.filter(shouldClose)) this.report("close", window.name);
    this.open = this.open.filter((window) => !shouldClose(window));
  }

  openWindows(position) {
    const windows = this.current.clip.windowsAt(position);
    for (const { name } of windows) {
      if (!this.open.some((window) => window.name === name)) this.report("open", name);
    }
    this.open = windows;
  }

  /** Closes the windows whose names the current clip does not have open at its position. */
  closeWindowsNotShared() {
    const windows = this.current?.clip.windowsAt(this.current.position.floor()) ?? [];
    this.closeWindows(({ name }) => !windows.some((window) => window.name === name));
  }

  chooseAgain() {
    return choose(this.instance, this.current.choice.motion, this.current.choice);
  }

  needsCommit() {
    return Boolean(this.request) || (this.current && this.chooseAgain().heaviest.clip !== this.current.clip);
  }

  commit() {
    const { request, fadeAction } = this;
    if (!request) this.changeClip(fadeAction);
    else if (this.runsOn(request)) Object.assign(this.current, { play: request.play, hasNewOptions: true });
    else if (request.motion || this.current) this.replaceMotion(request, fadeAction ?? request.fade);
    this.request = this.fadeAction = undefined;
    this.readWeight();
    if (this.current) this.readRate();
  }

  replaceMotion(request, fade) {
    this.closeWindows();
    if (fade > 0n) this.beginFade(fade);
    else this.endFades();
    if (request.motion) this.begin({ play: request.play, ...this.startOf(request) }, false);
    else this.stop();
  }

  stop() {
    this.current = undefined;
    this.report("stop");
  }

  begin(motion, isCarried) {
    this.current = { ...motion, handled: motion.position.floor(), start: { isCarried }, finished: false };
    this.closeWindowsNotShared();
    this.report("play", motion.clip.name);
  }

  changeClip(fadeAction) {
    const before = this.current;
    const choice = this.chooseAgain();
    const { clip } = choice.heaviest;
    const blend = changedBlend(before.choice, choice);
    const fade = blend.smooth ? undefined : (fadeAction ?? blend.fade?.run(this.instance));
    const isCarried = blend.smooth || !blend.restart;
    if (fade > 0n) this.beginFade(fade);
    if (!isCarried) this.closeWindows();
    const position = isCarried ? before.position.times(clip.length).over(before.clip.length).floor() : 0n;
    this.begin({ play: before.play, choice, clip, position: Fraction.of(position) }, isCarried);
  }

  /** The clips of the current motion, and those that fade out, with their weights at this moment. */
  samples() {
    const { current, fade } = this;
    const share = fade ? Number(this.instance.now - fade.start) / Number(fade.length) : 1;
    const incoming = (current?.choice.parts ?? []).map(({ clip, weight }) => ({
      clip,
      position: current.position.times(clip.length).over(current.clip.length),
      cycleRate: current.cycleRate,
      weight: weight * share,
    }));
    return { incoming, outgoing: this.fading.map((sample) => ({ ...sample, weight: sample.weight * (1 - share) })) };
  }

  beginFade(length) {
    // The language does not say which rate a clip keeps if it gives way just as its options change.
    if (this.current?.hasNewOptions) this.instance.leaveTheRestOpen();
    const { incoming, outgoing } = this.samples();
    const total = () => this.fading.reduce((sum, { weight }) => sum + weight, 0);
    const wrapped = incoming.map((sample) => ({ ...sample, position: sample.clip.bringInside(sample.position) }));
    this.fading = [...outgoing, ...wrapped.reverse()].filter(({ weight }) => weight > 0);
    const sum = total();
    while (this.fading.length > MAX_FADING_CLIPS) {
      const lightest = this.fading.reduce((a, b) => (b.weight < a.weight * (1 - WEIGHT_NOISE) ? b : a));
      this.fading = this.fading.filter((sample) => sample !== lightest);
    }
    const scale = sum / total();
    for (const sample of this.fading) sample.weight *= scale;
    this.fade = { start: this.instance.now, length };
  }

  endFades() {
    this.fade = undefined;
    this.fading = [];
  }

  readWeight() {
    const { instance } = this;
    const state = instance.activeStates().findLast(({ name, weight }) => weight && name === this.name);
    if (state) this.weight = Math.min(Math.max(state.weight.run(instance), 0), 1);
    else if (this.current || !this.fade) this.weight = 1;
  }

  readRate() {
    const { key, fixed } = this.current.play;
    const live = (written) => (written?.isMomentary ? undefined : written?.run(this.instance));
    const option = (name) => fixed[name] ?? live(this.instance.chart.plays.get(key)?.[name]);
    this.current.cycleRate = cycleRate(this.current.choice, option("speed") ?? 1, option("pace"));
  }

  /** Reads the live expressions, as an instant concludes. */
  readLiveValues() {
    this.fadeAction = undefined;
    this.readWeight();
    if (!this.current) return;
    Object.assign(this.current, { choice: this.chooseAgain(), hasNewOptions: false });
    this.readRate();
  }

  printPose() {
    const { incoming, outgoing } = this.samples();
    for (const { clip, position, weight } of [...incoming, ...outgoing.reverse()]) {
      if (weight * this.weight <= 0) continue;
      const place = `at ${milliseconds(position)} frame ${clip.frameAt(position)}`;
      const names = [this.name, clip.name].map(quoteIfNeeded);
      this.instance.print("pose", ...names, place, "weight", threeDecimals(weight * this.weight));
    }
  }
}
