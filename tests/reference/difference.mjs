// Finds where `stance run` and the model disagree on a chart and a scenario.
import { spawnSync } from "node:child_process";
import { playScenario, statusOf } from "./scenario.mjs";

// The language does not say in which precision weights are mixed, so the last printed digit may differ.
const POSE_TOLERANCE = 0.0011;

// During a fade a travel is right to 0.1% of the way, which may be longer than what is left of it in the sum.
const TRACK_TOLERANCE = 0.002;

function linesAgree(expected = "", actual = "") {
  if (expected === actual) return true;
  const [ours, theirs] = [expected.split(" "), actual.split(" ")];
  const isTrack = ours[1] === "value" && /^(curve|travel|weight|phase)\(/.test(ours[2]);
  const tolerance = (word) => (isTrack ? TRACK_TOLERANCE * Math.max(1, Math.abs(word)) : POSE_TOLERANCE);
  const wordsAgree = (word, i) => word === theirs[i] || (i > 0 && Math.abs(word - theirs[i]) < tolerance(word));
  return (isTrack || ours[1] === "pose") && ours.length === theirs.length && ours.every(wordsAgree);
}

function splitIntoSections(trace) {
  const sections = [[]];
  for (const line of trace.split("\n").slice(0, -1)) {
    if (line.startsWith("0.000 scenario ")) sections.push([]);
    sections.at(-1).push(line);
  }
  return sections;
}

function compareSection({ lines, alternatives, hasLooped, openFrom }, actual = []) {
  // Just how far a loop gets before it is stopped is left open.
  const count = openFrom ?? (hasLooped ? Math.min : Math.max)(lines.length, actual.length);
  for (let i = 0; i < count; i++) {
    const allowed = alternatives.get(i) ?? [lines[i]];
    if (allowed.length > 0 && !allowed.some((line) => linesAgree(line, actual[i])))
      return { section: lines[0], expected: lines[i], actual: actual[i] };
  }
  return undefined;
}

/** Returns nothing if the two agree. A difference `isRefusal` if the command did not accept its input. */
export function findDifference(stance, chartPath, scenarioPath) {
  const run = spawnSync(stance, ["run", chartPath, scenarioPath], { encoding: "utf8", maxBuffer: 1 << 28 });
  const refusal = /.*error\[(?!loop|never|failed-expect).*/.exec(run.stderr);
  if (refusal) return { isRefusal: true, actual: refusal[0] };
  if (run.signal) return { actual: run.signal };
  const sections = playScenario(chartPath, scenarioPath);
  const printed = splitIntoSections(run.stdout);
  const difference = sections.map((section, i) => compareSection(section, printed[i])).find(Boolean);
  const isOpen = sections.some(({ openFrom }) => openFrom !== undefined);
  if (difference || isOpen || run.status === statusOf(sections)) return difference;
  return { expected: `status ${statusOf(sections)}`, actual: `status ${run.status}` };
}
