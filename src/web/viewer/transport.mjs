// Moves the session through time: play, pause, step, speed and scrubbing, by button or by key.
import { byId, fieldById, setText } from "./dom.mjs";
import { MILLISECOND, SECOND } from "./trace.mjs";
/** @import { Session } from "./session.mjs" */

/** A tab that was hidden does not catch up. */
const LONGEST_FRAME_MS = 100;

/** The button that each key presses. @type {Record<string, string | undefined>} */
const SHORTCUTS = {
  " ": "play",
  p: "play",
  ArrowLeft: "step-back",
  ",": "step-back",
  ArrowRight: "step",
  ".": "step",
  "[": "jump-back",
  "]": "jump",
  r: "restart",
};

/** Whether the focused control has its own use for a key. @param {KeyboardEvent} event */
function belongsToControl({ target, key }) {
  if (!(target instanceof Element)) return false;
  if (target.matches("select, input[type=number]")) return true;
  if (key === " ") return target.matches("button, summary, input[type=checkbox]");
  return key.startsWith("Arrow") && target.matches("input[type=range]:not(#scrubber), #source, #trace");
}

export class Transport {
  #session;
  #change;
  /** The request for the next frame, while playing. */
  #frame = 0;

  /** @param {Session} session @param {(move: () => void) => void} change Makes a move, and redraws. */
  constructor(session, change) {
    this.#session = session;
    this.#change = change;
    byId("play").onclick = () => change(() => (this.#frame ? this.pause() : this.play()));
    byId("restart").onclick = () => change(() => session.restart());
    byId("step").onclick = () => this.#pauseAnd(() => session.step(1));
    byId("step-back").onclick = () => this.#pauseAnd(() => session.step(-1));
    byId("jump").onclick = () => this.#pauseAnd(() => session.jump(1));
    byId("jump-back").onclick = () => this.#pauseAnd(() => session.jump(-1));
    const scrubber = fieldById("scrubber");
    scrubber.oninput = () => this.seek(Number(scrubber.value) * MILLISECOND);
    document.addEventListener("keydown", (event) => {
      const button = SHORTCUTS[event.key];
      if (!button || event.ctrlKey || event.metaKey || event.altKey || belongsToControl(event)) return;
      event.preventDefault();
      byId(button).click();
    });
  }

  /** @param {() => void} move */
  #pauseAnd(move) {
    this.pause();
    this.#change(move);
  }

  /** @param {number} time */
  seek(time) {
    this.#pauseAnd(() => this.#session.seek(time));
  }

  // Time moves in whole milliseconds, which keeps a saved scenario readable.
  play() {
    let [before, owed] = [NaN, 0];
    const advance = (/** @type {number} */ now) => {
      this.#frame = requestAnimationFrame(advance);
      owed += Math.min(now - before || 0, LONGEST_FRAME_MS) * Number(fieldById("speed").value);
      before = now;
      const whole = Math.floor(owed);
      owed -= whole;
      if (whole) this.#change(() => this.#session.advance(whole * MILLISECOND));
    };
    this.#frame ||= requestAnimationFrame(advance);
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }

  draw() {
    const { cursor, end } = this.#session;
    const clock = `${(cursor.time / SECOND).toFixed(3)} s`;
    setText(byId("play"), this.#frame ? "Pause" : "Play");
    setText(byId("clock"), clock);
    const scrubber = fieldById("scrubber");
    scrubber.max = String(Math.ceil(end.time / MILLISECOND));
    scrubber.value = String(Math.ceil(cursor.time / MILLISECOND));
    scrubber.ariaValueText = clock;
  }
}
