// Moves the session through time: play, pause, step, speed, scrubbing and undoing.
import { byId, fieldById, setText } from "../dom.mjs";
import { MILLISECOND, SECOND } from "../record/trace.mjs";
/** @import { Session } from "../record/session.mjs" */

/** A tab that was hidden does not catch up. */
const LONGEST_FRAME_MS = 100;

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
    byId("restart").onclick = () => change(() => session.isLive || session.restart());
    byId("step").onclick = () => this.#pauseAnd(() => session.step(1));
    byId("step-back").onclick = () => this.#pauseAnd(() => session.step(-1));
    byId("jump").onclick = () => this.#pauseAnd(() => session.jump(1));
    byId("jump-back").onclick = () => this.#pauseAnd(() => session.jump(-1));
    const scrubber = fieldById("scrubber");
    scrubber.oninput = () => this.seek(Number(scrubber.value) * MILLISECOND);
    byId("undo").onclick = () => this.#pauseAnd(() => session.undo());
    byId("redo").onclick = () => this.#pauseAnd(() => session.redo());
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
      if (whole && !(this.#session.isLive && this.#session.isAtEnd))
        this.#change(() => this.#session.advance(whole * MILLISECOND));
    };
    this.#frame ||= requestAnimationFrame(advance);
  }

  get isPlaying() {
    return this.#frame !== 0;
  }

  pause() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
  }

  draw() {
    const { cursor, record, undos, redos } = this.#session;
    const clock = `${(record.clockAt(cursor) / SECOND).toFixed(3)} s`;
    setText(byId("play"), this.#frame ? "Pause" : "Play");
    setText(byId("clock"), clock);
    const scrubber = fieldById("scrubber");
    scrubber.min = String(Math.floor(record.start.time / MILLISECOND));
    scrubber.max = String(Math.ceil(record.end.time / MILLISECOND));
    scrubber.value = String(Math.ceil(cursor.time / MILLISECOND));
    scrubber.ariaValueText = clock;
    for (const [verb, asides] of Object.entries({ Undo: undos, Redo: redos })) {
      const button = fieldById(verb.toLowerCase());
      button.disabled = !asides.length;
      button.title = `${verb} ${asides.at(-1)?.what ?? ""}`;
    }
  }
}
