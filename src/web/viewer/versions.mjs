// The versions of the chart that the page knows, each with its description.
import { loadChart } from "../package/index.mjs";
/** @import * as Stance from "../package/index.d.mts" */
/** @import { ViewerData } from "./data.d.mts" */

/** @type {WeakMap<Stance.Chart, ViewerData>} */
const descriptions = new WeakMap();

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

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
