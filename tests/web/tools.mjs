// What the JavaScript tests share: the command, the package as built, a scratch folder and a browser.
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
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

/** What a chart's page holds. */
export function pageDataOf(path) {
  const page = stance(["view", path, "-o", "-"], { encoding: "utf8" });
  return JSON.parse(/<script id="data".*?>(.*?)<\/script>/s.exec(page)[1]).versions[0];
}

/** A function that gives whole numbers below a limit, the same ones for the same seed. */
export function seeded(seed) {
  let state = seed;
  return (limit) => (state = (state * 48271) % 2147483647) % limit;
}

/** A model by someone else, which is not part of the project, and the options of a test that reads it. */
export const KNIGHT = resolve(process.env.SHARED ?? "../shared", "models/knight.glb");
export const NEEDS_KNIGHT = { skip: !existsSync(KNIGHT) };
