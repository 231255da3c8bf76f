// The tarball from `make npm`, installed in an empty project, with the program that the manual shows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { BUILD, scratch, stance, writeScratch } from "./tools.mjs";

const run = (program, ...args) => execFileSync(program, args, { cwd: scratch, encoding: "utf8", stdio: "pipe" });
const { name, version } = JSON.parse(readFileSync(join(BUILD, "web/package/package.json")));
const [, program, output] = /```js\n(.*?)```.*?```text\n(.*?)```/s.exec(readFileSync("docs/javascript.md", "utf8"));

writeScratch("package.json", "{}");
run("npm", "install", "--offline", "--no-audit", "--no-fund", join(BUILD, `${name}-${version}.tgz`));

test("the manual's program prints what the manual says", () => {
  stance(["build", "charts/character.chart", "-o", join(scratch, "character.chartb")]);
  assert.equal(run(process.execPath, writeScratch("game.mjs", program)), output);
});

test("the declarations accept right calls and refuse wrong ones", () => {
  const source = `
    import { loadChart } from "${name}";
    const chart = await loadChart(new Uint8Array());
    const group = chart.createGroup<{ speed: number }>({
      onPlay: ({ clip, instance }) => clip.length + instance.user.speed,
    });
    group.bind("moving", (user) => user.speed > 0);
    // @ts-expect-error
    chart.createGroup({ onEmit: ({ clip }) => clip });
    // @ts-expect-error
    group.tick("16ms");`;
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022", "--lib", "es2022"];
  assert.equal(run(resolve("node_modules/.bin/tsc"), ...options, writeScratch("typed.mts", source)), "");
});
