// Keeps the latest seconds of what a game does to an instance, as a scenario.
import { LOAD_ERROR, RECORDER_OPTIONS } from "./structs.mjs";
import { toFlicks } from "./values.mjs";
import { bytesAt, check, errorCode, failure, heap, host, passText, StanceError, textAt, wasm } from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */

/** @implements {Stance.Recorder} */
export class Recorder {
  #address;

  /** @param {(options: number, error: number) => number} create @param {Stance.RecorderOptions} options */
  constructor(create, { keep = 0, memory = 0, name = "recorded" }) {
    if (typeof memory !== "number" || memory >>> 0 !== memory) throw failure("argument", "memory is a count of bytes");
    const flicks = toFlicks(keep);
    const reserved = RECORDER_OPTIONS.size + LOAD_ERROR.size;
    const text = passText(String(name), reserved);
    const options = RECORDER_OPTIONS.write(text - reserved, { size: RECORDER_OPTIONS.size, memory, name: text });
    const error = text - LOAD_ERROR.size;
    heap().setBigInt64(options + RECORDER_OPTIONS.offsets.keep, flicks, true);
    this.#address = create(options, error);
    if (!this.#address)
      throw new StanceError(errorCode(LOAD_ERROR.get(error, "status")), textAt(LOAD_ERROR.get(error, "message")));
  }

  text() {
    if (!this.#address) throw new StanceError("stale", "the recorder was destroyed");
    const decoder = new TextDecoder();
    let text = "";
    host.write = (piece, size) => void (text += decoder.decode(bytesAt(piece, size), { stream: true }));
    check(wasm.web_recorder_write(this.#address));
    return text;
  }

  destroy() {
    wasm.stance_recorder_destroy(this.#address);
    this.#address = 0;
  }
}
