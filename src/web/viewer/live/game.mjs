// The watched instance in a game: what the controls send to it, and the buttons that pause and step it.
import { byId, fieldById, setText } from "../dom.mjs";
/** @import { Literal, Stimulus } from "../record/scenario.mjs" */
/** @import { Feed } from "./feed.mjs" */
/** @import { Command, Watching } from "./protocol.d.mts" */

/** @param {Literal} value */
function sendable(value) {
  return typeof value === "bigint" ? { flicks: Number(value) } : value;
}

export class WatchedInstance {
  isPaused = false;
  /** The inputs that the page holds at a value. @type {string[]} */
  held = [];
  #send;

  /** @param {Watching} watching @param {Feed} feed @param {(command: Command) => void} send */
  constructor(watching, feed, send) {
    const { game, group } = watching;
    this.watching = watching;
    this.feed = feed;
    this.#send = send;
    byId("game-pause").onclick = () => send({ do: this.isPaused ? "resume" : "pause", game });
    byId("game-step").onclick = () => send({ do: "step", game });
    byId("game-push").onclick = () => send({ do: "push", game, group });
  }

  /** @param {Stimulus[]} stimuli @param {(name: string) => boolean} isVar */
  act(stimuli, isVar) {
    const { game } = this.watching;
    for (const stimulus of stimuli) {
      if (stimulus.kind === "send")
        this.#send({ do: "send", game, name: stimulus.name, arguments: stimulus.args.map(sendable) });
      if (stimulus.kind === "set")
        this.#send({
          do: isVar(stimulus.name) ? "set" : "hold",
          game,
          name: stimulus.name,
          value: sendable(stimulus.value),
        });
    }
  }

  /** @param {string} name */
  release(name) {
    this.#send({ do: "release", game: this.watching.game, name });
  }

  /** @param {number | null} latest The newest version of its chart. */
  draw(latest) {
    setText(byId("game-pause"), this.isPaused ? "Resume instance" : "Pause instance");
    fieldById("game-push").disabled = latest === null || latest === this.watching.version;
  }
}
