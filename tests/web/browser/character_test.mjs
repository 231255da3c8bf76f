// The character in the viewer, judged by the pixels on the screen.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { BLUE, GREEN, RED, writeAsepriteFile, writeModel, writeSheet } from "../art.mjs";
import { KNIGHT, NEEDS_KNIGHT, STANCE, stance, writeScratch } from "../tools.mjs";
import { findColour, launchBrowser, ONLY_CHROMIUM, setField, text, texts, withViewer } from "./tools.mjs";

const browser = await launchBrowser();
after(() => browser.close());

const LAMP = "clip blink { window lit 100ms..200ms }; chart c { entry play blink }";
const chartOf = (art, rest) => writeScratch("shown.chart", `clips from "${art}" ${rest}`);

/** `colourAt(time, colour)` scrubs there, and finds the colour on the stage. */
function withCharacter(chart, use) {
  const look = async (page) => {
    await page.waitForSelector("#stage canvas, #art-trouble:not(:empty)");
    await use(page, async (time, colour) => {
      await setField(page, "#scrubber", time);
      return findColour(page, "#stage", colour);
    });
  };
  return withViewer(browser, chart, look, { scenario: writeScratch("wait.scenario", "tick 3s") });
}

for (const [kind, write, colours] of [
  ["sheet", writeSheet, [RED, GREEN, BLUE]],
  ["Aseprite file", writeAsepriteFile, [RED, GREEN, RED]],
]) {
  test(`scrubbing shows each frame of a sprite from its ${kind}, with the open windows`, () =>
    withCharacter(chartOf(write(), `; ${LAMP}`), async (page, colourAt) => {
      for (const [frame, colour] of colours.entries()) {
        assert.ok((await colourAt(100 * frame + 50, colour)).count > 20_000, `frame ${frame}`);
        assert.deepEqual(await texts(page, "#open-windows span"), frame === 1 ? ["lit"] : []);
      }
    }));
}

test("a sheet whose image is missing, or is no image, gives a page that says so and holds nothing of it", async () => {
  const secret = "not for sharing!!!";
  writeScratch("private.txt", secret);
  for (const [image, why] of [
    ["gone.png", /gone.png.*no such file/],
    ["private.txt", /private.txt.*neither/],
  ]) {
    const chart = chartOf(writeSheet(image), `; ${LAMP}`);
    const { status, stdout, stderr } = spawnSync(STANCE, ["view", chart, "-o", "-"], { encoding: "utf8" });
    assert.equal(status, 0);
    assert.match(stderr, why);
    assert.ok(!stdout.includes(btoa(secret)));
    await withCharacter(chart, async (page) => assert.match(await text(page, "#art-trouble"), why));
  }
});

test("only a page with a model has Three.js", () => {
  const hasThree = (chart) => stance(["view", chart, "-o", "-"]).includes("WebGLRenderer");
  assert.equal(hasThree(chartOf(writeSheet(), `; ${LAMP}`)), false);
  assert.equal(hasThree(chartOf(writeModel()[0], "; chart c { entry play idle }")), true);
});

test("a model in several files shows its pose, and a layer can be limited to some bones", ONLY_CHROMIUM, () => {
  const rest = "; parallel chart c { region r { entry play animation1 }; layer over { after 2s { play idle } } }";
  return withCharacter(chartOf(writeModel()[0], rest), async (page, colourAt) => {
    const [start, middle, end, covered] = [
      await colourAt(0, RED),
      await colourAt(500, RED),
      await colourAt(1000, RED),
      await colourAt(2500, RED),
    ];
    assert.ok(
      start.count > 2000 && start.x + 0.03 < middle.x && middle.x + 0.03 < end.x,
      JSON.stringify([start, middle, end]),
    );
    assert.ok(Math.abs(covered.x - start.x) < 0.01);
    await page.select("#layer-modes select", "additive");
    assert.ok(Math.abs((await colourAt(2500, RED)).x - end.x) < 0.01);
  });
});

test("root motion turns a model and keeps it in the middle, and scrubbing back undoes it", ONLY_CHROMIUM, () => {
  const rest = 'root "hips"; chart c { state a { entry play veer; when finished -> b }; state b { entry play idle } }';
  return withCharacter(chartOf(writeModel()[0], rest), async (page, colourAt) => {
    const [start, turned, later, back] = [
      await colourAt(0, RED),
      await colourAt(999, RED),
      await colourAt(1500, RED),
      await colourAt(0, RED),
    ];
    assert.ok(turned.count < 0.8 * start.count && Math.abs(turned.x - 0.5) < 0.05, JSON.stringify([start, turned]));
    assert.ok(Math.abs(later.count / turned.count - 1) < 0.03 && Math.abs(back.count / start.count - 1) < 0.03);
  });
});

test("the knight is drawn with its skin and texture", { skip: NEEDS_KNIGHT.skip || ONLY_CHROMIUM.skip }, () =>
  withCharacter(chartOf(KNIGHT, "; chart c { entry play Death_A }"), async (page, colourAt) => {
    const armour = [125, 135, 140];
    const [standing, fallen] = [await colourAt(0, armour), await colourAt(1000, armour)];
    assert.ok(standing.count > 1500 && fallen.y > standing.y + 0.05, JSON.stringify([standing, fallen]));
  }),
);
