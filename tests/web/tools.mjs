// What the JavaScript tests share: the command, the package as built, a scratch folder and a browser.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const BUILD = resolve(process.env.BUILD ?? "build");
export const STANCE = join(BUILD, "stance");
export const runtime = await import(pathToFileURL(join(BUILD, "web/package/index.mjs")));

export const scratch = mkdtempSync(join(tmpdir(), "stance-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function writeScratch(name, contents) {
  writeFileSync(join(scratch, name), contents);
  return join(scratch, name);
}

export function stance(args, options = {}) {
  return execFileSync(STANCE, args, { stdio: "pipe", maxBuffer: 2 ** 28, ...options });
}

export const chartOfFile = (path) => runtime.loadChart(stance(["build", path, "-o", "-"]));
export const chartOfText = (input) => runtime.loadChart(stance(["build", "-", "-o", "-"], { input }));

export async function launchBrowser() {
  const { launch } = await import("puppeteer-core");
  // Chromium's sandbox refuses to start for root. WebGL is drawn in software.
  const args = ["--enable-unsafe-swiftshader", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])];
  return launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium", args });
}

let pages = 0;

/** Opens a chart's viewer, paused at its start. `page.problems` collects errors and requests for other files. */
export async function openViewer(browser, chart, { env, scenario, scheme = "light" } = {}) {
  const file = join(scratch, `${++pages}.html`);
  stance(["view", chart, ...(scenario ? [scenario] : []), "-o", file], { env });
  const page = await browser.newPage();
  const url = pathToFileURL(file).href;
  page.problems = [];
  page.on("pageerror", (error) => page.problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.problems.push(message.text()));
  page.on("request", (request) => request.url() !== url && page.problems.push(request.url()));
  await page.setViewport({ width: 1280, height: 800 });
  await page.emulateMediaFeatures([
    { name: "prefers-color-scheme", value: scheme },
    { name: "prefers-reduced-motion", value: "reduce" },
  ]);
  await page.goto(url);
  await page.waitForSelector("#clock:not(:empty), #alert:not(:empty)");
  return page;
}

export async function loadScenario(page, path) {
  await page.$eval("#scenarios", (chooser) => chooser.replaceChildren());
  await (await page.$("#file")).uploadFile(resolve(path));
  await page.waitForSelector("#scenarios option, #alert:not(:empty)");
}

/** Sets a slider or a number box as the user's hand would. */
export function setField(page, selector, value) {
  const set = (field, text) => {
    field.value = text;
    for (const kind of ["input", "change"]) field.dispatchEvent(new Event(kind));
  };
  return page.$eval(selector, set, String(value));
}
