// `charts/character.chart` on XState. An actor gets an event only when one of its inputs has changed.
// `character_piped.c` writes batches of inputs to standard input, and reads back the time and the hashes.
import { readSync, writeFileSync } from "node:fs";
import { and, createActor, not, setup } from "xstate";

const [PLAY, STOP, EMIT] = [0, 1, 2];
const [AIRBORNE, MOVING, ATTACKING, FLAGS] = [1, 2, 4, 3];
const TICKS_A_SECOND = 60;

/**
 * Fills an array from standard input, and ends the program when that is closed.
 * @template {Uint8Array | Uint32Array} T
 * @param {T} array
 */
function read(array) {
  for (let filled = 0; filled < array.byteLength; ) {
    const got = readSync(0, array, filled, array.byteLength - filled, null);
    if (got === 0) process.exit(0);
    filled += got;
  }
  return array;
}

const [count, LEGS, ARMS, IDLE, RUN, JUMP, ATTACK, HIT] = read(new Uint32Array(8));
const hashes = new Uint32Array(count);
const inputs = new Int8Array(count).fill(-1);
let tick = 0;

/** @type {(hash: number, word: number) => number} As in `game.c`. */
const mix = (hash, word) => {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
};

/** @typedef {{context: {index: number}}} Scope */

/** @type {(kind: number, layer: number, what: number) => (scope: Scope) => void} */
const report = (kind, layer, what) => (scope) => {
  hashes[scope.context.index] += mix(mix(tick, layer + kind), what);
};

/** @type {(flag: number) => (scope: Scope) => boolean} */
const holds = (flag) => (scope) => (inputs[scope.context.index] & flag) !== 0;

// The game's clock, in place of real time: for each coming tick, the timeouts that are due at its end.
const clock = {
  now: 0,
  /** @type {Map<number, {run?: () => void}[]>} */
  due: new Map(),
  /** @type {(run: () => void, milliseconds: number) => {run?: () => void}} */
  setTimeout(run, milliseconds) {
    const when = clock.now + Math.round((milliseconds * TICKS_A_SECOND) / 1000);
    const timeout = { run };
    if (!clock.due.get(when)?.push(timeout)) clock.due.set(when, [timeout]);
    return timeout;
  },
  /** @param {{run?: () => void}} timeout */
  clearTimeout(timeout) {
    timeout.run = undefined;
  },
  advance() {
    for (const timeout of clock.due.get(++clock.now) ?? []) timeout.run?.();
    clock.due.delete(clock.now);
  },
};

const machine = setup({
  types: /** @type {{context: {index: number}, input: number}} */ ({}),
  guards: { airborne: holds(AIRBORNE), moving: holds(MOVING), attacking: holds(ATTACKING) },
}).createMachine({
  type: "parallel",
  context: ({ input }) => ({ index: input }),
  states: {
    legs: {
      initial: "spawned",
      states: {
        spawned: {
          on: { change: [{ guard: "airborne", target: "jump" }, { guard: "moving", target: "run" }, "idle"] },
        },
        idle: {
          entry: report(PLAY, LEGS, IDLE),
          on: { change: [{ guard: "airborne", target: "jump" }, { guard: "moving", target: "run" }] },
        },
        run: {
          entry: report(PLAY, LEGS, RUN),
          on: { change: [{ guard: "airborne", target: "jump" }, { guard: not("moving"), target: "idle" }] },
        },
        jump: {
          entry: report(PLAY, LEGS, JUMP),
          on: {
            change: [
              { guard: and([not("airborne"), "moving"]), target: "run" },
              { guard: not("airborne"), target: "idle" },
            ],
          },
        },
      },
    },
    arms: {
      initial: "idle",
      states: {
        idle: { on: { change: { guard: "attacking", target: "start" } } },
        start: {
          entry: report(PLAY, ARMS, ATTACK),
          after: { 450: { target: "end", actions: report(EMIT, 0, HIT) } },
        },
        end: {
          after: {
            350: [{ guard: "attacking", target: "start" }, { target: "idle", actions: report(STOP, ARMS, ATTACK) }],
          },
        },
      },
    },
  },
});

const actors = Array.from({ length: count }, (_, input) => createActor(machine, { input, clock }).start());
const change = { type: "change" };

/** @param {Uint8Array} flags the three columns of one tick */
function runTick(flags) {
  tick++;
  for (let i = 0; i < count; i++) {
    const now = flags[i] * AIRBORNE + flags[count + i] * MOVING + flags[2 * count + i] * ATTACKING;
    if (now !== inputs[i]) {
      inputs[i] = now;
      actors[i].send(change);
    }
  }
  clock.advance();
}

for (;;) {
  const [ticks] = read(new Uint32Array(1));
  const batch = read(new Uint8Array(ticks * FLAGS * count));
  const start = process.cpuUsage();
  for (let i = 0; i < ticks; i++) runTick(batch.subarray(i * FLAGS * count));
  const { user, system } = process.cpuUsage(start);
  writeFileSync(1, Float64Array.of((user + system) * 1000));
  writeFileSync(1, hashes);
}
