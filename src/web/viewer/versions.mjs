// The versions of the chart that the page knows, each with its description.
import { loadChart } from "../package/index.mjs";
import { bytesOf } from "./bytes.mjs";
/** @import * as Stance from "../package/index.d.mts" */
/** @import { ViewerData } from "./data.d.mts" */

/** @type {WeakMap<Stance.Chart, ViewerData>} */
const descriptions = new WeakMap();

/** @param {ViewerData} data */
export async function loadVersion(data) {
  const chart = await loadChart(bytesOf(data.table));
  descriptions.set(chart, data);
  return chart;
}

/** @param {Stance.Chart} chart One that `loadVersion` made. */
export function dataOf(chart) {
  return /** @type {ViewerData} */ (descriptions.get(chart));
}
