// The viewer, used in a headless browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { scratch, stance, writeScratch } from "../tools.mjs";
import {
  boxOf,
  control,
  launchBrowser,
  loadScenario,
  ONLY_CHROMIUM,
  press,
  setField,
  text,
  texts,
  withViewer,
} from "./tools.mjs";

const CHARACTER = "charts/character.chart";
const SIXTY = "tests/web/sixty.chart";

const browser = await launchBrowser();
after(() => browser.close());

const litLeaves = async (page) => (await texts(page, ".box.active:not(.open) > .head .name")).sort();
const shownStates = (page) =>
  page.$$eval(".box > .head .name", (all) =>
    all.filter((name) => name.checkVisibility()).map((name) => name.textContent),
  );

test("the diagram lights the active states and the last transition, and a click shows the source", () =>
  withViewer(browser, CHARACTER, async (page) => {
    assert.deepEqual(await litLeaves(page), ["attack_idle", "idle"]);
    await page.click(control("moving"));
    assert.deepEqual(await litLeaves(page), ["attack_idle", "run"]);
    assert.deepEqual(await texts(page, ".label > .taken"), ["when moving"]);
    assert.match(await text(page, "#source .picked"), /when moving -> run/);
    await page.click(".name::-p-text(attack_end)");
    assert.match(await text(page, "#source .picked"), /^state attack_end/);
    await page.click(".label ::-p-text(after 450ms)");
    assert.match(await text(page, "#source .picked"), /^after 450ms/);
  }));

test("it plays, pauses, steps and scrubs, and acting in the past replaces the future", () =>
  withViewer(browser, CHARACTER, async (page) => {
    await page.click(control("attacking"));
    await page.select("#speed", "4");
    await page.click("#play");
    await page.waitForSelector("#timeline .signal");
    await page.click("#play");
    await setField(page, "#scrubber", 440);
    assert.deepEqual(await texts(page, "#leaves button"), ["grounded.idle", "upper_body.attack_start"]);
    await page.click("#step");
    assert.equal(await text(page, "#clock"), "0.457 s");
    assert.deepEqual(await texts(page, "#trace .emit"), ["450.000 emit attack_hit"]);
    await page.click("#step-back");
    await page.click(control("moving"));
    assert.deepEqual(await texts(page, "#timeline .signal"), []);
  }));

test("it works from the keyboard alone", () =>
  withViewer(browser, CHARACTER, async (page) => {
    const tabTo = async (selector) => {
      for (let i = 0; i < 40 && !(await page.$(`${selector}:focus`)); i++) await press(page, "Tab");
    };
    await tabTo(control("airborne"));
    await press(page, " ", ".", "ArrowRight", "ArrowRight");
    assert.equal(await text(page, "#clock"), "0.050 s");
    await tabTo("#picture");
    await press(page, "ArrowDown", "ArrowDown", "ArrowDown");
    assert.equal(await text(page, "#source .picked"), "state grounded {");
    await press(page, "Escape");
    assert.equal(await text(page, "#source .picked"), "when airborne -> airborne");
    await press(page, "r", " ");
    assert.equal(await text(page, "#play"), "Pause");
    assert.equal(await page.$(`${control("airborne")}:checked`), null);
  }));

test("every kind of control reaches a chart of 60 states, and what was done is saved", ONLY_CHROMIUM, () =>
  withViewer(browser, SIXTY, async (page) => {
    await page.click(control("grounded"));
    await page.select(control("held"), "spear");
    await setField(page, control("y slider"), 0.5);
    await setField(page, control("stun"), 250);
    await setField(page, control("damage"), 30);
    await page.click('[title="Send hit"]');
    await page.click("#step");
    assert.equal(await text(page, "#values code"), "70");
    assert.equal(await text(page, "#blends code"), "0, 0.5");

    const session = await browser.target().createCDPSession();
    await session.send("Browser.setDownloadBehavior", {
      behavior: "allow",
      downloadPath: scratch,
      eventsEnabled: true,
    });
    const saved = new Promise((done) =>
      session.on("Browser.downloadProgress", ({ state }) => state === "completed" && done()),
    );
    await page.click("#save");
    await saved;
    const path = join(scratch, "duelist.recorded.scenario");
    assert.match(
      readFileSync(path, "utf8"),
      /set held weapon.spear\n.*set stun 250ms\n.*send hit\(30, weapon.fists\)\ntick 1f\n$/s,
    );
    assert.deepEqual(
      await texts(page, "#trace div:not(.stimulus, .taken)"),
      stance(["run", SIXTY, path], { encoding: "utf8" }).trim().split("\n"),
    );
  }),
);

test("a loaded scenario fills the timeline, and a broken never line is shown", () =>
  withViewer(browser, SIXTY, async (page) => {
    const scenario = `scenario "strike"; set grounded true; send light; tick 600ms
      scenario "overkill"; tick 1s; send hit(101, spear); tick 1s`;
    await loadScenario(page, writeScratch("two.scenario", scenario));
    assert.deepEqual(await texts(page, "#timeline .clip > title"), ["idle", "jab"]);
    assert.deepEqual(await texts(page, "#timeline .window > title"), ["hitbox", "cancel"]);
    assert.deepEqual(await texts(page, "#timeline .flag > title"), ["foot", "strike 1", "step", "light"]);
    await page.select("#scenarios", "1");
    assert.match(await text(page, "#alert"), /^At 1.000 s, .*health < 0/);
    await (await page.$("#file")).uploadFile(writeScratch("bad.scenario", "tick 1s\ntick soon"));
    await page.waitForSelector("#alert ::-p-text(bad.scenario was not loaded: line 2)");
  }));

test("signals of one moment share a flag, so that none hides another", () => {
  const chart = writeScratch("twice.chart", "signal a, b; chart c { after 100ms { emit a; emit b } }");
  return withViewer(browser, chart, async (page) => {
    await loadScenario(page, writeScratch("twice.scenario", "tick 1s"));
    assert.deepEqual(await texts(page, "#timeline .flag > text"), ["a, b"]);
  });
});

test("a page opens with its scenario, and follows it through a reload and a despawn", () => {
  const edit =
    "const top = 3; input pace: float; chart character { state still { when pace > 1 -> fast }; state fast }";
  writeScratch("edit.chart", edit);
  const scenario = writeScratch("own.scenario", 'tick 1s; reload "edit.chart"; set pace top; tick 1s; despawn');
  const follow = async (page) => {
    assert.deepEqual(await texts(page, "#timeline .flag > title"), ["reload", "despawn"]);
    await setField(page, "#scrubber", 1500);
    assert.deepEqual(await texts(page, "#leaves button"), ["fast"]);
    assert.equal(await text(page, "#source-place"), "edit.chart:1");
    assert.equal(await page.$eval(control("pace"), (field) => field.value), "3");
    await setField(page, "#scrubber", 2000);
    assert.deepEqual(await texts(page, "#leaves button, #caption"), ["Despawned"]);
    assert.equal((await texts(page, "#trace div")).at(-1), "2000.000 exit fast");
    await setField(page, "#scrubber", 500);
    await page.click(control("moving"));
    assert.deepEqual(await texts(page, "#leaves button"), ["grounded.run", "upper_body.attack_idle"]);
  };
  return withViewer(browser, CHARACTER, follow, { scenario });
});

test("a blend's point can be dragged", () =>
  withViewer(browser, "charts/locomotion.chart", async (page) => {
    await page.click("#blends figure circle:nth-of-type(2)");
    const velocity = await page.$eval(control("velocity"), (field) => Number(field.value));
    assert.ok(Math.abs(velocity - 1) < 0.05);
    await page.click("#step");
    assert.equal(await text(page, "#pose span"), "walk");
  }));

test("names and source stay text", () =>
  withViewer(browser, "tests/diagram/names.chart", async (page) => {
    assert.equal(await page.title(), "</title> & co · Stance");
    const lines = readFileSync("tests/diagram/names.chart", "utf8").trim().split("\n");
    assert.deepEqual(
      await texts(page, "#source code"),
      lines.map((line) => line.trim()),
    );
    const drawn = await texts(page, "#picture :is(.head, .label)");
    for (const name of ["\\N \\G \\", "&lt; &foo; #35;", "</script><b>bold</b>"])
      assert.ok(
        drawn.some((words) => words.includes(name)),
        name,
      );
    await page.click("#show-outline");
    await page.click("#events button");
    assert.equal(await page.$("img, b"), null);
  }));

test("the outline does the same as the diagram", () =>
  withViewer(browser, CHARACTER, async (page) => {
    await page.click("#show-outline");
    await page.click(control("moving"));
    assert.deepEqual(await texts(page, ".line.taken"), ["when moving → run"]);
    await page.click("#picture ::-p-text(when finished)");
    assert.match(await text(page, "#source .picked"), /^state attack_end/);
  }));

test("a large chart opens on its active states, all in sight, and the others unfold on request", () =>
  withViewer(browser, SIXTY, async (page) => {
    const panel = await boxOf(page, "#picture");
    const lit = await page.$$eval(".box.active:not(.open)", (all) =>
      all.map((box) => box.getBoundingClientRect().toJSON()),
    );
    assert.equal(lit.length, (await texts(page, "#leaves button")).length);
    for (const box of lit)
      assert.ok(
        box.left >= panel.left && box.right <= panel.right && box.top >= panel.top && box.bottom <= panel.bottom,
      );
    const { length } = await shownStates(page);
    assert.ok(length < 45, `${length} states are unfolded`);
    await page.click(".box.folded .fold");
    assert.ok((await shownStates(page)).length > length);
    await page.click("#show-all");
    assert.ok((await shownStates(page)).length >= 60);
  }));

test("the search finds a folded state, and shows it", () =>
  withViewer(browser, SIXTY, async (page) => {
    assert.ok(!(await shownStates(page)).includes("first"));
    await press(page, "/", ..."first", "Enter");
    assert.equal(await text(page, ".box.selected .name"), "first");
    assert.ok((await shownStates(page)).includes("first"));
    assert.match(await text(page, "#source .picked"), /state first/);
  }));

test("inputs and events show in the trace and the timeline", () =>
  withViewer(browser, SIXTY, async (page) => {
    await loadScenario(
      page,
      writeScratch("acts.scenario", "tick 1s; set x 0.5; set held spear; send hit(3, spear); tick 1s"),
    );
    assert.equal(await text(page, "#alert"), "");
    await setField(page, "#scrubber", 1500);
    assert.deepEqual(await texts(page, "#trace .stimulus"), [
      "1000.000 set x 0.5",
      "1000.000 set held spear",
      "1000.000 send hit 3 spear",
    ]);
    assert.deepEqual(await texts(page, "#timeline .event > title"), ["hit 3 spear"]);
    assert.deepEqual(await texts(page, "#timeline .level text"), ["fists", "spear", "0", "0.5"]);
  }));

test("a line, a state and a sent event each say why not, at any moment", () => {
  const chart = writeScratch(
    "tired.chart",
    `input stamina: int = 3; event dodge
    chart c {
      state stand { on dodge if stamina >= 10 -> roll }
      state roll
    }`,
  );
  const scenario = writeScratch("tired.scenario", "tick 1s; send dodge; tick 1s; set stamina 20; tick 1s");
  const ask = async (page) => {
    const tired = "stamina >= 10 is false (stamina is 3)";
    await page.click(".label ::-p-text(on dodge)");
    assert.deepEqual(await texts(page, "#why li"), [tired]);
    await setField(page, "#scrubber", 2500);
    assert.deepEqual(await texts(page, "#why li"), ["it would take dodge"]);
    await page.click("#trace .send");
    assert.deepEqual(await texts(page, "#caption, #why li, #clock"), ["dodge was ignored", tired, "1.000 s"]);
    await page.click('#source [data-line="4"]');
    assert.deepEqual(await texts(page, "#caption, #why li"), ["roll is not active. The ways into it:", tired]);
  };
  return withViewer(browser, chart, ask, { scenario });
});

test("the life of a buffered event shows in the trace and the timeline, with why it was not taken", () => {
  const chart = writeScratch(
    "late.chart",
    "input ready: bool; event jump buffer 120ms; chart c { state a { on jump if ready -> b }; state b }",
  );
  const ask = async (page) => {
    await setField(page, "#scrubber", 1020);
    assert.deepEqual(await texts(page, "#timers :is(span, code)"), ["held jump", "100 ms left"]);
    await setField(page, "#scrubber", 2000);
    assert.deepEqual(await texts(page, "#trace :is(.held, .expired), #timeline :is(.held, .missed) > title"), [
      "1000.000 held jump",
      "1120.000 expired jump",
      "jump expired",
      "held jump",
    ]);
    await page.click("#trace .expired");
    assert.deepEqual(await texts(page, "#caption, #why li"), ["jump expired", "ready is false"]);
    await page.click("#trace .send");
    assert.equal(await text(page, "#caption"), "jump was held, and expired 120 ms later");
  };
  return withViewer(browser, chart, ask, { scenario: writeScratch("late.scenario", "tick 1s; send jump; tick 1s") });
});

test("the colours follow the system until the button changes them", ONLY_CHROMIUM, () =>
  withViewer(browser, CHARACTER, async (page) => {
    const isDark = () => page.$eval("body", (body) => parseInt(getComputedStyle(body).backgroundColor.slice(4)) < 128);
    await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
    await page.waitForSelector("#theme ::-p-text(Light)");
    assert.equal(await isDark(), true);
    await page.click("#theme");
    assert.equal(await isDark(), false);
  }),
);
