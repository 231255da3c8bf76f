// Attaches a game to `stance debug`.
//
// The game's side of the protocol is C, in src/attach. This carries its bytes in one request after another. They are
// handled between the game's own tasks, and so never within a tick.
import { chartOf } from "./chart.mjs";
import { Group } from "./group.mjs";
import {
  bytesAt,
  check,
  failure,
  heap,
  host,
  passText,
  scratch,
  StanceError,
  startWasm,
  statusOf,
  textAt,
  wasm,
} from "./wasm.mjs";
/** @import * as Stance from "./index.d.mts" */
/** @import { Chart } from "./chart.mjs" */

const URL_FORM = /^(http:\/\/(?:127\.0\.0\.1|localhost):\d{1,5})\/([0-9a-f]{24})([0-9a-f]{24})\/?$/;
const MILLISECONDS = { betweenRequests: 15, betweenTries: 1000, forAnAnswer: 5000 };

/** @implements {Stance.Debugger} */
class Debugger {
  status = "not connected yet";
  #address;
  #url;
  #onEdit;
  /** @type {Set<Group>} */
  #groups = new Set();
  /** The charts of edits, which are freed once no group uses them. @type {Set<Chart>} */
  #pushed = new Set();
  /** Where the present connection posts. */
  #endpoint = "";
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #isDestroyed = false;

  /** @param {string[]} url Its origin, and the halves of its secret. @param {Stance.DebuggerOptions} options */
  constructor(url, { game = "game", onEdit }) {
    this.#url = url;
    this.#onEdit = onEdit;
    this.#address = wasm.web_debugger_create(passText(String(game)));
    if (!this.#address) throw failure("memory");
    this.#exchangeIn(0);
  }

  get #session() {
    if (this.#isDestroyed) throw new StanceError("stale", "the debugger was destroyed");
    return this.#address;
  }

  get connected() {
    return !this.#isDestroyed && wasm.web_debugger_is_open(this.#address) !== 0;
  }

  /** @param {Stance.Group<any>} group @param {string} [name] */
  add(group, name) {
    if (!(group instanceof Group)) throw failure("argument", "add takes a group");
    const text = passText(String(name ?? group.chart.name));
    check(wasm.stance_debugger_add_group(this.#session, group.address, text));
    this.#groups.add(group);
  }

  /** @param {Stance.Group<any>} group */
  remove(group) {
    if (group instanceof Group && this.#groups.delete(group) && !group.isDestroyed)
      check(wasm.stance_debugger_remove_group(this.#session, group.address));
  }

  /** @param {number} address */
  #groupAt(address) {
    return /** @type {Group} */ ([...this.#groups].find((group) => group.address === address));
  }

  /** Carries out the commands in an answer, and returns whether it was sound. @param {Uint8Array} answer */
  #receive(answer) {
    /** @type {Group[]} */
    const edited = [];
    for (const group of this.#groups) if (group.isDestroyed) this.#groups.delete(group);
    host.nameOf = (group, slot) => {
      const { user } = this.#groupAt(group).instanceAt(slot);
      // Only a plain property is read, since none of the game's code may run in the middle of C's.
      const name = typeof user === "string" ? user : Object.getOwnPropertyDescriptor(Object(user), "name")?.value;
      return typeof name === "string" ? passText(name) : 0;
    };
    host.edit = (group, table, size) =>
      statusOf(() => {
        const chart = chartOf(bytesAt(table, size).slice());
        this.#pushed.add(chart);
        this.#groupAt(group).reload(chart);
        edited.push(this.#groupAt(group));
      });
    // The two above use the scratch room.
    const bytes = wasm.web_allocate(0, answer.length);
    if (!bytes) throw failure("memory");
    bytesAt(bytes).set(answer);
    const isSound = wasm.web_debugger_receive(this.#address, bytes, answer.length) !== 0;
    wasm.web_release(0, bytes, answer.length);
    for (const chart of this.#pushed) if (!chart.users && this.#pushed.delete(chart)) chart.destroy();
    for (const group of edited) queueMicrotask(() => this.#onEdit?.(group));
    return isSound;
  }

  async #post() {
    const size = scratch(Uint32Array.BYTES_PER_ELEMENT);
    const body = bytesAt(wasm.web_debugger_output(this.#address, size), heap().getUint32(size, true)).slice();
    wasm.web_debugger_sent(this.#address, body.length);
    const response = await fetch(this.#endpoint, {
      method: "POST",
      body,
      redirect: "error",
      signal: AbortSignal.timeout(MILLISECONDS.forAnAnswer),
    });
    const answer = new Uint8Array(await response.arrayBuffer());
    if (!response.ok)
      throw new StanceError("foreign", "not connected: the debugger refused the game; it may have another secret");
    return answer;
  }

  async #exchange() {
    const [origin, proof, key] = this.#url;
    try {
      if (!this.#endpoint && !wasm.web_debugger_begin(this.#address, passText(key))) throw failure("memory");
      this.#endpoint ||= `${origin}/game/${proof}/${1 + Math.floor(Math.random() * 2 ** 31)}`;
      const answer = await this.#post();
      if (this.#isDestroyed) return;
      const isSound = this.#receive(answer);
      this.status = textAt(wasm.stance_debugger_status(this.#address));
      if (!isSound) throw new StanceError("damaged", this.status);
      this.#exchangeIn(MILLISECONDS.betweenRequests);
    } catch (error) {
      if (this.#isDestroyed) return;
      this.status = error instanceof StanceError ? error.message : "not connected: no debugger answers";
      this.#endpoint = "";
      wasm.web_debugger_end(this.#address);
      this.#exchangeIn(MILLISECONDS.betweenTries);
    }
  }

  /** @param {number} milliseconds */
  #exchangeIn(milliseconds) {
    this.#timer = setTimeout(() => this.#exchange(), milliseconds);
    // In node, it must not keep a game from ending.
    this.#timer.unref?.();
  }

  destroy() {
    if (this.#isDestroyed) return;
    this.#isDestroyed = true;
    this.status = "destroyed";
    clearTimeout(this.#timer);
    // A predicate may be calling this, in the middle of a tick that the debugger takes part in.
    queueMicrotask(() => wasm.web_debugger_destroy(this.#address));
  }
}

/** @type {typeof Stance.attachDebugger} */
export async function attachDebugger({ url = globalThis.process?.env.STANCE_DEBUG, ...options } = {}) {
  const parts = URL_FORM.exec(String(url).trim());
  if (!parts) throw new StanceError("argument", "give the URL that 'stance debug' prints, as `url` or in STANCE_DEBUG");
  await startWasm();
  return new Debugger(parts.slice(1), options);
}
