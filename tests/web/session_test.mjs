// The viewer's record of what was done: scrubbing, loading and saving.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { Player } from "../../src/web/viewer/record/player.mjs";
import { checkScenario, recordScenario, writeScenario } from "../../src/web/viewer/record/replay.mjs";
import { decodeText, readScenarios, vocabularyOf } from "../../src/web/viewer/record/scenario.mjs";
import { Session } from "../../src/web/viewer/record/session.mjs";
import { formatMilliseconds, formatReport, MILLISECOND } from "../../src/web/viewer/record/trace.mjs";
import { chartOfFile, pageDataOf, seeded, stance, writeScratch } from "./tools.mjs";

const CHART = "tests/web/sixty.chart";
const chart = await chartOfFile(CHART);

function traceOf(session) {
  const lines = session.record.entries
    .filter(({ report }) => report)
    .map((entry) => [entry.report.time, formatReport(entry.report, entry.chart)]);
  return lines.map(([time, words]) => words && `${formatMilliseconds(time)} ${words}\n`).join("");
}

const textOf = (session) => writeScenario(session.record);

function loaded(text, player = new Player(chart)) {
  const session = new Session(player);
  const { record, trouble } = recordScenario(player, readScenarios(text, chart.fps)[0]);
  session.replace("loading", record);
  return { session, trouble };
}

function actAtRandom(session, seed) {
  const below = seeded(seed);
  const pick = (...items) => items[below(items.length)];
  const moves = [
    () => session.act([{ kind: "send", name: pick("light", "heavy", "block"), args: [] }]),
    () => session.act([{ kind: "send", name: "hit", args: [0, "spear"] }]),
    () => session.act([{ kind: "set", name: pick("x", "y"), value: below(200) / 100 - 1 }]),
    () => session.act([{ kind: "set", name: "held", value: pick("fists", "sword") }]),
    () => session.act([{ kind: "set", name: "stun", value: BigInt(below(1e8)) }]),
    () => session.act([{ kind: "set", name: "grounded", value: pick(true, true, false) }]),
    () => session.advance(below(900) * MILLISECOND),
    () => session.advance(pick(below(1e9), below(1e9), 11_000 * MILLISECOND)),
    () => session.seek(session.record.end.time - below(3e8)),
    () => session.step(pick(1, -1)),
    () => session.jump(pick(1, -1)),
    () => session[pick("undo", "redo")](),
  ];
  for (let i = 0; i < 150; i++) pick(...moves)();
}

test("whatever is done and undone, the saved scenario replays it, in C and here", () => {
  for (let seed = 1; seed <= 10; seed++) {
    const session = new Session(new Player(chart));
    actAtRandom(session, seed);
    const path = writeScratch("saved.scenario", textOf(session));
    assert.equal(traceOf(session), stance(["run", CHART, path], { encoding: "utf8" }), `seed ${seed}`);
    assert.equal(traceOf(loaded(textOf(session)).session), traceOf(session), `seed ${seed}`);
  }
});

test("scrubbing back gives the pose of that moment", () => {
  const { session } = loaded("set grounded true; tick 100ms; send light; tick 30ms");
  session.advance(130 * MILLISECOND);
  const pose = session.hero.pose();
  session.advance(25_000 * MILLISECOND);
  session.seek(130 * MILLISECOND);
  assert.deepEqual(session.hero.pose(), pose);
  assert.equal(session.record.end.time, 25_130 * MILLISECOND);
});

test("stepping stops at each of several things done at one instant", () => {
  const { session } = loaded("tick 0ms; send light; tick 0ms; send block; tick 0ms");
  const seen = [1, 1, -1, -1].map((direction) => {
    session.step(direction);
    return ["ready", "combo", "blocking"].find((state) => session.hero.in(`arms.unarmed.${state}`));
  });
  assert.deepEqual(seen, ["combo", "blocking", "combo", "ready"]);
});

test("restore takes back what came after save", () => {
  const { session } = loaded("tick 1s; set x 1; save; send light; tick 2s; restore; tick 1f times 3");
  assert.equal(textOf(session), "tick 1000ms\nset x 1\ntick 50ms\n");
});

test("the check for another chart's scenario passes each shipped chart's own", async () => {
  for (const name of readdirSync("charts").filter((file) => file.endsWith(".scenario"))) {
    const path = `charts/${name.replace(/scenario$/, "chart")}`;
    const [player, data] = [new Player(await chartOfFile(path)), pageDataOf(path)];
    const scenarios = readScenarios(readFileSync(`charts/${name}`, "utf8"), player.chart.fps, () => vocabularyOf(data));
    for (const scenario of scenarios) assert.doesNotThrow(() => checkScenario(player, scenario), name);
  }
});

test("the check names the first line that the chart refuses", () => {
  const check = (text) => () => checkScenario(new Player(chart), readScenarios(text, chart.fps)[0]);
  assert.throws(check("tick 1s\nset nothing 1\ntick 1s"), /line 2: .*nothing/);
  assert.throws(check("set x true"), /line 1: .*float/);
  assert.throws(check("tick 1s\nsend hit\ntick 1s"), /line 2: .*'hit' takes 2/);
});

test("a scenario loads up to a reload of a chart that the page lacks", () => {
  const { session, trouble } = loaded('tick 1s\nreload "other.chart"\ntick 1s');
  assert.match(trouble, /^line 2: .*reload/);
  assert.equal(textOf(session), "tick 1000ms\n");
});

test("after a despawn nothing more is recorded, but the past can be shown and changed", () => {
  const text = "set grounded true\nsend light\ntick 100ms\nset x 1\ndespawn\n";
  const { session } = loaded(text);
  assert.equal(traceOf(session), stance(["run", CHART, "-"], { input: text, encoding: "utf8" }));
  assert.equal(textOf(session), text);
  assert.throws(() => session.advance(200 * MILLISECOND), /despawned/);
  session.step(-1);
  assert.ok(!session.isDespawned && session.hero.playing("jab"));
  session.act([]);
  assert.doesNotMatch(textOf(session), /despawn/);
});

test("the record of a scenario with reloads has its trace, and each moment its version of the chart", async () => {
  const old = writeScratch("old.chart", "signal s; chart c { state a { after 1s { emit s } } }");
  const edit = `enum side { left, right }; input to: side; signal s(to: side); clip k 1s
    chart c { state b { entry play k; every 300ms { emit s(to) } } }`;
  const versions = new Map([["new.chart", await chartOfFile(writeScratch("new.chart", edit))]]);
  const player = new Player(await chartOfFile(old), versions);
  const printed = (text) => stance(["run", old, writeScratch("reload.scenario", text)], { encoding: "utf8" });
  const text = 'tick 1200ms\nreload "new.chart"\nset to side.right\ntick 400ms\n';
  const { session, trouble } = loaded(text, player);
  assert.equal(trouble, "");
  assert.equal(session.chart, player.firstChart);
  assert.equal(traceOf(session), printed(text));
  assert.equal(textOf(session), text);
  session.seek(1300 * MILLISECOND);
  assert.ok(session.hero.in("b"));

  const restored = loaded('tick 1s; save; reload "new.chart"; tick 5s; restore; tick 1s', player).session;
  assert.equal(textOf(restored), 'tick 1000ms\nreload "new.chart"\ntick 1000ms\n');
});

test("a file that is not UTF-8 is refused with its line", () => {
  const [[command]] = readScenarios(decodeText(Buffer.from("\ufeffsend état")), 60);
  assert.equal(command.name, "état");
  assert.throws(() => decodeText(Buffer.from("tick 1s\r\nsend état", "latin1")), /line 2: .*save the file as UTF-8/);
  assert.throws(() => decodeText(Buffer.from("tick 1s", "utf16le")), /line 1: /);
});

test("a line that cannot be read is named", () => {
  for (const line of [
    "tick 5",
    "tick -1s",
    "tick 1h",
    "tick 1s times x",
    "jump",
    "set x",
    "set x 1 + 2",
    "send hit(1",
    '"',
    "\0",
  ]) {
    assert.throws(
      () => readScenarios(`tick 1s\n\n${line}`, 60),
      { name: "SyntaxError", message: /^line 3: expected/ },
      line,
    );
  }
});
