// The viewer under a user's hands: nothing is lost to a slip, and nothing moves under the pointer.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { writeScratch } from "../tools.mjs";
import { boxOf, control, launchBrowser, loadScenario, press, setField, text, texts, withViewer } from "./tools.mjs";

const COMBO = "charts/combo.chart";
const LOCOMOTION = "charts/locomotion.chart";
const SIXTY = "tests/web/sixty.chart";
const ATTACK = writeScratch("attack.scenario", "tick 1s; send attack; tick 2s");

const browser = await launchBrowser();
after(() => browser.close());

const recordLength = (page) => page.$eval("#scrubber", (scrubber) => Number(scrubber.max));
const valueOf = (page, selector) => page.$eval(selector, (field) => Number(field.value));

test("another chart's scenario is refused, wherever in the file that shows, and the record stays", () =>
  withViewer(
    browser,
    COMBO,
    async (page) => {
      const foreign = [
        ["charts/guard.scenario", /^guard.scenario was not loaded: line \d+: /],
        [writeScratch("late.scenario", 'scenario "a"; tick 1s\nscenario "b"; send shout'), /line 2: .*shout/],
        [writeScratch("mute.scenario", "tick 1s\nexpect in(patrol)"), /line 2: .*patrol/],
      ];
      for (const [path, message] of foreign) {
        await loadScenario(page, path);
        assert.match(await text(page, "#alert"), message);
        assert.equal(await recordLength(page), 3000);
      }
    },
    { scenario: ATTACK },
  ));

test("loading, restarting and acting in the past can be undone and redone", () =>
  withViewer(
    browser,
    COMBO,
    async (page) => {
      await setField(page, "#scrubber", 500);
      await page.click('[title="Send hit"]');
      await page.click("#restart");
      await loadScenario(page, writeScratch("long.scenario", "tick 7s"));
      const lengths = [];
      for (const button of ["#undo", "#undo", "#undo", "#redo"]) {
        await page.click(button);
        lengths.push(await recordLength(page));
      }
      assert.deepEqual(lengths, [0, 500, 3000, 500]);
      await page.keyboard.down("Control");
      await press(page, "z");
      assert.deepEqual(await texts(page, "#timeline .event > title, #clock"), ["0.500 s", "attack"]);
    },
    { scenario: ATTACK },
  ));

test("a control that was clicked leaves Space and the arrows to the transport", () =>
  withViewer(browser, COMBO, async (page) => {
    await page.click('[title="Send attack"]');
    await press(page, " ");
    assert.equal(await text(page, "#play"), "Pause");
    await press(page, " ");
    assert.deepEqual(await texts(page, "#trace .send"), ["0.000 send attack"]);
    await page.click("#restart");
    await press(page, "ArrowRight", "ArrowRight");
    await page.focus("#speed");
    await page.select("#speed", "2");
    await press(page, "ArrowLeft");
    assert.equal(await valueOf(page, "#speed"), 2);
    assert.equal(await text(page, "#clock"), "0.017 s");
  }));

test("a blend's plot stays under the pointer while the rows of the pose come and go", () =>
  withViewer(browser, LOCOMOTION, async (page) => {
    const plot = '#blends [aria-label="strafe"]';
    await page.select(control("moves"), "aim");
    await setField(page, control("x"), 0.2);
    await setField(page, control("y"), 0.55);
    await page.click("#step");
    await page.$eval("#controls", (panel) => panel.scrollTo(0, panel.scrollHeight));
    const before = await boxOf(page, plot);
    const rows = (await texts(page, "#pose > div")).length;
    const { x, y, width, height } = await boxOf(page, `${plot} .point`);
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(before.x + before.width / 2, y + height / 2, { steps: 4 });
    await page.mouse.move(before.x + before.width / 2, y + height / 2 - 2);
    await page.mouse.up();
    assert.ok(Math.abs((await valueOf(page, control("y"))) - 0.58) < 0.03);
    await page.select(control("moves"), "ride");
    await press(page, ...Array(8).fill("."));
    assert.ok((await texts(page, "#pose > div")).length < rows);
    assert.equal((await boxOf(page, plot)).y, before.y);
  }));

test("at 390 px the caption is whole, and the inputs and the diagram are in sight together", () =>
  withViewer(
    browser,
    "charts/guard.chart",
    async (page) => {
      await page.click("#controls input[type=checkbox]");
      assert.match(await text(page, "#caption"), /^Last · /);
      assert.ok(await page.$eval("#caption", (caption) => caption.scrollWidth <= caption.clientWidth));
      for (const part of ["#picture", "#caption", "#controls input", "#play", "#theme"]) {
        const { top, bottom, right } = await boxOf(page, part);
        assert.ok(top >= 0 && bottom <= 760 && right <= 390, part);
      }
      assert.ok((await boxOf(page, "#picture")).height > 200);
      await page.click('#tabs [value="trace"]');
      assert.ok(await (await page.$("#trace div")).isVisible());
    },
    { width: 390, height: 760 },
  ));

test("at any width, each bar holds all of its buttons", () =>
  withViewer(
    browser,
    COMBO,
    async (page) => {
      const spilled = (bars) =>
        bars.flatMap((bar) => {
          const edge = Math.min(bar.getBoundingClientRect().right, innerWidth);
          return [...bar.children].filter((part) => part.getBoundingClientRect().right > edge).map(({ id }) => id);
        });
      for (const width of [320, 600, 861, 1000, 1100, 1201]) {
        await page.setViewport({ width, height: 720 });
        assert.deepEqual(await page.$$eval("header, #toolbar, #transport", spilled), [], `at ${width} px`);
      }
    },
    { scenario: ATTACK },
  ));

test("a drag while paused is one step", () =>
  withViewer(browser, LOCOMOTION, async (page) => {
    for (const selector of ['#blends [aria-label="gait"]', control("x slider")]) {
      const { x, y, width, height } = await boxOf(page, selector);
      await page.mouse.move(x + width / 4, y + height / 2);
      await page.mouse.down();
      await page.mouse.move(x + 0.8 * width, y + height / 2, { steps: 6 });
      await page.mouse.up();
    }
    assert.ok((await valueOf(page, control("x"))) > 0.5 && (await valueOf(page, control("velocity"))) > 3);
    await press(page, ",", ",");
    assert.deepEqual([await valueOf(page, control("x")), await valueOf(page, control("velocity"))], [0, 0]);
  }));

test("a facing has a compass, which shows its sector and can be steered", () => {
  const chart = writeScratch(
    "turn.chart",
    "input x, y: float; facing heading by (x, y) sectors 4; chart c { state s }",
  );
  return withViewer(browser, chart, async (page) => {
    await page.click("#facings .sector:nth-of-type(2)");
    assert.ok((await valueOf(page, control("y"))) > 0.3);
    assert.equal(await text(page, "#facings code"), "1");
    assert.ok(await page.$("#facings .sector:nth-of-type(2).weighted"));
  });
});

test("labels fit their boxes in any font", () =>
  withViewer(browser, COMBO, async (page) => {
    await page.addStyleTag({ content: "#picture * { font-family: monospace; letter-spacing: 3px }" });
    await page.click("#show-all");
    const spills = await page.$$eval(".box > .head", (heads) =>
      heads.map((head) => head.getBoundingClientRect().right - head.parentElement.getBoundingClientRect().right),
    );
    assert.ok(spills.length > 5 && Math.max(...spills) <= 0);
  }));

test("a picture, and a number that does not fit, each get a message that says so", () =>
  withViewer(browser, SIXTY, async (page) => {
    await loadScenario(page, "docs/images/viewer.png");
    assert.match(await text(page, "#alert"), /^viewer.png was not loaded: it is not a text file/);
    await setField(page, control("x"), "1e39");
    assert.equal(await text(page, "#alert"), "'x' takes a number from -3.4e38 to 3.4e38, not 1e+39");
    await setField(page, control("x"), "");
    assert.equal(await text(page, "#alert"), "'x' needs a number");
    await setField(page, control("damage"), 1.5);
    await page.click('[title="Send hit"]');
    assert.match(await text(page, "#alert"), /^'damage' takes a whole number .*, not 1.5$/);
    assert.deepEqual(await texts(page, "#trace .stimulus"), []);
  }));
