// Scenarios give the same trace through the JavaScript module as through `stance run`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { applyStimulus, decodeText, readScenarios } from "../../src/web/viewer/record/scenario.mjs";
import * as trace from "../../src/web/viewer/record/trace.mjs";
import { chartOfFile, STANCE, writeScratch } from "./tools.mjs";

const FOLDERS = [...readdirSync("tests/cases").map((name) => `tests/cases/${name}`), "charts"];

/** `travelled` has the travels of the last `tick` command. */
function ask(hero, { query, names }, travelled) {
  const samples = hero
    .pose()
    .filter(({ clip }) => clip === names[0])
    .sort((a, b) => b.weight - a.weight);
  if (query === "weight") return samples.reduce((sum, { weight }) => sum + weight, 0);
  if (query === "phase") return samples[0]?.phase ?? 0;
  if (query === "travel") return travelled.get(names[0]) ?? 0;
  return query === "during" ? hero.during(...names.toReversed()) : hero[query](names.join("."));
}

function show(hero, command, travelled) {
  if (command.kind === "show query") {
    const answer = ask(hero, command, travelled);
    const type = typeof answer === "boolean" ? "bool" : command.query === "remaining" ? "duration" : "float";
    const words = trace.formatValue({ type }, type === "float" ? Math.fround(answer) : answer);
    return [`value ${command.query}(${command.names.map(trace.formatName).join(".")}) ${words}`];
  }
  if (command.kind === "show pose") return hero.pose().map(trace.formatSample);
  if (command.kind === "show states") {
    const leaves = hero.activeStates().filter((state) => state.isLeaf);
    return [["states", ...leaves.map(trace.formatPath)].join(" ")];
  }
  const value = hero.group.chart.values.find(({ name }) => name === command.name);
  return [`value ${trace.formatName(value.name)} ${trace.formatValue(value, hero.get(value.name))}`];
}

async function play(chart, commands, folder) {
  const lines = [];
  const print = (time, words) => words && lines.push(`${trace.formatMilliseconds(time)} ${words}\n`);
  let hasLooped = false;
  const group = chart.createGroup({
    onReport: (report) => hasLooped || print(report.time, trace.formatReport(report, group.chart)),
    onError: () => (hasLooped = true),
  });
  const hero = group.spawn();
  hero.seed(0);
  let saved;
  const travelled = new Map();
  function tick({ duration, times }) {
    travelled.clear();
    for (let i = 0; i < times && !hasLooped; i++) {
      group.tick(duration);
      for (const name of group.chart.travels) travelled.set(name, (travelled.get(name) ?? 0) + hero.travel(name));
    }
  }
  for (const command of commands) {
    const { kind } = command;
    if (hasLooped) break;
    if (kind === "scenario") print(0, `scenario "${command.name}"`);
    else if (kind === "tick") tick(command);
    else if (kind.startsWith("show")) for (const words of show(hero, command, travelled)) print(hero.clock, words);
    else if (kind === "save") saved = { chart: group.chart, snapshot: hero.snapshot(), save: hero.save() };
    else if (kind === "restore" && saved.chart === group.chart) hero.restore(saved.snapshot);
    else if (kind === "restore") hero.loadSave(saved.save, { anyChart: true });
    else if (kind === "reload") group.reload(await chartOfFile(join(folder, command.name)));
    else if (kind === "despawn") hero.despawn();
    else if (kind !== "reloaded") applyStimulus(hero, command);
  }
  group.destroy();
  return lines.join("");
}

async function assertSameTrace(path) {
  const chartPath = path.replace(/scenario$/, "chart");
  const chart = await chartOfFile(chartPath);
  let printed = "";
  for (const commands of readScenarios(decodeText(readFileSync(path)), chart.fps)) {
    printed += await play(chart, commands, dirname(path));
  }
  assert.notEqual(printed, "");
  assert.equal(printed, spawnSync(STANCE, ["run", chartPath, path], { encoding: "utf8" }).stdout);
}

const scenarios = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name))).filter((path) =>
  path.endsWith(".scenario"),
);
assert.ok(scenarios.length > 50);
for (const path of scenarios) test(`${path} has the same trace`, () => assertSameTrace(path));

test("numbers and odd spellings are read and printed as in C", () => {
  writeScratch(
    "numbers.chart",
    `fps 24; enum e { a, "b c" }; input f: float; input d: duration; input m: e; chart c { state s }`,
  );
  const floats = ["1e-5", "0.0001", "1234565.0", "123456.5", "1234575.0", "-2.5e10", "40%", "-0.0", "999999.5"];
  const durations = ["0.0005ms", "-1.2345ms", "7f", "1e-3s", "-0.0005ms"];
  const lines = [
    ...floats.map((number) => `set f ${number}; show f`),
    ...durations.map((duration) => `set d ${duration} # comment\r\nshow d`),
    'set m e."b c" /* two\nlines */; show m',
    "tick 1s / 11 times 3; tick 1s / 0; show f",
    "expect f > 0 or\n  f <= 0\n  or true",
  ];
  return assertSameTrace(writeScratch("numbers.scenario", `\ufeff${lines.join("\n")}`));
});
