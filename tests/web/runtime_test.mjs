// The JavaScript module as a game uses it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { chartOfFile, chartOfText, runtime, stance, writeScratch } from "./tools.mjs";

const TEXT = `
  enum element { fire, ice }
  input speed: float; input ammo: int; input wait: duration; input kind: element
  predicate ready
  var total: int
  event hit(damage: int, of: element, stun: duration)
  signal hurt(damage: int, of: element, stun: duration)
  clip idle 1s loop
  clip swing 500ms frames 5 { marker whoosh at 100ms; window blade 200ms..300ms }
  blend gait by speed * 2 { idle at 0, swing at 4 }
  never total > 100
  chart hero {
    on hit { total += damage; emit hurt(damage, of, stun) }
    state resting { entry play idle; when ready -> busy }
    state busy { state swinging { entry play swing fade 100ms; after 2s -> resting } }
  }`;
const chart = await chartOfText(TEXT);

const throwsCode = (call, code, message = /./) => assert.throws(call, { name: "StanceError", code, message });

test("a chart describes itself", () => {
  assert.deepEqual(
    chart.states.map(({ path }) => path),
    ["", "resting", "busy", "busy.swinging"],
  );
  assert.deepEqual(chart.values[3], {
    name: "kind",
    type: "enum",
    typeName: "element",
    members: ["fire", "ice"],
    kind: "input",
  });
  assert.deepEqual(chart.clips[1], { name: "swing", length: 0.5, loop: false, pingpong: false, frames: 5 });
  assert.deepEqual([chart.blends, chart.windows], [["gait"], ["blade"]]);
  assert.deepEqual(
    chart.events[0].parameters.map(({ type }) => type),
    ["int", "enum", "duration"],
  );
});

test("bytes that are no table are refused with the runtime's message", async () => {
  const table = stance(["build", "charts/door.chart", "-o", "-"]);
  await assert.rejects(runtime.loadChart(table.subarray(0, 40)), { code: "damaged" });
  table[table.length - 1] ^= 1;
  await assert.rejects(runtime.loadChart(table), { code: "damaged", message: /checksum/ });
  await assert.rejects(runtime.loadChart("door.chartb"), { code: "type" });
});

test("each type of value goes in and comes out", () => {
  const heard = [];
  const hero = chart.createGroup({ onEmit: ({ signal, args }) => heard.push(signal, args) }).spawn();
  for (const [name, value] of Object.entries({ speed: 2.5, ammo: -7, wait: 0.45, kind: "ice", ready: true })) {
    hero.set(name, value);
    assert.equal(hero.get(name), value);
  }
  hero.send("hit", 12, "ice", 705600n);
  hero.tick(0);
  assert.deepEqual(heard, ["hurt", [12, "ice", 0.001]]);
  assert.equal(hero.get("total"), 12);
  assert.deepEqual(hero.blendPoint("gait"), [5, 0]);
});

test("a bound predicate is asked about each instance's user", () => {
  const plays = [];
  const group = chart.createGroup({
    onPlay: (play) => plays.push([play.instance.user.name, play.clip, play.previous, play.fade, play.time]),
  });
  group.bind("ready", (user) => user.ready);
  const [a, b] = ["a", "b"].map((name) => group.spawn({ name, ready: false }));
  group.tick(0.25);
  b.user.ready = true;
  group.tick(0.05);
  assert.deepEqual(plays, [
    ["a", "idle", undefined, 0, 0],
    ["b", "idle", undefined, 0, 0],
    ["b", "swing", "idle", 0.1, 0.25],
  ]);
  assert.deepEqual(
    b.pose().map(({ clip, time, weight, loop, outgoing }) => [clip, time, weight, loop, outgoing]),
    [
      ["swing", 0.05, 0.5, false, false],
      ["idle", 0.3, 0.5, true, true],
    ],
  );
  group.bind("ready", null);
  a.set("ready", true);
  group.tick(0);
  assert.ok(a.in("busy"));
});

test("queries follow the clock, which can be frozen", () => {
  const hero = chart.createGroup().spawn();
  hero.set("ready", true);
  for (let i = 0; i < 15; i++) hero.tick(1 / 60);
  hero.timeScale = 0;
  hero.tick(1);
  assert.deepEqual(
    [hero.clock, hero.elapsed("busy.swinging"), hero.progress(), hero.timers()[0].left],
    [0.25, 0.25, 0.5, 1.75],
  );
  assert.deepEqual(
    [hero.in("swinging"), hero.playing("swing"), hero.during("blade"), hero.finished(), hero.done],
    [true, true, true, false, false],
  );
  assert.equal(hero.pose()[0].frame, 2);
});

test("a wrong call throws, and says what is wrong", () => {
  const group = chart.createGroup();
  const hero = group.spawn();
  throwsCode(() => hero.set("sped", 1), "name", /nothing of that name.*sped/);
  throwsCode(() => hero.in("nowhere"), "name");
  throwsCode(() => hero.blendPoint("idle"), "name");
  throwsCode(() => group.bind("nothing", () => true), "name");
  throwsCode(() => hero.set("kind", "wind"), "name", /fire, ice/);
  throwsCode(() => hero.set("ammo", 1.5), "type", /ammo/);
  throwsCode(() => hero.set("ready", 1), "type");
  throwsCode(() => hero.set("total", 1), "type", /var 'total'/);
  throwsCode(() => hero.set("speed", NaN), "argument");
  throwsCode(() => hero.send("hit", 1), "argument");
  throwsCode(() => group.tick(-1), "argument");
  throwsCode(() => group.tick(), "argument");
  throwsCode(() => group.tick(3601), "limit");
  throwsCode(() => group.tick(2n ** 64n), "limit");
  throwsCode(() => hero.restore(new Uint8Array(9)), "damaged");
  throwsCode(() => chart.createGroup({ onplay() {} }), "argument", /onplay/);
  throwsCode(() => chart.destroy(), "busy");
  hero.despawn();
  throwsCode(() => hero.pose(), "stale");
  throwsCode(() => hero.set("ammo", 1), "stale");
  group.destroy();
  throwsCode(() => group.spawn(), "stale");
  assert.equal(hero.alive, false);
});

test("an exception in a callback loses no report and leaves the group usable", () => {
  const heard = [];
  const group = chart.createGroup({
    onPlay({ instance, clip }) {
      heard.push(clip);
      if (clip === "idle") throw new RangeError(instance.user);
    },
  });
  const first = group.spawn("first");
  group.spawn("second");
  assert.throws(() => group.tick(0.1), new RangeError("first"));
  first.set("ready", true);
  group.tick(0.1);
  assert.deepEqual(heard, ["idle", "idle", "swing"]);
});

test("an exception in a predicate keeps its last answer and leaves the group usable", () => {
  const group = chart.createGroup();
  const hero = group.spawn();
  group.bind("ready", () => hero.send("hit", 1, "ice", 0));
  throwsCode(() => group.tick(0.1), "busy");
  assert.ok(hero.in("resting"));
  group.bind("ready", () => true);
  group.tick(0.1);
  assert.ok(hero.in("busy"));
});

test("a callback may spawn and despawn, but not tick or destroy", () => {
  const heard = [];
  const group = chart.createGroup({
    onPlay({ instance }) {
      throwsCode(() => group.tick(0), "busy");
      throwsCode(() => group.destroy(), "busy");
      instance.despawn();
      group.spawn("heir");
      heard.push("play");
    },
    onStop: ({ instance }) => heard.push(`stop ${instance.user}`),
  });
  group.spawn("hero");
  group.tick(0);
  assert.deepEqual(heard, ["play", "stop hero"]);
  assert.deepEqual(
    group.instances.map(({ user }) => user),
    ["heir"],
  );
});

test("a loop and a broken never line throw unless they are heard", async () => {
  const looping = (await chartOfFile("tests/cases/core/loop.chart")).createGroup().spawn();
  looping.set("on_edge", true);
  throwsCode(() => looping.tick(0), "loop", /hanging/);
  const errors = [];
  const hero = chart.createGroup({ checkNever: true, onError: (error) => errors.push(error) }).spawn();
  hero.send("hit", 101, "fire", 0);
  hero.tick(0);
  assert.equal(errors[0].code, "never");
  assert.match(errors[0].message, /total > 100/);
});

test("a group's snapshot brings back who was alive", () => {
  const group = chart.createGroup();
  group.bind("ready", (user) => user !== "a");
  const [a, b] = [group.spawn("a"), group.spawn("b")];
  group.tick(0.1);
  const snapshot = group.snapshot();
  a.despawn();
  b.despawn();
  const heir = group.spawn("heir");
  group.restore(snapshot);
  assert.deepEqual([a.alive, b.alive, heir.alive], [true, true, false]);
  assert.deepEqual(
    group.instances.map(({ user }) => user),
    ["a", "b"],
  );
  assert.deepEqual(group.snapshot(), snapshot);
  group.tick(0.1);
  assert.ok(a.in("resting") && b.in("busy"));
});

test("a save and a reload carry an instance into an edited chart", async () => {
  const [old, edited] = [await chartOfText(TEXT), await chartOfText(TEXT.replace("after 2s", "after 1s"))];
  const group = old.createGroup();
  group.bind("ready", () => true);
  const hero = group.spawn();
  group.tick(0.25);
  const copy = edited.createGroup().spawn();
  copy.loadSave(hero.save());
  throwsCode(() => copy.restore(hero.snapshot()), "foreign");
  group.reload(edited);
  old.destroy();
  for (const instance of [hero, copy]) assert.equal(instance.timers()[0].left, 0.75);
});

test("memory grows for a crowd, and is used again", () => {
  for (let round = 0; round < 2; round++) {
    let plays = 0;
    const group = chart.createGroup({ onPlay: () => plays++ });
    for (let i = 0; i < 10_000; i++) group.spawn();
    group.tick(0.1);
    group.restore(group.snapshot());
    assert.equal(plays, 10_000);
    assert.equal(group.instances.at(-1).pose()[0].time, 0.1);
    group.destroy();
  }
});

test("a column sets an input of many instances, and the poses come back as columns", () => {
  const group = chart.createGroup();
  const crowd = [0, 1, 2].map(() => group.spawn());
  crowd[1].despawn();
  group.setColumn("ready", Uint8Array.of(0, 1, 7));
  group.setColumn("speed", Float32Array.of(1.5, 2.5), 1);
  group.setColumn("ammo", [4, 5, 6]);
  group.setColumn("wait", [0.25, 0, 705600n]);
  group.setColumn("kind", ["ice", "fire", 1]);
  const inputsOf = (hero) => ["ready", "speed", "ammo", "wait", "kind"].map((name) => hero.get(name));
  assert.deepEqual(group.instances.map(inputsOf), [
    [false, 0, 4, 0.25, "ice"],
    [true, 2.5, 6, 0.001, "ice"],
  ]);
  throwsCode(() => group.setColumn("ammo", [1, 1.5]), "type", /ammo/);
  throwsCode(() => group.setColumn("kind", [2]), "name");
  throwsCode(() => group.setColumn("speed", Float32Array.of(NaN)), "argument");
  throwsCode(() => group.setColumn("ammo", [1, 2], 2), "argument");
  assert.equal(crowd[0].get("ammo"), 4);

  for (let i = 0; i < 100; i++) group.spawn();
  group.tick(0.05);
  group.setColumn("ready", new Uint8Array(group.slotCount).fill(1));
  group.tick(0.05);
  const { count, slot, layer, clip, phase, weight } = group.poseColumns();
  const samples = group.instances.flatMap((hero) =>
    hero
      .pose()
      .map((sample) => [hero.slot, sample.layer, sample.clip, sample.phase.toFixed(4), sample.weight.toFixed(4)]),
  );
  assert.ok(count > group.slotCount);
  assert.deepEqual(
    Array.from({ length: count }, (_, i) => [
      slot[i],
      chart.layers[layer[i]],
      chart.clips[clip[i]].name,
      phase[i].toFixed(4),
      weight[i].toFixed(4),
    ]),
    samples,
  );
});

test("a reload says what it lost, and a despawn is an instance's last report", async () => {
  const heard = [];
  const group = chart.createGroup({
    onLost: ({ what, name }) => heard.push(`${what} ${name}`),
    onDespawn: ({ instance }) => heard.push(instance.user),
  });
  const hero = group.spawn("hero");
  hero.send("hit", 1, "ice", 0);
  group.tick(0);
  group.reload(await chartOfText(TEXT.replaceAll("total", "sum")));
  group.tick(0);
  hero.despawn();
  assert.deepEqual(heard, ["value total", "hero"]);
});

test("an instance that a rollback has removed stays stale when its handle is given out again", () => {
  const group = chart.createGroup();
  const empty = group.snapshot();
  const first = group.spawn();
  group.restore(empty);
  const second = group.spawn();
  throwsCode(() => first.despawn(), "stale");
  assert.deepEqual([first.alive, second.alive], [false, true]);
});

test("curves, travels, named timers and backward play reach JavaScript", async () => {
  const text = `input rate: float = 1; timer cool
    clip sway 1s pingpong { curve grip = 0 at 0%, 2 at 100%; travel ahead = 0 at 0%, 4 at 100%; window near 0%..50% }
    parallel chart c { layer arms { entry { play sway fade 100ms ease speed rate; start cool 1s } } }`;
  const plays = [];
  const group = (await chartOfText(text)).createGroup({
    onPlay: ({ ease, sync, pingpong }) => plays.push({ ease, sync, pingpong }),
  });
  const { curves, travels, timers, clips } = group.chart;
  assert.deepEqual([curves, travels, timers, clips[0].pingpong], [["grip"], ["ahead"], ["cool"], true]);
  group.spawn().despawn();
  const [gone, hero] = [group.spawn(), group.spawn()];
  gone.despawn();
  group.tick(0.5);
  hero.set("rate", -1);
  group.tick(0.25);
  assert.deepEqual(plays, [{ ease: true, sync: false, pingpong: true }]);
  assert.deepEqual(
    [hero.curve("grip"), hero.travel("ahead"), hero.remaining("arms"), hero.pose()[0].rate],
    [0.5, -1, 0.25, -1],
  );
  assert.deepEqual(
    [hero.during("near", "arms"), hero.during("near", "base"), hero.running("cool"), hero.timeLeft("cool")],
    [true, false, true, 0.25],
  );
  assert.deepEqual(
    [group.curveColumn("grip"), group.travelColumn("ahead", new Float32Array(3))],
    [Float32Array.of(0, 0.5), Float32Array.of(0, -1, 0)],
  );
  group.tick(0.5);
  assert.deepEqual([hero.running("cool"), hero.pose()[0].cycles], [false, -1]);
});

test("the life of events is reported, and the held ones are listed", async () => {
  const heard = [];
  const onReport = ({ kind, event, by }) => event && heard.push([kind, event, by].join(" ").trim());
  const text = "event a buffer 100ms group g, b buffer 200ms group g, c, d; chart x { on d { } }";
  const hero = (await chartOfText(text)).createGroup({ onReport }).spawn();
  for (const event of ["a", "b", "c", "d"]) {
    hero.send(event);
    hero.tick(0.05);
  }
  assert.deepEqual(hero.heldEvents(), [{ event: "b", left: 0.05 }]);
  hero.tick(1);
  assert.deepEqual(heard, ["held a", "discarded a b", "held b", "ignored c", "taken d", "expired b"]);
});

test("a recorder keeps the last seconds as a scenario that C replays, also after its group is gone", () => {
  const group = chart.createGroup();
  const hero = group.spawn();
  group.tick(5);
  const recorder = hero.record({ keep: 2, name: "bug №1" });
  for (let frame = 1; frame <= 600; frame++) {
    if (frame % 60 === 0) hero.send("hit", frame / 60, "ice", 0);
    group.tick(1 / 60);
  }
  throwsCode(() => hero.record({ memory: 1 }), "argument");
  group.destroy();
  const scenario = `${recorder.text()}expect total == 55`;
  const trace = stance(["run", writeScratch("recorded.chart", TEXT), "-"], { input: scenario, encoding: "utf8" });
  assert.match(trace, /scenario "bug №1"[^]*emit hurt 9 .*emit hurt 10 /s);
  assert.doesNotMatch(trace, /emit hurt 5 /);
  recorder.destroy();
  throwsCode(() => recorder.text(), "stale");
});

test("a predicate stays bound through an edit that lacks it", async () => {
  const chart = await chartOfText("predicate p; chart c { state no { when p -> yes }; state yes }");
  const group = chart.createGroup();
  const instance = group.spawn();
  group.bind("p", () => true);
  group.reload(await chartOfText("chart c { state no }"));
  group.tick(0);
  group.reload(chart);
  group.tick(0);
  assert.equal(instance.get("p"), true);
});
