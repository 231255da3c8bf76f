// The record under `stance debug`: fed by a game, and replayed on an edit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { base64Of } from "../../src/web/viewer/bytes.mjs";
import { Feed, FEED_LIMIT } from "../../src/web/viewer/live/feed.mjs";
import { Player } from "../../src/web/viewer/record/player.mjs";
import { writeScenario } from "../../src/web/viewer/record/replay.mjs";
import { Session } from "../../src/web/viewer/record/session.mjs";
import { SECOND } from "../../src/web/viewer/record/trace.mjs";
import { chartOfText, stance, writeScratch } from "./tools.mjs";

const TEXT = "input a, b, c, d: int; event add; var total: int; chart c { on add { total += 1 } }";
const playerOf = async (text = TEXT) => new Player(await chartOfText(text));

/** A `load` line for an instance that has taken some events, a second apart. */
async function loadAfter(count) {
  const hero = (await chartOfText(TEXT)).createGroup().spawn();
  for (let i = 0; i < count; i++) {
    hero.send("add");
    hero.tick(1);
  }
  return `load "${base64Of(hero.save())}"\n`;
}

async function watch() {
  const session = new Session(await playerOf());
  const feed = new Feed(session, await playerOf());
  feed.take(`scenario "live"\n${await loadAfter(5)}`, true);
  return { session, feed, now: () => [session.hero.clock, session.hero.get("total")] };
}

test("a feed starts in the middle of a game, and the cursor follows it only from the end", async () => {
  const { session, feed, now } = await watch();
  assert.deepEqual(now(), [5, 5]);
  feed.take("send add\nset unknown 1\ntick 1s\n", true);
  assert.deepEqual(now(), [6, 6]);
  session.seek(5.5 * SECOND);
  feed.take("send add\ntick 1s\n", true);
  assert.deepEqual([now(), session.record.end.time], [[5.5, 6], 7 * SECOND]);
});

test("what a game rolled back stays on the timeline, and a despawned instance can come back", async () => {
  const { session, feed, now } = await watch();
  feed.take(`send add\ntick 1s\nscenario "live"\n${await loadAfter(5)}tick 1s\n`, true);
  assert.deepEqual([now(), session.record.end.time], [[6, 5], 7 * SECOND]);
  feed.take("despawn\n", true);
  assert.ok(session.isDespawned);
  feed.take(`scenario "live"\n${await loadAfter(2)}tick 1s\n`, true);
  assert.deepEqual([now(), session.isDespawned], [[3, 2], false]);
});

test("a feed follows a reload, and what is saved of it runs in C", async () => {
  const { session, feed, now } = await watch();
  feed.take("send add\ntick 1s\n", true);
  feed.reload(await chartOfText(TEXT.replace("+= 1", "+= 10")));
  feed.take("reloaded\nsend add\ntick 1s\n", true);
  assert.deepEqual(now(), [7, 16]);
  const input = `${writeScenario(session.record)}show total`;
  assert.equal(
    stance(["run", writeScratch("fed.chart", TEXT), "-"], { input, encoding: "utf8" }),
    "7000.000 value total 7\n",
  );
});

test("a long feed keeps only its latest part, which still stands alone", async () => {
  const { session, feed, now } = await watch();
  const frames = Math.ceil(FEED_LIMIT / 7);
  for (let i = 0; i < frames; i += 100)
    feed.take(`set a ${i}; set b 2; set c 3; set d 4; send add; tick 1s\n`.repeat(100), true);
  const [clock, total] = now();
  assert.ok(
    session.record.size < FEED_LIMIT && session.record.start.time > 1000 * SECOND && clock === total && total > frames,
  );
  session.moveTo(await playerOf());
  assert.deepEqual(now(), [clock, total]);
});

test("an edit replays the record up to the same time, leaves out what it lacks, and undoing stays on the edit", async () => {
  const session = new Session(await playerOf());
  session.act([
    { kind: "set", name: "d", value: 1 },
    { kind: "send", name: "add", args: [] },
  ]);
  session.advance(2 * SECOND);
  session.restart();
  session.undo();
  session.seek(SECOND);
  assert.equal(session.moveTo(await playerOf(TEXT.replace(", d:", ":").replace("+= 1", "+= 10"))), 1);
  assert.deepEqual([session.hero.clock, session.hero.get("total"), session.record.end.time], [1, 10, 2 * SECOND]);
  const { chart } = session;
  session.redo();
  assert.deepEqual([session.chart === chart, session.record.end.time], [true, 0]);
});
