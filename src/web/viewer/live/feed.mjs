// Adds to a session what a game's recorder sends, and keeps only the latest minutes of it.
import { endsInDespawn, Record } from "../record/record.mjs";
import { Replay } from "../record/replay.mjs";
import { readScenarios } from "../record/scenario.mjs";
/** @import * as Stance from "../../package/index.d.mts" */
/** @import { Player } from "../record/player.mjs" */
/** @import { Session } from "../record/session.mjs" */

/** Past this many segments and entries, the older half goes. */
export const FEED_LIMIT = 100_000;

export class Feed {
  #session;
  #player;
  #replay;

  /** The session takes the new record once that has something to show. @param {Session} session @param {Player} player */
  constructor(session, player) {
    this.#session = session;
    this.#player = player;
    this.#replay = this.#begin();
  }

  // The game may run a table that the page has not seen, so what does not fit is skipped.
  #begin() {
    return new Replay(new Record(this.#player), true);
  }

  /** The game has moved to another version. @param {Stance.Chart} chart */
  reload(chart) {
    const name = String(this.#player.versions.size);
    this.#player.versions.set(name, chart);
    this.#replay.take({ kind: "reload", name, isInGame: true });
  }

  /** @param {string} text Whole lines of a scenario. @param {boolean} follows Whether a cursor at the end stays there. */
  take(text, follows) {
    const session = this.#session;
    const staysAtEnd = follows && session.isAtEnd;
    session.borrowPlayer(() => {
      for (const command of readScenarios(text, this.#player.firstChart.fps).flat()) {
        if (command.kind === "scenario" && endsInDespawn(this.#replay.record.segments.at(-1)?.stimuli ?? []))
          this.#restart();
        else this.#replay.take(command);
      }
      // A paused instance does not tick, and an attached one is shown at once.
      if (!this.#replay.record.segments.length && /^load /m.test(text)) this.#replay.finish();
    });
    const { record } = this.#replay;
    if (!record.segments.length) return;
    if (record !== session.record) session.open(record, record.end);
    else if (staysAtEnd) session.goTo(record.end);
    if (record.size > FEED_LIMIT) this.#forget(record.segments.length >> 1);
  }

  /** A rollback has brought a despawned instance back. */
  #restart() {
    const { size } = this.#player.versions;
    this.#replay = this.#begin();
    if (size) this.#replay.take({ kind: "reload", name: String(size - 1), isInGame: true });
  }

  /** @param {number} count Of segments. */
  #forget(count) {
    const { record, cursor } = this.#session;
    const rest = (this.#replay.record = record.without(count));
    this.#session.open(
      rest,
      cursor.segment < count ? rest.start : { segment: cursor.segment - count, time: cursor.time },
    );
  }
}
