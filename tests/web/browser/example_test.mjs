// The Three.js example, played in a browser.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { context } from "esbuild";
import { writeModel } from "../art.mjs";
import { BUILD, KNIGHT, NEEDS_KNIGHT, writeScratch } from "../tools.mjs";
import { findColour, launchBrowser, openPage, see, text, watchInstance, withDebugger } from "./tools.mjs";

const browser = await launchBrowser();
const server = await context({});
const { port } = await server.serve({ host: "127.0.0.1", port: 0, servedir: join(BUILD, "threejs") });
after(() => Promise.all([browser.close(), server.dispose()]));

/** WebGL is drawn in software, so the window is small unless its size matters. */
async function withExample(use, size = { width: 200, height: 150 }) {
  const page = await openPage(browser, `http://127.0.0.1:${port}/`, size);
  await page.waitForSelector("#pose ::-p-text(base: idle)");
  await use(page);
  assert.deepEqual(page.problems, []);
  await page.close();
}

const xOf = async (page) => parseFloat(await text(page, "#place"));
const roles = (page) => page.$$eval("#roles select", (lists) => lists.map(({ value }) => value));

test("the figure stops at the dummy and hits it, and stays in a small window at the stage's edge", () =>
  withExample(
    async (page) => {
      await page.keyboard.down("ArrowRight");
      await page.waitForSelector("#pose ::-p-text(reaction: flinch)");
      await page.keyboard.press("x");
      await page.waitForSelector("#hits ::-p-text(1)");
      assert.equal(await xOf(page), 0.75);
      await page.keyboard.up("ArrowRight");
      await page.keyboard.down("ArrowLeft");
      await page.waitForSelector("#place ::-p-text(-3.85)");
      const legs = await findColour(page, "canvas", [45, 90, 175]);
      assert.ok(legs.count > 300 && legs.x > 0.25 && legs.x < 0.75, JSON.stringify(legs));
    },
    { width: 640, height: 400 },
  ));

async function assertDodgeMoves(page) {
  await page.keyboard.press("c");
  await page.waitForSelector("#pose ::-p-text(base: dodge)");
  await page.waitForSelector("#pose ::-p-text(base: idle)");
  const x = await xOf(page);
  assert.ok(x < -1.3 && x >= -1.5, `it is at ${x}`);
}

test("it takes a model in several files, and says so when a file is none", () =>
  withExample(async (page) => {
    const picker = await page.$("#model");
    await picker.uploadFile(writeScratch("notes.txt", "no model"));
    await page.waitForSelector("#trouble ::-p-text(choose a .glb)");
    await picker.uploadFile(...writeModel());
    await page.waitForSelector("#roles ::-p-text(animation_1)");
    assert.equal((await roles(page))[0], "idle");
    await assertDodgeMoves(page);
  }));

test("it casts the knight, whose dodge moves it by root motion", NEEDS_KNIGHT, () =>
  withExample(async (page) => {
    await (await page.$("#model")).uploadFile(KNIGHT);
    await page.waitForSelector("#roles ::-p-text(Running_A)");
    assert.deepEqual(await roles(page), [
      "Idle",
      "Running_A",
      "Jump_Idle",
      "Dodge_Backward",
      "1H_Melee_Attack_Slice_Diagonal",
      "Hit_A",
      "spine",
    ]);
    await assertDodgeMoves(page);
  }),
);

test("it attaches to the debugger from its own origin, and takes an event from there", () =>
  withDebugger(browser, "examples/threejs/hero.chart", async ({ page, url }) => {
    // A tab in the background would get no frames.
    const window = await browser.createBrowserContext();
    const game = await openPage(window, `http://127.0.0.1:${port}/#${url}`, { width: 160, height: 120 });
    await watchInstance(page, "player");
    await page.click('[title="Send dodge"]');
    await see(game, "#place", "-1.");
    await window.close();
  }));
