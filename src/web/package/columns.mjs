// Moves one value for each instance of a group in one call: inputs in; poses, curves and travels out.
import { COMPACT_SAMPLE } from "./structs.mjs";
import { checkValue, toFlicks } from "./values.mjs";
import { check, failure, heap, passBytes, scratch, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { Chart } from "./chart.mjs" */

const ARRAY_TYPES = { bool: Uint8Array, int: Int32Array, float: Float32Array, duration: BigInt64Array };

/** The values as the runtime takes them. @param {Chart} chart @param {Stance.Typed} typed @param {any} values */
function pack(chart, typed, values) {
  const { type, members } = typed;
  if (type === "bool" && values instanceof Uint8Array) return values.map((flag) => Number(flag !== 0));
  if (type !== "enum" && values instanceof ARRAY_TYPES[type]) return values;
  const checked = Array.from(values, (value) => {
    const named = type === "enum" && typeof value === "number" ? (members[value] ?? String(value)) : value;
    checkValue(typed, named);
    return named;
  });
  if (type === "enum") return BigInt64Array.from(checked, (member) => chart.find("member", member).id);
  if (type === "duration") return BigInt64Array.from(checked, toFlicks);
  return new ARRAY_TYPES[type](checked);
}

/** @param {{ address: number, chart: Chart }} group @param {string} input @param {ArrayLike<unknown>} values @param {number} firstSlot */
export function setColumn(group, input, values, firstSlot) {
  if (!Array.isArray(values) && !ArrayBuffer.isView(values)) throw failure("type", "a column is an array");
  if (typeof firstSlot !== "number" || firstSlot >>> 0 !== firstSlot)
    throw failure("argument", `${String(firstSlot)} is not a slot`);
  const { chart } = group;
  const { id, index } = chart.find("value", input);
  const typed = chart.values[index];
  const packed = pack(chart, typed, values);
  const [address] = passBytes(packed);
  check(
    wasm[`stance_set_${typed.type}_column`](group.address, id, firstSlot, address, packed.length, 0),
    `${typed.kind} '${input}'`,
  );
}

/** @param {{ address: number, chart: Chart, slotCount: number }} group @param {"curve" | "travel"} kind @param {string} name @param {Float32Array} [into] */
export function readColumn({ address, chart, slotCount }, kind, name, into = new Float32Array(slotCount)) {
  if (!(into instanceof Float32Array) || into.length < slotCount)
    throw failure("argument", `the column must be a Float32Array of ${slotCount} or more`);
  const { id } = chart.find(kind, name);
  const values = scratch(slotCount * into.BYTES_PER_ELEMENT);
  check(wasm[`stance_group_${kind}`](address, id, 0, values, slotCount, 0));
  into.set(new Float32Array(heap().buffer, values, slotCount));
  return into;
}

/** @param {number} capacity */
function makeColumns(capacity) {
  return {
    count: 0,
    slot: new Uint32Array(capacity),
    layer: new Uint16Array(capacity),
    clip: new Uint16Array(capacity),
    phase: new Float32Array(capacity),
    weight: new Float32Array(capacity),
  };
}

/** @param {number} group @param {number} slots @param {Stance.PoseColumns} columns They are used again, if they have the room. @returns {Stance.PoseColumns} */
export function readPoseColumns(group, slots, columns = makeColumns(slots)) {
  const { size } = COMPACT_SAMPLE;
  const address = scratch(columns.slot.length * size);
  const count = wasm.stance_group_compact_pose(group, 0, slots, address, columns.slot.length);
  if (count > columns.slot.length) return readPoseColumns(group, slots, makeColumns(Math.ceil(1.25 * count)));
  const memory = heap();
  const { offsets } = COMPACT_SAMPLE;
  for (let i = 0, at = address; i < count; i++, at += size) {
    columns.slot[i] = memory.getUint32(at + offsets.slot, true);
    columns.clip[i] = memory.getUint16(at + offsets.clipIndex, true);
    columns.layer[i] = memory.getUint16(at + offsets.layerIndex, true);
    columns.phase[i] = memory.getFloat32(at + offsets.phase, true);
    columns.weight[i] = memory.getFloat32(at + offsets.weight, true);
  }
  columns.count = count;
  return columns;
}
