// What the tests in a browser share. They run in Chromium, or in Firefox if FIREFOX names its program.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, resolve } from "node:path";
import { setTimeout as wait } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { scratch, STANCE, stance } from "../tools.mjs";

/** The options of a test that needs what only Chromium lets a script do. */
export const ONLY_CHROMIUM = { skip: !!process.env.FIREFOX };

// Reduced motion starts the viewer paused.
export function launchBrowser() {
  const { FIREFOX, CHROMIUM = "/usr/bin/chromium" } = process.env;
  if (FIREFOX)
    return launch({ browser: "firefox", executablePath: FIREFOX, extraPrefsFirefox: { "ui.prefersReducedMotion": 1 } });
  // Chromium's sandbox refuses to start for root. WebGL is drawn in software.
  const args = [
    "--force-prefers-reduced-motion",
    "--enable-unsafe-swiftshader",
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  return launch({ executablePath: CHROMIUM, args });
}

/** `page.problems` collects errors, and requests for anything that does not begin with `home`. */
export async function openPage(browser, url, { home = url, width = 1280, height = 800 } = {}) {
  const page = await browser.newPage();
  const isOwn = (address) => [home, "blob:", "data:"].some((start) => address.startsWith(start));
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("request", (request) => isOwn(request.url()) || page.problems.push(request.url()));
  await page.setViewport({ width, height });
  await page.goto(url);
  return page;
}

let pages = 0;

/** Opens a chart's viewer, paused at its start. */
export async function openViewer(browser, chart, { scenario, ...size } = {}) {
  const file = join(scratch, `${++pages}.html`);
  stance(["view", chart, ...(scenario ? [scenario] : []), "-o", file]);
  const page = await openPage(browser, pathToFileURL(file).href, size);
  await page.waitForSelector("#clock:not(:empty), #alert:not(:empty)");
  return page;
}

export async function withViewer(browser, chart, use, options) {
  const page = await openViewer(browser, chart, options);
  await use(page);
  assert.deepEqual(page.problems, []);
  await page.close();
}

/** Returns once the page has taken or refused the file. */
export async function loadScenario(page, path) {
  await (await page.$("#file")).uploadFile(resolve(path));
  await page.waitForFunction(() => !document.getElementById("file").value, { polling: 20 });
}

/** Sets a slider or a number box as the user's hand would. */
export function setField(page, selector, value) {
  const set = (field, text) => {
    field.value = text;
    for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind));
  };
  return page.$eval(selector, set, String(value));
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export const texts = (page, selector) =>
  page.$$eval(selector, (all) => all.map((element) => element.textContent.trim()));
export const text = async (page, selector) => (await texts(page, selector))[0];
export const control = (name) => `#controls [aria-label="${name}"]`;
export const boxOf = (page, selector) => page.$eval(selector, (element) => element.getBoundingClientRect().toJSON());

/** How many pixels of an element are near a colour, and the middle of those, as shares of its width and height. */
export async function findColour(page, selector, colour) {
  const picture = await (await page.$(selector)).screenshot({ encoding: "base64" });
  const measure = async (base64, wanted) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    const found = { count: 0, x: 0, y: 0 };
    for (let i = 0; i < data.length / 4; i++) {
      if (wanted.some((part, channel) => Math.abs(data[4 * i + channel] - part) > 45)) continue;
      found.count++;
      found.x += (i % image.width) / image.width;
      found.y += Math.floor(i / image.width) / image.height;
    }
    return { count: found.count, x: found.x / found.count, y: found.y / found.count };
  };
  return page.evaluate(measure, picture, colour);
}

/** Runs `stance debug` on a chart, with its page open. It notes its URL for games, which here goes to the scratch folder. */
export async function withDebugger(browser, chart, use, size) {
  const server = spawn(STANCE, ["debug", chart], { env: { ...process.env, HOME: scratch } });
  try {
    const [url] = /http\S+/.exec(await once(server.stdout, "data"));
    const page = await openPage(browser, url, size);
    await use({ page, url, server });
    if (!server.killed) assert.deepEqual(page.problems, []);
    await page.close();
  } finally {
    server.kill();
  }
}

export const see = (page, selector, words) => page.waitForSelector(`${selector}::-p-text(${JSON.stringify(words)})`);

/** Picks an instance of an attached game, and returns once the page shows it. */
export async function watchInstance(page, name) {
  await see(page, "#game-count", "1 game");
  await page.click("#subject");
  await (await see(page, "#subject-list span", name)).click();
  await see(page, "#trace div", "load");
}

export async function until(isSo) {
  for (const start = Date.now(); !(await isSo()); await wait(10))
    assert.ok(Date.now() - start < 30_000, `never: ${isSo}`);
}
