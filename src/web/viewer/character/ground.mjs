// Follows root motion: where the character stands at the cursor.
//
// Only movement can be seen on a bare floor. So this adds up the travel between one cursor and the next, in
// either direction, and stands still over a long jump.
import { isBefore } from "../record/record.mjs";
import { SECOND } from "../record/trace.mjs";
/** @import { Moment, Record } from "../record/record.mjs" */
/** @import { Session } from "../record/session.mjs" */
/** @import { Place } from "./stage.d.mts" */

const LONGEST_MOVE = 10 * SECOND;

export class Ground {
  /** @type {Place} */
  #place = { x: 0, z: 0, yaw: 0 };
  /** @type {{ record?: Record, cursor: Moment }} */
  #last = { cursor: { segment: 0, time: 0 } };

  /** @param {Place} step @param {1 | -1} direction */
  #walk({ x, z, yaw }, direction) {
    const place = this.#place;
    const heading = place.yaw + (direction * yaw) / 2;
    place.x += direction * (x * Math.cos(heading) + z * Math.sin(heading));
    place.z += direction * (z * Math.cos(heading) - x * Math.sin(heading));
    place.yaw += direction * yaw;
  }

  /** @param {Session} session */
  placeAt(session) {
    const { record, cursor, chart } = session;
    const last = this.#last;
    this.#last = { record, cursor };
    const distance = Math.abs(cursor.time - last.cursor.time);
    if (record !== last.record || !distance || distance > LONGEST_MOVE || !chart.travels.length) return this.#place;
    const isBack = isBefore(cursor, last.cursor);
    const [from, to] = isBack ? [cursor, last.cursor] : [last.cursor, cursor];
    const steps = session.travelBetween(from, to).map((travel) => ({
      x: travel.get("root_x") ?? 0,
      z: travel.get("root_z") ?? 0,
      yaw: ((travel.get("root_yaw") ?? 0) * Math.PI) / 180,
    }));
    for (const step of isBack ? steps.reverse() : steps) this.#walk(step, isBack ? -1 : 1);
    return this.#place;
  }
}
