// The tarball from `make npm`, installed in an empty project, with the program that the manual shows.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, symlinkSync } from "node:fs";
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

test("the adapter is found beside the game's own Three.js, with its declarations", () => {
  for (const folder of ["three", "@types"])
    symlinkSync(resolve("node_modules", folder), join(scratch, "node_modules", folder));
  const source = `import { Animator } from "${name}/three";
    import { Group } from "three";
    new Animator(new Group(), [], { layers: { arms: { additive: true } } }).apply([]);
    console.log("posed");`;
  assert.equal(run(process.execPath, writeScratch("adapted.mjs", source)), "posed\n");
  const options = ["--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node"];
  assert.equal(run(resolve("node_modules/.bin/tsc"), ...options, writeScratch("adapted.mts", source)), "");
});
