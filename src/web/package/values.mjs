// Converts times and values between JavaScript and the runtime.
import { bytesAt, failure, heap, StanceError, wasm } from "./wasm.mjs";
/** @import { Duration, Typed, Value } from "./index.d.mts" */
/** @import { Chart } from "./chart.mjs" */

export const FLICKS_PER_SECOND = 705600000;

/** In the order of stance.h. */
export const VALUE_TYPES = /** @type {const} */ (["bool", "int", "float", "duration", "enum"]);

// A stance_value is its type, and then its content.
export const VALUE_SIZE = 16;
const CONTENT_OFFSET = 8;

/** @param {number | bigint} flicks */
export function toSeconds(flicks) {
  return Number(flicks) / FLICKS_PER_SECOND;
}

/** @param {Duration} duration @returns {bigint} */
export function toFlicks(duration) {
  if (typeof duration === "bigint") {
    if (BigInt.asIntN(64, duration) !== duration) throw failure("limit", `${duration} flicks`);
    return duration;
  }
  if (!Number.isFinite(duration)) throw failure("argument", `${String(duration)} is not a duration`);
  return wasm.stance_seconds(duration);
}

/** @param {Typed["type"]} type @param {unknown} value */
function hasType(type, value) {
  if (type === "bool") return typeof value === "boolean";
  if (type === "enum") return typeof value === "string";
  if (type === "int") return typeof value === "number" && (value | 0) === value;
  return typeof value === "number" || (type === "duration" && typeof value === "bigint");
}

/** @param {Typed} wanted @param {any} value */
export function checkValue({ name, type, typeName, members }, value) {
  if (type === "int" && typeof value === "number" && !hasType(type, value)) {
    throw new StanceError("type", `'${name}' takes a whole number from -2147483648 to 2147483647, not ${value}`);
  }
  if (type === "float" && typeof value === "number" && !Number.isFinite(Math.fround(value))) {
    throw new StanceError("argument", `'${name}' takes a number from -3.4e38 to 3.4e38, not ${value}`);
  }
  if (!hasType(type, value)) {
    throw failure("type", `'${name}' is of type ${typeName}, and was given the ${typeof value} ${String(value)}`);
  }
  if (type === "enum" && !members.includes(value)) {
    throw failure("name", `'${name}' is one of ${members.join(", ")}, not '${value}'`);
  }
}

/** @param {number} address @param {Chart} chart @param {Typed} wanted @param {any} value */
export function writeValue(address, chart, wanted, value) {
  checkValue(wanted, value);
  const { type } = wanted;
  const content = address + CONTENT_OFFSET;
  bytesAt(address, VALUE_SIZE).fill(0);
  heap().setUint32(address, VALUE_TYPES.indexOf(type), true);
  if (type === "float") heap().setFloat32(content, value, true);
  else if (type === "duration") heap().setBigInt64(content, toFlicks(value), true);
  else if (type === "enum") heap().setBigInt64(content, chart.find("member", value).id, true);
  else heap().setInt32(content, Number(value), true);
}

/** @param {number} address @param {Chart} chart @returns {Value} */
export function readValue(address, chart) {
  const type = VALUE_TYPES[heap().getUint32(address, true)];
  const content = address + CONTENT_OFFSET;
  if (type === "bool") return heap().getUint8(content) !== 0;
  if (type === "int") return heap().getInt32(content, true);
  if (type === "float") return heap().getFloat32(content, true);
  const whole = heap().getBigInt64(content, true);
  return type === "duration" ? toSeconds(whole) : (chart.nameOf(Number(whole)) ?? "");
}
