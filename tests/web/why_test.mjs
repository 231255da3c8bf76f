// The viewer's answers to "why not now?".
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { Player } from "../../src/web/viewer/record/player.mjs";
import { recordScenario } from "../../src/web/viewer/record/replay.mjs";
import { readScenarios } from "../../src/web/viewer/record/scenario.mjs";
import { Session } from "../../src/web/viewer/record/session.mjs";
import { MILLISECOND } from "../../src/web/viewer/record/trace.mjs";
import { waysInto, Why } from "../../src/web/viewer/why/why.mjs";
import { BUILD, chartOfFile, pageDataOf, seeded, writeScratch } from "./tools.mjs";

const internals = await import(pathToFileURL(join(BUILD, "web/package/wasm.mjs")));

async function open(path, usualSend = (name) => ({ kind: "send", name, args: [] })) {
  const [session, data] = [new Session(new Player(await chartOfFile(path))), pageDataOf(path)];
  return { session, data, why: new Why(data, session, internals.wasm.web_apply, usualSend) };
}

/** The answer for each line of a chart, at the end of a scenario. */
async function answers(chart, scenario) {
  const { session, data, why } = await open(writeScratch("asked.chart", chart));
  const { record } = recordScenario(session.player, readScenarios(scenario, 60)[0]);
  session.replace("loading", record, record.end);
  return data.transitions
    .map((_, line) => why.forTransition(line))
    .map(({ verdict, reasons }) => `${verdict}: ${reasons.join("; ")}`);
}

test("only the false parts of a guard are named, with their values", async () => {
  const chart = `enum tool { axe, bow }; input held: tool; input n: int = 7; input f: float = 0.5; input wait: duration = 100ms
    input on_ground: bool = true; let rested = n > 9 and on_ground
    chart c {
      state a {
        when on_ground and (held == bow or not on_ground) -> b
        when rested -> b
        when n / 2 * f - 1 > 0.5 or 2 * wait > 1s -> b
        when elapsed > 2s -> b
      }
      state b { when f > 1 -> a }
    }`;
  assert.deepEqual(await answers(chart, "tick 1s"), [
    "blocked: held == bow is false (held is axe); on_ground is true",
    "blocked: rested: n > 9 is false (n is 7)",
    "blocked: (n / 2) * f - 1 > 0.5 is false (n is 7, f is 0.5); 2 * wait > 1s is false (wait is 100ms)",
    "blocked: elapsed > 2s is false (elapsed is 1000ms)",
    "inactive: b is not active (a is); f > 1 is false (f is 0.5)",
  ]);
});

test("a line that could be taken says what it waits for, or which line goes before it", async () => {
  const chart = `event go; clip k 1s loop { marker step at 50% }; clip other 1s { marker hit at 0% }
    chart c {
      when true -> a
      when true -> b
      on go -> b
      state a {
        entry play k
        on go -> b
        after 3s -> b
        after 10ms if false -> b
        on marker step -> b
        on marker hit -> b
      }
      state b
    }`;
  assert.deepEqual(await answers(chart, "tick 100ms"), [
    "taken: it holds: its guard is true, and its target is active",
    "blocked: line 3 holds, and hides it: 1. when true → a",
    "blocked: line 8 wins: on go → b",
    "waiting: it would take go",
    "waiting: it is due in 2900ms",
    "blocked: its moment has passed; false is false",
    "waiting: it waits for k to pass step",
    "blocked: no clip that plays has the marker hit",
  ]);
});

test("an event that was just sent is judged in the state that it found, with its own arguments", async () => {
  const chart = `event hit(force: int)
    chart c { state a {
      on hit if force > 9 -> b
      on hit if force > 2 -> b
      on hit -> b
    }; state b }`;
  assert.deepEqual(await answers(chart, "tick 1s; send hit(5); tick 0s"), [
    "blocked: force > 9 is false (force is 5)",
    "taken: it was taken at this instant",
    "blocked: line 4 wins: on hit if force > 2 → b",
  ]);
});

test("the ways into a state include those that enter it by default", async () => {
  const chart =
    "event e; chart c { state a { on e -> b; on e -> y; on e -> a }; state b { state x { on e -> y }; state y } }";
  const { data } = await open(writeScratch("ways.chart", chart));
  const ways = (name) =>
    waysInto(
      data,
      data.states.findIndex((state) => state.name === name),
    );
  assert.deepEqual(["b", "x", "y"].map(ways), [[0, 1], [0], [1, 3]]);
});

test("a state that has lost on score is told so, and so is one inside it", async () => {
  const chart = "chart c { state a { state w; state x { score 1; state x1 }; state y { score 2 } }; state b }";
  const { session, data, why } = await open(writeScratch("picks.chart", chart));
  const { record } = recordScenario(session.player, readScenarios("tick 1s", 60)[0]);
  session.replace("loading", record, record.end);
  const lost = "a picks a child by score only as it is entered, and is not in x. ";
  assert.deepEqual(
    ["w", "x", "x1", "b"].map((name) => why.describePick(data.states.findIndex((state) => state.name === name))),
    [lost.replace("in x", "in w"), lost, lost, ""],
  );
});

test("a target in one region is a way into the others, from outside their parallel", async () => {
  const chart = `event e; chart c { state a { on e -> l2 }
    parallel p { state l { state l1 { on e -> l2 }; state l2 }; state r { state r1; state r2 } } }`;
  const { data } = await open(writeScratch("regions.chart", chart));
  const ids = ["r1", "r2", "l1"].map((name) => data.states.findIndex((state) => state.name === name));
  assert.deepEqual(
    ids.map((id) => waysInto(data, id)),
    [[0], [], []],
  );
});

test("an event that its group discards is not said to be taken, nor to get in another's way", async () => {
  const chart = `event dodge buffer 1s group act, attack buffer 1s group act
    chart c { state a { on attack -> b; on dodge if false -> b }; state b }`;
  for (const sends of ["send attack; send dodge", "send dodge; send attack"])
    assert.deepEqual(await answers(chart, `tick 1s; ${sends}; tick 0s`), [
      "blocked: dodge, of the same group, took the place of attack",
      "blocked: false is false",
    ]);
});

test("no line of a chart that is done waits for anything", async () => {
  const chart = `event go; input x: int
    chart c { on go -> a; when x == 1 -> a; state a { when true -> over }; final over }`;
  assert.deepEqual(await answers(chart, "tick 1s; set x 1; tick 1s"), Array(3).fill("blocked: the chart is done"));
});

test("in random play, a line is said to wait for an event exactly when sending that takes it", async () => {
  const below = seeded(7);
  const sends = new Map();
  const { session, data, why } = await open("tests/web/sixty.chart", (name) => sends.get(name));
  const { events } = session.chart;
  const seen = new Set();
  for (let round = 0; round < 300; round++) {
    if (round % 30 === 0) session.restart();
    session.act([
      { kind: "set", name: "grounded", value: below(4) > 0 },
      { kind: "set", name: "x", value: below(3) - 1 },
    ]);
    session.advance((1 + below(400)) * MILLISECOND);
    const event = below(events.length);
    const { name, parameters } = events[event];
    sends.set(name, { kind: "send", name, args: parameters.map(({ members }) => members[below(2)] ?? below(40)) });
    const lines = data.transitions.flatMap((line, index) => (line.events.join() === String(event) ? [index] : []));
    const verdicts = lines.map((line) => why.forTransition(line).verdict);
    session.act([sends.get(name)]);
    const taken = session.takenNow;
    assert.deepEqual(
      lines.filter((_, i) => verdicts[i] === "waiting"),
      lines.filter((line) => taken.includes(line)),
      `round ${round}`,
    );
    for (const verdict of verdicts) seen.add(verdict);
  }
  assert.deepEqual([...seen].sort(), ["blocked", "inactive", "waiting"]);
});
