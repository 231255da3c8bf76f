// The Stance runtime for JavaScript. Times are in seconds. A call that fails throws a StanceError.

/** Validates a table, the bytes of a `.chartb`, and makes a chart of it. */
export function loadChart(table: ArrayBuffer | ArrayBufferView): Promise<Chart>;

/** The runtime counts time in flicks. */
export const FLICKS_PER_SECOND: 705600000;

/** Seconds, or an exact count of flicks as a bigint. */
export type Duration = number | bigint;

/** A bool; an int, a float or a duration in seconds; or the name of an enum's member. */
export type Value = boolean | number | string;

export type ErrorCode =
  | "memory"
  | "argument"
  | "stale"
  | "name"
  | "type"
  | "busy"
  | "limit"
  | "buffer"
  | "damaged"
  | "version"
  | "foreign"
  | "loop"
  | "never";

export class StanceError extends Error {
  readonly code: ErrorCode;
}

/** Where something is written. `file` is "" for the main file, and `line` is 0 in a stripped table. */
export interface Place {
  readonly file: string;
  readonly line: number;
}

export interface StateInfo extends Place {
  readonly name: string;
  /** Dotted, without the chart's name: "legs.run". */
  readonly path: string;
  readonly index: number;
  readonly parent: StateInfo | undefined;
  readonly isLeaf: boolean;
}

export interface Typed {
  readonly name: string;
  readonly type: "bool" | "int" | "float" | "duration" | "enum";
  /** As the chart has it: the same as `type`, or the enum's name. */
  readonly typeName: string;
  /** Empty unless the type is an enum. */
  readonly members: readonly string[];
}

export interface ValueInfo extends Typed {
  readonly kind: "input" | "predicate" | "var" | "facing";
}

export interface MessageInfo {
  readonly name: string;
  readonly parameters: readonly Typed[];
}

export interface ClipInfo {
  readonly name: string;
  readonly length: number;
  readonly loop: boolean;
  readonly pingpong: boolean;
  readonly frames: number;
}

/** A compiled chart. It does not change, and any number of groups may share it. */
export interface Chart {
  readonly name: string;
  readonly fps: number;
  /** In the file's order, the chart itself first. */
  readonly states: readonly StateInfo[];
  readonly values: readonly ValueInfo[];
  readonly events: readonly MessageInfo[];
  readonly signals: readonly MessageInfo[];
  readonly layers: readonly string[];
  readonly clips: readonly ClipInfo[];
  readonly blends: readonly string[];
  readonly markers: readonly string[];
  readonly windows: readonly string[];
  readonly curves: readonly string[];
  readonly travels: readonly string[];
  /** The named ones. */
  readonly timers: readonly string[];

  /** `User` is the type of what the game keeps with each instance. */
  createGroup<User = unknown>(options?: GroupOptions<User>): Group<User>;

  /** Frees the chart's memory, which the garbage collector does not. No group may still use it. */
  destroy(): void;
}

interface Playback {
  layer: string;
  clip: string;
  /** The position in the clip. */
  start: number;
  /** Below 0 while it goes backward. */
  rate: number;
  loop: boolean;
  pingpong: boolean;
}

/** What each kind of report carries, beside its kind, time and instance. */
export interface ReportFields {
  play: Playback & { fade: number; ease: boolean; sync: boolean; previous: string | undefined };
  stop: { layer: string; clip: string; fade: number; ease: boolean };
  emit: { signal: string; args: Value[] };
  marker: { layer: string; marker: string };
  open: { layer: string; window: string };
  close: { layer: string; window: string };
  finish: { layer: string; clip: string };
  done: object;
  error: Place & { code: ErrorCode; message: string };
  enter: { state: StateInfo };
  exit: { state: StateInfo };
  /** `index` numbers the transitions in the order of the lines, and `state` is where it is written. */
  transition: Place & { index: number; state: StateInfo };
  rate: Playback;
  /** The last report of an instance. */
  despawn: object;
  /** What a reload or a load could not keep. */
  lost: { what: "value" | "state" | "history" | "timer" | "event" | "motion"; name: string };
  /** The life of an event. It is held if it has a buffer and no line takes it yet, and without one it is ignored. */
  held: { event: string };
  taken: { event: string };
  expired: { event: string };
  /** `by` is the event that displaced it, unless a `clear` or the chart's end did. */
  discarded: { event: string; by: string | undefined };
  ignored: { event: string };
}

export type ReportKind = keyof ReportFields;

/** Something that happened, at a time on the instance's own clock. */
export type Report<User = unknown, Kind extends ReportKind = ReportKind> = {
  [K in Kind]: { kind: K; time: number; instance: Instance<User> } & ReportFields[K];
}[Kind];

/**
 * `onPlay`, `onEmit` and so on, one for each kind of report. They are called once all instances have stepped,
 * and may call anything but a tick or `destroy` of this group. If one throws, the other reports are still
 * delivered, and the tick then throws the first exception. Without `onError` or `onReport`, a tick throws when
 * a chart loops or breaks a `never` line.
 */
export type GroupOptions<User = unknown> = {
  [K in ReportKind as `on${Capitalize<K>}`]?: (report: Report<User, K>) => void;
} & {
  /** Hears every kind that has no callback of its own. */
  onReport?: (report: Report<User>) => void;
  /** Checks the chart's `never` lines. */
  checkNever?: boolean;
};

/** Instances of one chart that tick together. */
export interface Group<User = unknown> {
  readonly chart: Chart;
  /** Those that are alive. */
  readonly instances: Instance<User>[];

  /** One more than the highest slot that was ever used: the length of a whole column. */
  readonly slotCount: number;

  /** Adds an instance, which enters its initial states on its first tick. */
  spawn(user?: User): Instance<User>;

  /**
   * Has a tick ask for a predicate whenever its answer can matter; null unbinds it. `answer` must only read.
   * If it throws, its last answer stands, and the tick throws the exception at its end.
   */
  bind(predicate: string, answer: ((user: User, instance: Instance<User>) => unknown) | null): void;

  /**
   * Sets an input of the instances in the slots from `firstSlot` on; free slots are passed over. A Float32Array,
   * Int32Array, Uint8Array (for bools) or BigInt64Array (of flicks) is fastest. A member may be given by its number.
   */
  setColumn(input: string, values: ArrayLike<Value | Duration>, firstSlot?: number): void;

  /** The poses of all instances, by slot. The next call uses the same arrays again. */
  poseColumns(): PoseColumns;

  /** A curve or a travel of each slot, with 0 for a free one. `into` is filled and returned, if it is given. */
  curveColumn(curve: string, into?: Float32Array): Float32Array;
  travelColumn(travel: string, into?: Float32Array): Float32Array;

  /** Moves every instance on, by up to an hour. */
  tick(dt: Duration): void;

  /**
   * The exact state of the whole group, for rollback on the same table. Restoring the array that `snapshot`
   * returned brings back the same Instance objects. With a copy, one whose slot was reused has no `user`.
   */
  snapshot(): Uint8Array;
  restore(snapshot: Uint8Array): void;

  /** Moves every instance to another version of the chart, matching by name. */
  reload(chart: Chart): void;

  /** Frees the group's memory, without exit actions or reports. */
  destroy(): void;
}

/** A clip that has weight now. */
export interface Sample {
  layer: string;
  clip: string;
  /** The position in the clip, and the same from 0 to 1. */
  time: number;
  phase: number;
  rate: number;
  /** The layer's weight included. */
  weight: number;
  /** The sprite frame. */
  frame: number;
  /** Wraps since it started; a wrap backward takes one off. */
  cycles: number;
  loop: boolean;
  pingpong: boolean;
  /** It is no longer played, and fades out. */
  outgoing: boolean;
}

/** The first `count` elements of each array are samples. `layer` and `clip` index the chart's `layers` and `clips`. */
export interface PoseColumns {
  count: number;
  readonly slot: Uint32Array;
  readonly layer: Uint16Array;
  readonly clip: Uint16Array;
  readonly phase: Float32Array;
  readonly weight: Float32Array;
}

/** An `after` or `every` that is counting down. */
export interface Timer {
  state: StateInfo;
  /** As in a report of a transition. */
  transition: number;
  line: number;
  left: number;
  repeats: boolean;
}

export interface Instance<User = unknown> {
  user: User;
  /** How fast its clock runs, from 0 (hit-stop) to 1000. */
  timeScale: number;
  readonly group: Group<User>;
  readonly alive: boolean;
  /** Its row in a column: the lowest that was free. */
  readonly slot: number;
  readonly clock: number;
  readonly done: boolean;

  /** Sets an input, or a predicate that is not bound. The next tick sees it. */
  set(input: string, value: Value | Duration): void;
  /** Reads an input, a predicate's last answer, a var or a facing. */
  get(name: string): Value;
  /** Queues an event for the next tick. */
  send(event: string, ...args: (Value | Duration)[]): void;
  /** Seeds `random` with a whole number of up to 64 bits. */
  seed(seed: number | bigint): void;
  /** Ticks this instance alone. */
  tick(dt: Duration): void;

  /** Layer by layer: the current motion's clips, then those that fade out, newest first. */
  pose(): Sample[];
  /** In the file's order, the chart itself first. */
  activeStates(): StateInfo[];
  timers(): Timer[];
  /** Those that wait in their buffers, the oldest first. */
  heldEvents(): { event: string; left: number }[];
  /** The values that a blend chooses by. The second is 0 for a blend on a line. */
  blendPoint(blend: string): [number, number];

  /** These two take a path, a name that only one state has, or one of the chart's `states`. */
  in(state: string | StateInfo): boolean;
  elapsed(state: string | StateInfo): number;
  /** The layer is `base` unless given. */
  finished(layer?: string): boolean;
  progress(layer?: string): number;
  remaining(layer?: string): number;
  playing(motion: string): boolean;
  /** On any layer, unless one is given. */
  during(window: string, layer?: string): boolean;
  /** These two take a named timer. It has 0 left unless it runs. */
  running(timer: string): boolean;
  timeLeft(timer: string): number;

  /** A curve's value in the pose. */
  curve(curve: string): number;
  /** How far a travel, such as root motion, moved in the last tick. */
  travel(travel: string): number;

  /** The exact state, for rollback on the same table. Restoring reports nothing. */
  snapshot(): Uint8Array;
  restore(snapshot: Uint8Array): void;

  /** The state by names. It loads into later edits of the chart, here or in C. */
  save(): Uint8Array;
  /** `anyChart` accepts a save whose chart had another name. */
  loadSave(save: Uint8Array, options?: { anyChart?: boolean }): void;

  /** Starts to record what the game does to it, through restores, loads and reloads. */
  record(options?: RecorderOptions): Recorder;

  /** Exits every state, closes windows and stops layers, with their reports. */
  despawn(): void;
}

export interface RecorderOptions {
  /** How much to keep, if it fits: 30 seconds by default. */
  keep?: Duration;
  /** In bytes, from 16 KiB: 1 MiB by default. */
  memory?: number;
  /** Of the scenario. */
  name?: string;
}

export interface Recorder {
  /** What it has, as a scenario. It goes on recording, and this works after the instance is gone. */
  text(): string;
  /** Ends the recording, and frees its memory. */
  destroy(): void;
}

/**
 * Attaches the game to `stance debug`. It connects in the background, and again whenever the connection is lost. The
 * page lists an instance by its `user`, if that is a string, or by the `name` in that.
 */
export function attachDebugger(options?: DebuggerOptions): Promise<Debugger>;

export interface DebuggerOptions {
  /** What `stance debug` prints. In node, the default is the variable STANCE_DEBUG. */
  url?: string;
  /** The name under which the page lists the game. */
  game?: string;
  /** The user has pushed an edit, and `group.chart` is now that. It is destroyed once the group has left it. */
  onEdit?: (group: Group<any>) => void;
}

export interface Debugger {
  readonly connected: boolean;
  /** Says whether it is connected, and if not, why. */
  readonly status: string;
  /** Lists a group in the page, by default under its chart's name, until it is removed or destroyed. */
  add(group: Group<any>, name?: string): void;
  remove(group: Group<any>): void;
  /** Disconnects, and lets go of what the user has held or paused. */
  destroy(): void;
}

/** The arithmetic for posing a 2D skeleton by code. Angles are in degrees, from +x toward +y. */
export function loadRig(): Promise<Rig>;

export interface Vector {
  x: number;
  y: number;
}

/** The rotations that are asked of one bone in a frame. */
export interface Mixer {
  mix(degrees: number, weight?: number): void;
  /** Their mean as directions, or with a total weight below 1 that share of the way from rest. It empties the mixer. */
  flush(restDegrees?: number): number;
}

export interface Rig {
  createMixer(): Mixer;

  /** Poses two bones with the tip as near to the target as it can be. `bend` is the sign of the joint's turn. */
  reach(
    root: Vector,
    target: Vector,
    upperLength: number,
    lowerLength: number,
    bend?: 1 | -1,
  ): { reached: boolean; joint: Vector; tip: Vector; upperDegrees: number; lowerDegrees: number };

  /** The nearest point of the walls within a radius, which may be Infinity. `wall` is an index. */
  nearestWall(
    seeker: Vector,
    radius: number,
    walls: readonly { start: Vector; end: Vector }[],
  ): { point: Vector; normal: Vector; distance: number; wall: number } | undefined;

  /** A point on the ellipse that a foot travels, which grows with the speed up to `fullSpeed`. */
  gaitTarget(
    gait: { rest: Vector; radii: Vector; lift?: number; fullSpeed?: number },
    phase: number,
    speed?: number,
  ): Vector;
}
