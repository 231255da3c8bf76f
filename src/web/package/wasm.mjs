// The one WebAssembly instance that all charts share: its functions, its memory and its statuses.
import { WASM_BASE64 } from "./binary.mjs";
/** @import { ErrorCode } from "./index.d.mts" */

/** In the order of stance.h's statuses, from 1. @type {ErrorCode[]} */
export const ERROR_CODES = [
  "memory",
  "argument",
  "stale",
  "name",
  "type",
  "busy",
  "limit",
  "buffer",
  "damaged",
  "version",
  "foreign",
  "loop",
  "never",
];

const SMALLEST_SCRATCH = 4096;

/** The C functions. A pointer is a number, and a 64-bit integer a bigint. @type {Record<string, Function>} */
export let wasm;

/** What answers each bound predicate, by its number. @type {Map<number, (slot: number) => boolean>} */
export const askers = new Map();

/**
 * What C calls back, beside predicates. Whoever makes a call that leads to one sets it first.
 * @type {Record<"write" | "edit" | "nameOf", (...args: number[]) => number | undefined>}
 */
export const host = { write: () => 0, edit: () => 0, nameOf: () => 0 };

/** @type {WebAssembly.Memory} */
let memory;
/** @type {Promise<void> | undefined} */
let starting;
let memoryView = new DataView(new ArrayBuffer(0));
let memoryBytes = new Uint8Array(0);
let scratchBlock = { address: 0, size: 0 };
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * No exception may unwind through C. A callback keeps its own, unless the stack or the memory is too full for that.
 * @param {(...args: number[]) => unknown} callback
 */
function sealed(callback) {
  return (/** @type {number[]} */ ...args) => {
    try {
      return callback(...args);
    } catch {
      return 0;
    }
  };
}

async function instantiate() {
  const bytes = Uint8Array.from(atob(WASM_BASE64), (character) => character.charCodeAt(0));
  const imports = {
    ask: sealed((slot, number) => askers.get(number)?.(slot)),
    write: sealed((...args) => host.write(...args)),
    edit: sealed((...args) => host.edit(...args)),
    nameOf: sealed((...args) => host.nameOf(...args)),
  };
  const { instance } = await WebAssembly.instantiate(bytes, { host: imports });
  wasm = /** @type {typeof wasm} */ (instance.exports);
  memory = /** @type {WebAssembly.Memory} */ (instance.exports.memory);
}

export function startWasm() {
  return (starting ??= instantiate());
}

/** The memory. Any call into C may grow it, which empties the views taken before. */
export function heap() {
  if (!memoryBytes.length) {
    memoryBytes = new Uint8Array(memory.buffer);
    memoryView = new DataView(memory.buffer);
  }
  return memoryView;
}

/** @param {number} address @param {number} [size] */
export function bytesAt(address, size) {
  heap();
  return memoryBytes.subarray(address, size === undefined ? undefined : address + size);
}

/** @param {number} address */
export function textAt(address) {
  const bytes = bytesAt(address);
  return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
}

/** Room for the arguments and results of one call. The next use takes it over. @param {number} size */
export function scratch(size) {
  if (size > scratchBlock.size || !scratchBlock.address) {
    const grown = Math.max(size, SMALLEST_SCRATCH);
    const address = grown < 2 ** 31 ? wasm.web_allocate(0, grown) : 0;
    if (!address) throw failure("memory");
    if (scratchBlock.address) wasm.web_release(0, scratchBlock.address, scratchBlock.size);
    scratchBlock = { address, size: grown };
  }
  return scratchBlock.address;
}

/**
 * Copies bytes to the scratch room, after `reserved` bytes, and returns their address and size.
 * @param {ArrayBuffer | ArrayBufferView} data
 */
export function passBytes(data, reserved = 0) {
  if (!ArrayBuffer.isView(data) && !(data instanceof ArrayBuffer)) {
    throw failure("type", "bytes must be an ArrayBuffer or a Uint8Array");
  }
  const bytes = ArrayBuffer.isView(data)
    ? new Uint8Array(data.buffer, data.byteOffset, data.byteLength)
    : new Uint8Array(data);
  const address = scratch(reserved + bytes.length) + reserved;
  bytesAt(address).set(bytes);
  return [address, bytes.length];
}

/** @param {string} text */
export function passText(text, reserved = 0) {
  return passBytes(new TextEncoder().encode(`${text}\0`), reserved)[0];
}

/**
 * Calls a function that writes a snapshot or a save, with more room if it asks for that.
 * @param {(buffer: number, capacity: number, size: number) => number} write
 */
export function receiveBytes(write) {
  const header = 8;
  for (let capacity = Math.max(scratchBlock.size, SMALLEST_SCRATCH) - header; ;) {
    const address = scratch(header + capacity);
    const status = write(address + header, capacity, address);
    const size = heap().getUint32(address, true);
    if (errorCode(status) !== "buffer") {
      check(status);
      return bytesAt(address + header, size).slice();
    }
    capacity = size;
  }
}

export class StanceError extends Error {
  /** @param {ErrorCode} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.name = "StanceError";
    this.code = code;
  }
}

/** @param {number} status */
export function errorCode(status) {
  return ERROR_CODES[status - 1];
}

/** An error with the runtime's message. @param {ErrorCode} code @param {string} [subject] */
export function failure(code, subject) {
  const message = textAt(wasm.stance_status_message(ERROR_CODES.indexOf(code) + 1));
  return new StanceError(code, subject ? `${message} (${subject})` : message);
}

/** @param {number} status @param {string} [subject] */
export function check(status, subject) {
  if (status) throw failure(errorCode(status), subject);
}

/** The status for what a call throws. @param {() => void} call */
export function statusOf(call) {
  try {
    call();
    return 0;
  } catch (error) {
    return ERROR_CODES.indexOf(error instanceof StanceError ? error.code : "memory") + 1;
  }
}
