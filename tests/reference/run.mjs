// The model's `stance run`: node tests/reference/run.mjs CHART SCENARIO
import { playScenario, statusOf, traceOf } from "./scenario.mjs";

const sections = playScenario(process.argv[2], process.argv[3]);
process.stdout.write(traceOf(sections));
process.exitCode = statusOf(sections);
