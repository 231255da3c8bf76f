// The page of `stance debug`: alone with edits, and with a game in JavaScript attached.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { BLUE, png, RED, writeSheet } from "../art.mjs";
import { chartOfText, runtime, writeScratch } from "../tools.mjs";
import {
  control,
  findColour,
  launchBrowser,
  see,
  setField,
  text,
  texts,
  until,
  watchInstance,
  withDebugger,
} from "./tools.mjs";

const TEXT = `input stamina: int; predicate tired; var rolls: int; event dodge
chart hero {
  state standing { on dodge if stamina >= 10 and not tired -> rolling }
  state rolling { entry rolls += 1; after 50ms -> standing }
}`;

const browser = await launchBrowser();
after(() => browser.close());

const save = (chart) => writeScratch("debugged.chart", chart);

test("an edit replays the record, and an error shows at its line while the last good version runs on", () =>
  withDebugger(browser, save("chart hero { state }}"), async ({ page, server }) => {
    await see(page, "#status", "error");
    save(TEXT);
    await see(page, "#leaves button", "standing");
    await setField(page, control("stamina"), 5);
    await page.click('[title="Send dodge"]');
    await page.click("#step");
    assert.deepEqual(await texts(page, "#leaves button, #status"), ["standing", ""]);
    await page.click(".label ::-p-text(on dodge)");
    save(TEXT.replace(">= 10", ">= 7"));
    await see(page, "#why li", "stamina >= 7 is false");
    save(TEXT.replace(">= 10", ">= 5"));
    await see(page, "#leaves button", "rolling");
    assert.equal(await text(page, "#clock"), "0.017 s");

    save(TEXT.replace("-> standing", "-> nowhere"));
    await see(page, "#problems p", "nowhere");
    assert.equal(await page.$eval("#problems .picked", (row) => row.dataset.line), "4");
    await page.click("#step");
    assert.deepEqual(await texts(page, "#leaves button, #clock"), ["rolling", "0.033 s"]);
    server.kill();
    await see(page, "#status", "has stopped");
  }));

test("a sheet's image that is saved again shows", () =>
  withDebugger(browser, save(`clips from "${writeSheet()}"; chart c { entry play blink }`), async ({ page }) => {
    const shows = (colour) => async () => (await findColour(page, "#stage", colour)).count > 20_000;
    await page.waitForSelector("#stage canvas");
    await until(shows(RED));
    writeScratch("lamp.png", png([BLUE, RED, RED]));
    await until(shows(BLUE));
  }));

test("a game's instance is watched, questioned, steered and edited from the page", () =>
  withDebugger(browser, save(TEXT), async ({ page, url }) => {
    const group = (await chartOfText(TEXT)).createGroup();
    const [other, hero] = [group.spawn("ally"), group.spawn({ name: "<b>player" })];
    group.bind("tired", () => true);
    group.tick(100);
    const frames = setInterval(() => {
      hero.set("stamina", 3);
      group.tick(1 / 60);
    }, 15);
    const edits = [];
    const link = await runtime.attachDebugger({ url, game: "arena", onEdit: (edited) => edits.push(edited) });
    try {
      link.add(group, "heroes");
      await watchInstance(page, "<b>player");
      await see(page, "#subject", "heroes · <b>player");
      await until(async () => parseFloat(await text(page, "#clock")) > 100);
      assert.ok(link.connected);

      hero.send("dodge");
      await see(page, "#trace div", "ignored dodge");
      await page.click("#play");
      await page.click("#trace .ignored");
      assert.deepEqual(await texts(page, "#why li"), ["stamina >= 10 is false (stamina is 3)", "tired is true"]);

      await setField(page, control("stamina"), 50);
      await until(() => page.$eval(control("tired"), (box) => box.checked));
      await page.click(control("tired"));
      await setField(page, control("rolls"), 40);
      await page.click('[title="Send dodge"]');
      await until(() => hero.get("rolls") === 41);
      assert.equal(other.get("rolls"), 0);
      await page.click('[title="Let the game set stamina again"]');
      await until(() => page.$eval(control("stamina"), (box) => box.value === "3"));

      await page.click("#game-pause");
      await see(page, "#game-pause", "Resume");
      const [paused, since] = [hero.clock, other.clock];
      await page.click("#game-step");
      await until(() => hero.clock > paused && other.clock > since + 0.2);
      assert.equal(Math.round((hero.clock - paused) * 60), 1);
      await page.click("#game-pause");

      save(TEXT.replace("stamina >= 10", "stamina >= 1").replace("+= 1", "+= 100"));
      await (await page.waitForSelector("#game-push:enabled")).click();
      await until(() => edits[0] === group);
      hero.send("dodge");
      await until(() => page.$eval(control("rolls"), (box) => box.value === "141"));
      assert.match(await text(page, "#source"), /rolls \+= 100/);
      assert.equal(await text(page, "#alert"), "");

      link.destroy();
      await see(page, "#status", "Its record stays");
      assert.equal(await text(page, "#values code"), "141");
    } finally {
      clearInterval(frames);
      link.destroy();
    }
  }));

test("a game with the wrong secret is told so, and a URL of another form is refused at once", () =>
  withDebugger(browser, save(TEXT), async ({ url }) => {
    await assert.rejects(runtime.attachDebugger({ url: url.replace(/[0-9a-f]{48}/, "") }), { code: "argument" });
    const link = await runtime.attachDebugger({ url: url.replace(/[0-9a-f]{48}/, "0".repeat(48)) });
    await until(() => link.status.includes("refused"));
    assert.equal(link.connected, false);
    link.destroy();
    assert.throws(() => link.add(undefined), { name: "StanceError" });
  }));
