// The viewer and the Three.js example, used in headless Chromium.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { needs } from "../support/skip.mjs";
import { BUILD, launchBrowser, loadScenario, openViewer, scratch, setField, stance, writeScratch } from "./tools.mjs";

const CHARACTER = "charts/character.chart";
const SIXTY = "tests/web/sixty.chart";
const NEEDS_GRAPHVIZ = needs("dot");

const browser = await launchBrowser();
after(() => browser.close());

async function withViewer(chart, use, options) {
  const page = await openViewer(browser, chart, options);
  await use(page);
  assert.deepEqual(page.problems, []);
  await page.close();
}

const texts = (page, selector) => page.$$eval(selector, (all) => all.map((element) => element.textContent.trim()));
const text = async (page, selector) => (await texts(page, selector))[0];
const litLeaves = async (page) => (await texts(page, ".node.active > text:first-of-type")).sort();
const control = (name) => `#controls [aria-label="${name}"]`;

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("the diagram lights the active states and the last transition, and a click shows the source", NEEDS_GRAPHVIZ, () =>
  withViewer(CHARACTER, async (page) => {
    assert.deepEqual(await litLeaves(page), ["attack_idle", "idle"]);
    await page.click(control("moving"));
    assert.deepEqual(await litLeaves(page), ["attack_idle", "run"]);
    assert.deepEqual(await texts(page, ".label.taken"), ["when moving"]);
    assert.match(await text(page, "#source .picked"), /when moving -> run/);
    await page.click("#picture ::-p-text(attack_end)");
    assert.match(await text(page, "#source .picked"), /^state attack_end/);
    await page.click("#picture ::-p-text(after 450ms)");
    assert.match(await text(page, "#source .picked"), /^after 450ms/);
  }),
);

test("it plays, pauses, steps and scrubs, and acting in the past replaces the future", () =>
  withViewer(CHARACTER, async (page) => {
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
  withViewer(CHARACTER, async (page) => {
    const tabTo = async (selector) => {
      for (let i = 0; i < 30 && !(await page.$(`${selector}:focus`)); i++) await press(page, "Tab");
    };
    await tabTo(control("airborne"));
    await press(page, "Space", ".", "ArrowRight", "ArrowRight");
    assert.equal(await text(page, "#clock"), "0.050 s");
    await tabTo("#picture");
    await press(page, "ArrowDown", "ArrowDown", "ArrowDown");
    assert.equal(await text(page, "#source .picked"), "state grounded {");
    await press(page, "Escape");
    assert.equal(await text(page, "#source .picked"), "when airborne -> airborne");
    await press(page, "r", "Space");
    assert.equal(await text(page, "#play"), "Pause");
    assert.equal(await page.$(`${control("airborne")}:checked`), null);
  }));

test("every kind of control reaches a chart of 60 states, and what was done is saved", NEEDS_GRAPHVIZ, () =>
  withViewer(SIXTY, async (page) => {
    assert.ok((await page.$$('#picture [data-key^="s"]')).length >= 60);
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
      await texts(page, "#trace div"),
      stance(["run", SIXTY, path], { encoding: "utf8" }).trim().split("\n"),
    );
  }),
);

test("a loaded scenario fills the timeline, and a broken never line is shown", () =>
  withViewer(SIXTY, async (page) => {
    const scenario = `scenario "strike"; set grounded true; send light; tick 600ms
      scenario "overkill"; tick 1s; send hit(101, spear); tick 1s`;
    await loadScenario(page, writeScratch("two.scenario", scenario));
    assert.deepEqual(await texts(page, "#timeline .clip > title"), ["idle", "jab"]);
    assert.deepEqual(await texts(page, "#timeline .window > title"), ["hitbox", "cancel"]);
    assert.deepEqual(await texts(page, "#timeline .flag > title"), ["foot", "strike 1", "step", "light"]);
    await page.select("#scenarios", "1");
    assert.match(await text(page, "#alert"), /^At 1.000 s, .*health < 0/);
    await (await page.$("#file")).uploadFile(writeScratch("bad.scenario", "tick 1s\ntick soon"));
    await page.waitForSelector("#alert ::-p-text(bad.scenario: line 2)");
  }));

test("a page opens with its scenario, and follows it through a reload and a despawn", () => {
  const edit = "const top = 3; input pace: float; chart character { state still { when pace > 1 -> fast }; state fast }";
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
  return withViewer(CHARACTER, follow, { scenario });
});

test("a blend's point can be dragged", () =>
  withViewer("charts/locomotion.chart", async (page) => {
    await page.click("#blends figure circle:nth-of-type(2)");
    const velocity = await page.$eval(control("velocity"), (field) => Number(field.value));
    assert.ok(Math.abs(velocity - 1) < 0.05);
    await page.click("#step");
    assert.equal(await text(page, "#pose span"), "walk");
  }));

test("names and source stay text", NEEDS_GRAPHVIZ, () =>
  withViewer("tests/diagram/names.chart", async (page) => {
    assert.equal(await page.title(), "</title> & co · Stance");
    const lines = readFileSync("tests/diagram/names.chart", "utf8").trim().split("\n");
    assert.deepEqual(
      await texts(page, "#source code"),
      lines.map((line) => line.trim()),
    );
    const drawn = (await texts(page, "#picture text")).map((words) => words.replaceAll("\u2060", ""));
    for (const name of ["\\N \\G \\", "&lt; &foo; #35;", "</script><b>bold</b>"])
      assert.ok(
        drawn.some((words) => words.includes(name)),
        name,
      );
    await page.click("#show-outline");
    await page.click("#events button");
    assert.equal(await page.$("img, b"), null);
  }),
);

test("without Graphviz there is an outline that does the same", () =>
  withViewer(
    CHARACTER,
    async (page) => {
      await page.click(control("moving"));
      assert.deepEqual(await texts(page, ".arrow.taken"), ["when moving → run"]);
      await page.click("#picture ::-p-text(when finished)");
      assert.match(await text(page, "#source .picked"), /^state attack_end/);
    },
    { env: { PATH: scratch } },
  ));

test("the colours follow the system until the button changes them", () =>
  withViewer(
    CHARACTER,
    async (page) => {
      const isDark = () =>
        page.$eval("body", (body) => parseInt(getComputedStyle(body).backgroundColor.slice(4)) < 128);
      assert.equal(await isDark(), true);
      await page.click("#theme");
      assert.equal(await isDark(), false);
    },
    { scheme: "dark" },
  ));

test("in the Three.js example the arms attack while the legs jump, and the hit lands", async (context) => {
  const server = spawn(process.execPath, ["examples/threejs/serve.mjs", join(BUILD, "threejs")]);
  context.after(() => server.kill());
  const [greeting] = await once(server.stdout, "data");
  const page = await browser.newPage();
  await page.setViewport({ width: 320, height: 200 });
  await page.goto(/http\S+/.exec(greeting)[0]);
  await page.waitForSelector("#pose ::-p-text(lower_body: idle)");
  await page.keyboard.down("Space");
  await page.keyboard.down("KeyX");
  await page.waitForFunction(
    () => document.getElementById("pose").textContent === "lower_body: jump\nupper_body: attack",
  );
  await page.waitForFunction(() => Number(document.getElementById("hits").textContent) > 0);
});
