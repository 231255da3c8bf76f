// Compares the command with the model on every scenario in some folders: node compare.mjs STANCE FOLDER…
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findDifference } from "./difference.mjs";

const [stance, ...folders] = process.argv.slice(2);
const chartOf = (scenario) => scenario.replace(/scenario$/, "chart");
const isInModel = (chart) => !/clips from/.test(readFileSync(chart, "utf8"));
const scenarios = folders
  .flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  .filter((path) => path.endsWith(".scenario") && isInModel(chartOf(path)));

function differenceOrFault(scenario) {
  try {
    return findDifference(stance, chartOf(scenario), scenario);
  } catch (error) {
    return { faultInModel: error.stack };
  }
}

let failures = 0;
for (const scenario of scenarios) {
  const difference = differenceOrFault(scenario);
  if (!difference) continue;
  failures++;
  console.log(`${scenario}: ${JSON.stringify(difference)}`);
}
console.log(`reference model: ${scenarios.length - failures} of ${scenarios.length} scenarios agree`);
process.exitCode = Number(failures > 0 || scenarios.length === 0);
