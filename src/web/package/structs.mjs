// The structs of stance.h, field for field, as WebAssembly lays them out.
import { bytesAt, heap, scratch } from "./wasm.mjs";

const FIELD_SIZES = { u16: 2, u32: 4, f32: 4, i64: 8, f64: 8 };

/** @template {string} Name */
class Struct {
  size = 0;
  offsets = /** @type {Record<Name, number>} */ ({});
  #types;

  /** @param {Record<Name, keyof FIELD_SIZES>} types A pointer is a "u32". No struct has padding inside. */
  constructor(types) {
    this.#types = types;
    for (const name in types) {
      this.offsets[name] = this.size;
      this.size += FIELD_SIZES[types[name]];
    }
    this.size = Math.ceil(this.size / 8) * 8;
  }

  /** For fields of 64 bits, and whole numbers of 32. @param {number} address @param {Name} name */
  get(address, name) {
    const at = address + this.offsets[name];
    const type = this.#types[name];
    if (type === "u32") return heap().getUint32(at, true);
    if (type === "f64") return heap().getFloat64(at, true);
    return heap().getInt32(at + 4, true) * 2 ** 32 + heap().getUint32(at, true);
  }

  /**
   * Zeroes the struct, and fills in fields of 32 bits.
   * @param {number} address @param {Partial<Record<Name, number>>} fields
   */
  write(address, fields) {
    bytesAt(address, this.size).fill(0);
    for (const name in fields) heap().setUint32(address + this.offsets[name], fields[name] ?? 0, true);
    return address;
  }

  /**
   * Calls a function that fills an array and returns how many elements there are, and converts each.
   * @template Element
   * @param {(array: number, capacity: number, size: number) => number} fill
   * @param {(address: number) => Element} convert It must not use the scratch room.
   */
  list(fill, convert) {
    for (let capacity = 16; ;) {
      const array = scratch(capacity * this.size);
      const count = fill(array, capacity, this.size);
      if (count <= capacity) return Array.from({ length: count }, (_, i) => convert(array + i * this.size));
      capacity = count;
    }
  }
}

export const CHART_OPTIONS = new Struct({ size: "u32", flags: "u32", allocator: "u32" });

export const LOAD_ERROR = new Struct({ status: "u32", message: "u32" });

// The callbacks that follow are left out, which `size` allows.
export const GROUP_OPTIONS = new Struct({
  size: "u32",
  flags: "u32",
  capacity: "u32",
  reports: "u32",
  reportRoom: "u32",
  eventRoom: "u32",
  allocator: "u32",
  context: "u32",
});

export const STATS = new Struct({
  wakes: "i64",
  guardSearches: "i64",
  bytes: "i64",
  instanceBytes: "u32",
  instances: "u32",
  slots: "u32",
  capacity: "u32",
});

export const ITEM = new Struct({
  id: "i64",
  length: "i64",
  name: "u32",
  file: "u32",
  line: "u32",
  index: "u32",
  flags: "u32",
  parent: "u32",
  type: "u32",
  first: "u32",
  count: "u32",
  reserved: "u32",
});

export const REPORT = new Struct({
  time: "i64",
  id: "i64",
  layer: "i64",
  previous: "i64",
  fade: "i64",
  start: "i64",
  rate: "f64",
  group: "u32",
  slot: "u32",
  generation: "u32",
  user: "u32",
  name: "u32",
  layerName: "u32",
  file: "u32",
  arguments: "u32",
  argumentCount: "u32",
  kind: "u32",
  index: "u32",
  layerIndex: "u32",
  line: "u32",
  status: "u32",
  loop: "u32",
  reserved: "u32",
  handle: "i64",
  itemKind: "u32",
  flags: "u32",
});

export const SAMPLE = new Struct({
  layer: "i64",
  clip: "i64",
  time: "i64",
  phase: "f64",
  rate: "f64",
  weight: "f64",
  layerName: "u32",
  clipName: "u32",
  layerIndex: "u32",
  clipIndex: "u32",
  frame: "u32",
  cycles: "u32",
  flags: "u32",
  slot: "u32",
});

export const COMPACT_SAMPLE = new Struct({
  slot: "u32",
  clipIndex: "u16",
  layerIndex: "u16",
  phase: "f32",
  weight: "f32",
});

export const HELD_EVENT = new Struct({ left: "i64", id: "i64", name: "u32", index: "u32", reserved: "u32" });

export const RECORDER_OPTIONS = new Struct({
  size: "u32",
  memory: "u32",
  keep: "i64",
  name: "u32",
  writer: "u32",
  context: "u32",
});

export const TIMER = new Struct({
  left: "i64",
  state: "i64",
  stateIndex: "u32",
  transitionIndex: "u32",
  line: "u32",
  repeats: "u32",
});

/** In the order of stance.h. */
export const ITEM_KINDS = /** @type {const} */ ([
  "state",
  "value",
  "event",
  "signal",
  "layer",
  "motion",
  "marker",
  "window",
  "enum",
  "member",
  "parameter",
  "transition",
  "never",
  "curve",
  "travel",
  "timer",
  "history",
]);

/** Of items, samples and reports. */
export const FLAGS = {
  leaf: 1 << 0,
  input: 1 << 3,
  predicate: 1 << 4,
  var: 1 << 5,
  facing: 1 << 6,
  loop: 1 << 7,
  blend: 1 << 8,
  outgoing: 1 << 10,
  pingpong: 1 << 11,
  eased: 1 << 12,
  synced: 1 << 13,
};
