// Cuts a chart and a scenario down while the command and the model still disagree, and prints what is left:
// node shrink.mjs STANCE X.scenario. The files X.chart, X.edited.chart and X.scenario are rewritten.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { findDifference } from "./difference.mjs";

const [stance, scenario] = process.argv.slice(2);
const [chart, edited] = ["chart", "edited.chart"].map((ending) => scenario.replace(/scenario$/, ending));
const read = (path) => readFileSync(path, "utf8");

// Parts of a line that can often go: a block, a guard, an option, a later action.
const PARTS = [
  / \{[^{}\n]*\}/g,
  / if [^{}\n]*?(?= ->| \{)/g,
  / (fade|speed|pace|from|buffer|stride|frames|hysteresis) (\([^()\n]*\)|[\w.%-]+)/g,
  / (restart|reenter|lock)\b/g,
  /; [^;{}\n]*[^;{}\s]/g,
  /(?<=\{ )[^;{}\n]*; /g,
];

function stillDiffers() {
  try {
    const difference = findDifference(stance, chart, scenario);
    return difference && !difference.isRefusal;
  } catch {
    return false;
  }
}

/** Keeps the text if the disagreement survives it. */
function attempt(path, text) {
  const before = read(path);
  writeFileSync(path, text);
  if (text !== before && stillDiffers()) return true;
  writeFileSync(path, before);
  return false;
}

/** Moves the end of a run of lines on until its braces match. */
function balancedEnd(lines, start, end) {
  let depth = 0;
  for (let i = start; i < lines.length && depth >= 0; i++) {
    depth += lines[i].split("{").length - lines[i].split("}").length;
    if (depth === 0 && i + 1 >= end) return i + 1;
  }
  return depth < 0 ? start : lines.length;
}

function dropLines(path) {
  let lines = read(path).split("\n");
  for (let size = path === scenario ? 256 : 4; size >= 1; size /= 4) {
    for (let start = lines.length - size; start >= 0; start -= size) {
      const fewer = lines.toSpliced(start, balancedEnd(lines, start, start + size) - start);
      if (attempt(path, `${fewer.join("\n").trimEnd()}\n`)) lines = fewer;
    }
  }
}

function dropParts(path) {
  for (const pattern of PARTS) {
    for (const { index, 0: part } of [...read(path).matchAll(pattern)].reverse()) {
      attempt(path, read(path).slice(0, index) + read(path).slice(index + part.length));
    }
  }
}

if (!stillDiffers()) throw new Error(`the command and the model do not disagree on ${scenario}`);
const files = () => [scenario, chart, ...(existsSync(edited) && /^reload/m.test(read(scenario)) ? [edited] : [])];
for (let before; before !== files().map(read).join();) {
  before = files().map(read).join();
  dropLines(scenario);
  for (const path of files().slice(1)) {
    dropLines(path);
    dropParts(path);
  }
}
for (const path of files()) console.log(`--- ${path}\n${read(path).trimEnd()}`);
console.log(JSON.stringify(findDifference(stance, chart, scenario)));
