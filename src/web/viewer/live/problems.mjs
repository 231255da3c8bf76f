// Shows an edit's errors at their lines, in the place of the source.
import { byId, html } from "../dom.mjs";
import { sourceRows } from "../panels/source.mjs";
/** @import { ChartMessage, Problem } from "./protocol.d.mts" */

const LINES_AROUND = 3;

/** @param {Problem} problem */
function describe({ message, help }) {
  return html("p", {}, [message, html("small", {}, [help ? ` ${help}` : ""])]);
}

/** @param {Problem} problem @param {string | undefined} text Of its file. */
function excerpt(problem, text) {
  const { file, line = 0 } = problem;
  const heading = html("h2", {}, [html("code", {}, [file + (line ? `:${line}` : "")])]);
  if (!line || text === undefined) return [heading, describe(problem)];
  const first = Math.max(line - LINES_AROUND, 1);
  const rows = sourceRows(text.split(/\r\n?|\n/).slice(first - 1, line + 1), first);
  rows[line - first]?.classList.add("picked");
  return [heading, ...rows.slice(0, line - first + 1), describe(problem), ...rows.slice(line - first + 1)];
}

/** Returns how many errors there are. @param {ChartMessage | undefined} chart */
export function showProblems(chart) {
  const errors = chart?.problems.filter(({ severity }) => severity === "error") ?? [];
  byId("problems").replaceChildren(...errors.flatMap((problem) => excerpt(problem, chart?.files[problem.file])));
  document.body.classList.toggle("has-errors", errors.length > 0);
  return errors.length;
}
