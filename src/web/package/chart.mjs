// Loads a table, and describes the chart in it.
import { Group } from "./group.mjs";
import { CHART_OPTIONS, FLAGS, ITEM, ITEM_KINDS, LOAD_ERROR } from "./structs.mjs";
import { toSeconds, VALUE_TYPES } from "./values.mjs";
import { errorCode, failure, passBytes, scratch, StanceError, startWasm, textAt, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */

const VALUE_KINDS = /** @type {const} */ (["input", "predicate", "var", "facing"]);

/** @typedef {typeof ITEM_KINDS[number]} ItemKind */
/** @typedef {ReturnType<typeof readItem>} Item */

/** @param {number} address */
function readItem(address) {
  const field = ITEM.get.bind(ITEM, address);
  return {
    id: BigInt(field("id")),
    name: textAt(field("name")),
    file: textAt(field("file")),
    line: field("line"),
    index: field("index"),
    flags: field("flags"),
    parent: field("parent"),
    type: VALUE_TYPES[field("type")],
    length: toSeconds(field("length")),
    first: field("first"),
    count: field("count"),
  };
}

/** @type {typeof Stance.loadChart} */
export async function loadChart(table) {
  await startWasm();
  return chartOf(table);
}

/** The same, once the WebAssembly has started. @param {ArrayBuffer | ArrayBufferView} table */
export function chartOf(table) {
  const reserved = CHART_OPTIONS.size + LOAD_ERROR.size;
  const [bytes, size] = passBytes(table, reserved);
  const error = bytes - LOAD_ERROR.size;
  const options = CHART_OPTIONS.write(bytes - reserved, { size: CHART_OPTIONS.size, allocator: wasm.web_allocator() });
  const address = wasm.stance_chart_load(bytes, size, options, error);
  if (address) return new Chart(address);
  throw new StanceError(errorCode(LOAD_ERROR.get(error, "status")), textAt(LOAD_ERROR.get(error, "message")));
}

/** @implements {Stance.Chart} */
export class Chart {
  /** How many groups use it. */
  users = 0;
  /** @type {number} */
  #address;
  /** @type {Map<ItemKind, Map<string | Stance.StateInfo, Item>>} */
  #itemsByName = new Map();
  /** @type {Map<number, string>} */
  #namesById = new Map();

  /** @param {number} address */
  constructor(address) {
    this.#address = address;
    const members = this.#readItems("member").map((member) => member.name);
    const enumNames = new Map(this.#readItems("enum").map(({ first, name }) => [first, name]));
    /** @param {Item} item */
    const typed = ({ name, type, first, count }) => ({
      name,
      type,
      typeName: (type === "enum" && enumNames.get(first)) || type,
      members: type === "enum" ? members.slice(first, first + count) : [],
    });
    const parameters = this.#readItems("parameter").map(typed);
    /** @param {Item} item */
    const message = ({ name, first, count }) => ({ name, parameters: parameters.slice(first, first + count) });

    this.fps = wasm.stance_chart_fps(address);
    this.states = this.#readStates();
    this.name = this.states[0].name;
    this.values = this.#readItems("value").map((item) => ({
      ...typed(item),
      kind: VALUE_KINDS.find((kind) => item.flags & FLAGS[kind]) ?? "input",
    }));
    this.events = this.#readItems("event").map(message);
    this.signals = this.#readItems("signal").map(message);
    this.layers = this.#readItems("layer").map((layer) => layer.name);
    this.markers = this.#readItems("marker").map((marker) => marker.name);
    this.windows = this.#readItems("window").map((window) => window.name);
    this.curves = this.#readItems("curve").map((curve) => curve.name);
    this.travels = this.#readItems("travel").map((travel) => travel.name);
    this.timers = this.#readItems("timer").map((timer) => timer.name);
    const motions = this.#readItems("motion");
    this.blends = motions.filter((motion) => motion.flags & FLAGS.blend).map((blend) => blend.name);
    this.clips = motions
      .filter((motion) => !(motion.flags & FLAGS.blend))
      .map(({ name, length, flags, count }) => ({
        name,
        length,
        loop: !!(flags & FLAGS.loop),
        pingpong: !!(flags & FLAGS.pingpong),
        frames: count,
      }));
    this.sources = this.#readItems("transition").map((transition) => this.states[transition.parent]);
    this.nevers = this.#readItems("never").map((never) => never.name);
  }

  /** @param {ItemKind} kind */
  #readItems(kind) {
    const number = ITEM_KINDS.indexOf(kind);
    const items = Array.from({ length: wasm.stance_chart_count(this.#address, number) }, (_, index) => {
      const address = scratch(ITEM.size);
      wasm.stance_chart_item(this.#address, number, index, address, ITEM.size);
      return readItem(address);
    });
    this.#itemsByName.set(kind, new Map(items.map((item) => [item.name, item])));
    for (const item of ["state", "transition", "never"].includes(kind) ? [] : items)
      this.#namesById.set(Number(item.id), item.name);
    return items;
  }

  // A state is found by its StateInfo, by its path, or by a name that no other has.
  #readStates() {
    const items = this.#readItems("state");
    /** @type {Map<string | Stance.StateInfo, Item>} */
    const byName = new Map(items.map((item) => [item.name, item]));
    for (const item of items) if (byName.get(item.name) !== item) byName.delete(item.name);

    /** @type {Stance.StateInfo[]} */
    const states = [];
    for (const item of items) {
      const { name, index, file, line } = item;
      const size = wasm.stance_chart_path(this.#address, index, 0, 0) + 1;
      wasm.stance_chart_path(this.#address, index, scratch(size), size);
      const path = textAt(scratch(size));
      states.push({
        name,
        path,
        index,
        parent: states[item.parent],
        isLeaf: !!(item.flags & FLAGS.leaf),
        file,
        line,
      });
      byName.set(path, item).set(states[index], item);
    }
    this.#itemsByName.set("state", byName);
    return states;
  }

  get address() {
    if (!this.#address) throw new StanceError("stale", "the chart was destroyed");
    return this.#address;
  }

  /** @param {ItemKind} kind @param {string | Stance.StateInfo} name */
  find(kind, name) {
    const item = this.#itemsByName.get(kind)?.get(name);
    if (!item) throw failure("name", `${kind} '${typeof name === "object" ? name?.path : String(name)}'`);
    return item;
  }

  /** @param {number} id Of anything but a state. */
  nameOf(id) {
    return this.#namesById.get(id);
  }

  /** @type {Stance.Chart["createGroup"]} */
  createGroup(options = {}) {
    return new Group(this, options);
  }

  destroy() {
    if (this.users) throw new StanceError("busy", "a group still uses the chart");
    wasm.stance_chart_destroy(this.#address);
    this.#address = 0;
  }
}
