// No misuse of the JavaScript module may crash the WebAssembly, or harm a group that is used well.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runtime, seeded, stance } from "./tools.mjs";

const TEXT = `input n: int; predicate ready; event go(n: int); signal went(n: int); clip a 30ms loop { marker m at 0ms }; clip b 50ms
  chart c { on go { emit went(n) }; state x { entry play a fade 20ms; when ready -> y }; state y { entry play b; when finished -> x } }`;
const TABLES = [TEXT, TEXT.replaceAll("state y", "state z").replace("-> y", "-> z")].map((input) =>
  stance(["build", "-", "-o", "-"], { input }),
);

class Thrown extends Error {}

async function misuse(seed) {
  const below = seeded(seed);
  const pick = (items) => items[below(items.length)];
  const charts = await Promise.all([0, 1, 0, 1].map((version) => runtime.loadChart(TABLES[version])));
  const [groups, heroes, kept, codes] = [[], [], [new Uint8Array(64)], new Set()];
  const junk = () => pick([undefined, null, -1, 1e99, NaN, 2n ** 70n, "n", {}, [], pick(kept), pick(charts)]);
  const or = (value) => (below(8) ? value : junk());
  const recorders = [];
  let depth = 0;
  const callback = () => {
    if (depth < 3 && !below(4)) act();
    if (!below(20)) throw new Thrown();
    return below(2);
  };
  const calls = [
    (chart) => groups.push(chart.createGroup({ onReport: callback })),
    (chart) => below(8) || chart.destroy(),
    (_, group) => below(4) || group?.destroy(),
    (chart, group) => group?.reload(or(chart)),
    (_, group) => group && heroes.push(group.spawn()),
    (_, group) => group && heroes.push(group.spawn()),
    (_, group) => group?.bind(or("ready"), or(callback)),
    (_, group) => group?.tick(or(0.04)),
    (_, group) => group?.tick(0.04),
    (_, group) => group && kept.push(group.snapshot()),
    (_, group) => group?.restore(or(pick(kept.slice(-3)))),
    (_, group) => group?.setColumn(or("n"), or([or(1)]), or(0)),
    (_, group) => group?.poseColumns(),
    (_, __, hero) => hero?.tick(or(0.04)),
    (_, __, hero) => hero?.despawn(),
    (_, __, hero) => hero && recorders.push(hero.record({ memory: or(16384), keep: or(1) })),
    () => pick(recorders.slice(-3))?.[pick(["text", "destroy"])](),
    (_, __, hero) => hero?.set(or("n"), or(1)),
    (_, __, hero) => hero?.send(or("go"), or(1)),
    (_, __, hero) => hero && (hero.timeScale = or(2)),
    (_, __, hero) => hero && kept.push(hero[pick(["snapshot", "save"])]()),
    (_, __, hero) => hero?.[pick(["restore", "loadSave"])](or(pick(kept.slice(-3)))),
    (_, __, hero) => hero?.[pick(["pose", "timers", "activeStates", "in", "get", "seed", "playing"])](junk()),
  ];
  function act() {
    depth++;
    try {
      pick(calls)(pick(charts), pick(groups.slice(-3)), pick(heroes.slice(-5)));
    } catch (error) {
      codes.add(error instanceof runtime.StanceError ? error.code : error instanceof Thrown ? "thrown" : error.stack);
    } finally {
      depth--;
    }
  }
  for (let i = 0; i < 1500; i++) act();
  return codes;
}

test("random calls, from callbacks too, on stale and destroyed things throw nothing but a StanceError or their own", async () => {
  const bystander = (await runtime.loadChart(TABLES[0])).createGroup().spawn();
  bystander.tick(0.01);
  const before = bystander.snapshot();
  const codes = new Set();
  for (let seed = 1; seed <= 12; seed++) for (const code of await misuse(seed)) codes.add(code);
  assert.deepEqual([...codes].sort(), [
    "argument",
    "busy",
    "damaged",
    "foreign",
    "limit",
    "name",
    "stale",
    "thrown",
    "type",
  ]);
  assert.deepEqual(bystander.snapshot(), before);
});

test("a predicate that overflows the stack leaves its group usable", async () => {
  const group = (await runtime.loadChart(TABLES[0])).createGroup();
  const hero = group.spawn();
  const endless = () => endless() + 1;
  group.bind("ready", endless);
  assert.throws(() => group.tick(0), RangeError);
  group.bind("ready", () => true);
  group.tick(0);
  assert.ok(hero.in("y"));
});
