// Answers "why not now?" for a transition, at the session's cursor.
//
// Which line wins an event is not worked out here: the event is sent to the real runtime, and then taken back.
import { describeTransition, lineage, pathOf } from "../diagram/levels.mjs";
import { formatStimulus, formatValue, valueOf } from "../record/trace.mjs";
import { GuardReader } from "./guards.mjs";
/** @import { DrawnTransition, ViewerData } from "../data.d.mts" */
/** @import { Send } from "../record/scenario.mjs" */
/** @import { Session } from "../record/session.mjs" */
/** @import { Apply } from "./guards.mjs" */

/**
 * "waiting" means that only the trigger is missing, and "inactive" that the line's state is not active.
 * `winner` is the line that is taken in its place.
 * @typedef {"taken" | "waiting" | "blocked" | "inactive"} Verdict
 * @typedef {{ transition: number, verdict: Verdict, reasons: string[], winner?: number }} Answer
 */

const REASON_LIMIT = 8;

/** The transitions that would enter a state. @param {ViewerData} data @param {number} id */
export function waysInto(data, id) {
  const { states, transitions } = data;
  const line = lineage(data, id);
  const entersByDefault = (/** @type {number} */ child) => {
    const { isParallel, initial } = states[states[child].parent];
    return isParallel || initial.some((first) => lineage(data, first).includes(child));
  };
  const leadsIn = (/** @type {number} */ source, /** @type {number} */ target) => {
    const path = lineage(data, target);
    if (path.includes(id) || (states[target].number < 0 && line.includes(states[target].parent))) return true;
    // A target in one region of a parallel, from outside it, enters the other regions too.
    const depth = line.findLastIndex((state) => path.includes(state));
    const entered = line[depth];
    const isEntered = entered === target || (states[entered].isParallel && !lineage(data, source).includes(entered));
    return isEntered && line.slice(depth + 1).every(entersByDefault);
  };
  return transitions.flatMap(({ source, targets }, index) =>
    targets.some((target) => leadsIn(source, target)) && !lineage(data, source).includes(id) ? [index] : [],
  );
}

export class Why {
  #data;
  #session;
  #apply;
  #usualSend;

  /**
   * @param {ViewerData} data @param {Session} session @param {Apply} apply
   * @param {(event: string) => Send} usualSend Gives the arguments for an event that was not just sent.
   */
  constructor(data, session, apply, usualSend) {
    this.#data = data;
    this.#session = session;
    this.#apply = apply;
    this.#usualSend = usualSend;
  }

  /** @param {number} id */
  #isActive(id) {
    const { number, parent } = this.#data.states[id];
    const { hero, chart } = this.#session;
    return hero.in(chart.states[number < 0 ? this.#data.states[parent].number : number]);
  }

  /** The outermost that is not active, of a state and those around it. @param {number} id */
  #outermostInactive(id) {
    return lineage(this.#data, id).find((outer) => !this.#isActive(outer));
  }

  /** A sentence if a state depends on a pick by `chance` or `score`, which no line explains. @param {number} id */
  describePick(id) {
    const { states } = this.#data;
    const { name, parent, pickedBy } = states[this.#outermostInactive(id) ?? 0];
    return pickedBy && `${states[parent].name} picks a child by ${pickedBy} only as it is entered, and is not in ${name}. `;
  }

  /** @param {number} source It is not active. */
  #describeInactive(source) {
    const { states } = this.#data;
    const outermost = this.#outermostInactive(source) ?? source;
    const instead = states.findIndex(
      ({ parent, number }, id) => parent === states[outermost].parent && number >= 0 && this.#isActive(id),
    );
    return `${states[source].name} is not active${instead > 0 ? ` (${pathOf(this.#data, instead)} is)` : ""}`;
  }

  /** @param {DrawnTransition} line @param {Send} [send] */
  #falseTerms({ guard }, send) {
    const reader = new GuardReader(this.#data, this.#session.hero, this.#apply, send?.args.map(valueOf));
    const terms = guard === undefined ? [] : [...new Set(reader.obstacles(guard))];
    const more = terms.length - REASON_LIMIT;
    return more > 0 ? [...terms.slice(0, REASON_LIMIT), `and ${more} more`] : terms;
  }

  /** @param {number} transition @param {Send} [send] @returns {Answer | undefined} */
  #obstacle(transition, send) {
    if (this.#session.hero.done) return { transition, verdict: "blocked", reasons: ["the chart is done"] };
    const line = this.#data.transitions[transition];
    const terms = this.#falseTerms(line, send);
    if (!this.#isActive(line.source))
      return { transition, verdict: "inactive", reasons: [this.#describeInactive(line.source), ...terms] };
    return terms.length ? { transition, verdict: "blocked", reasons: terms } : undefined;
  }

  /** @param {number} transition @param {number} winner @param {string} verb @returns {Answer} */
  #lostTo(transition, winner, verb) {
    const reason = `line ${this.#data.transitions[winner].place.first} ${verb}: ${describeTransition(this.#data, winner)}`;
    return { transition, verdict: "blocked", reasons: [reason], winner };
  }

  /** @param {number} transition @param {Send} send @param {boolean} wasSent @returns {Answer} */
  #tryEvent(transition, send, wasSent) {
    const { player, chart } = this.#session;
    const obstacle = this.#obstacle(transition, send);
    if (wasSent && obstacle?.verdict === "inactive")
      obstacle.reasons[0] = `as ${send.name} comes, ${obstacle.reasons[0]}`;
    if (obstacle) return obstacle;
    const taken = player
      .listenTo(() => {
        player.apply(send);
        player.tick(0);
      })
      .flatMap((report) => (report.kind === "transition" ? [report.index] : []));
    const event = chart.events.findIndex(({ name }) => name === send.name);
    const winner = taken.find((other) => this.#data.transitions[other].events.includes(event));
    if (!taken.includes(transition) && winner !== undefined) return this.#lostTo(transition, winner, "wins");
    if (wasSent) return { transition, verdict: "taken", reasons: [`it took ${send.name}`] };
    return {
      transition,
      verdict: "waiting",
      reasons: [`it would take ${formatStimulus(send, chart).slice("send ".length)}`],
    };
  }

  /**
   * An event that was sent at the cursor is judged as it arrived.
   * @param {number} transition @param {Send} send @returns {Answer}
   */
  #forSend(transition, send) {
    const session = this.#session;
    const kept = session.sends.includes(send) && session.record.keptInPlaceOf(session.cursor, send);
    if (kept)
      return { transition, verdict: "blocked", reasons: [`${kept}, of the same group, took the place of ${send.name}`] };
    return session.borrowPlayer(() => {
      const wasSent = session.record.showBefore(session.cursor, send);
      return this.#tryEvent(transition, send, wasSent);
    });
  }

  /** @param {number} transition @param {string} event @param {Send} [send] The latest of it. @returns {Answer} */
  forEvent(transition, event, send = this.#usualSend(event)) {
    const { takenNow, sends } = this.#session;
    const isTaken = !sends.includes(send) && takenNow.includes(transition);
    return isTaken ? this.forTransition(transition) : this.#forSend(transition, send);
  }

  /** @param {number} transition @returns {Answer} */
  #forEvents(transition) {
    const { chart, sends } = this.#session;
    const names = this.#data.transitions[transition].events.map((event) => chart.events[event].name);
    const sent = sends.find(({ name }) => names.includes(name));
    const answers = (sent ? [sent] : names.map(this.#usualSend)).map((send) => this.#forSend(transition, send));
    return answers.find(({ verdict }) => verdict === "waiting") ?? answers[0];
  }

  /** Its state is active and its guard is true. @param {number} transition @returns {Answer} */
  #forWhen(transition) {
    const { transitions } = this.#data;
    const { source } = transitions[transition];
    const first = transitions.findIndex(
      (line) => line.source === source && line.trigger === "when" && !this.#falseTerms(line).length,
    );
    if (first < transition) return this.#lostTo(transition, first, "holds, and hides it");
    return { transition, verdict: "taken", reasons: ["it holds: its guard is true, and its target is active"] };
  }

  /** @param {number} transition @returns {Answer} */
  #forTimer(transition) {
    const timer = this.#session.hero.timers().find((running) => running.transition === transition);
    const wait = timer ? `it is due in ${formatValue({ type: "duration" }, timer.left)}` : "its moment has passed";
    const obstacle = this.#obstacle(transition);
    if (obstacle?.verdict === "inactive") return obstacle;
    return {
      transition,
      verdict: timer && !obstacle ? "waiting" : "blocked",
      reasons: [wait, ...(obstacle?.reasons ?? [])],
    };
  }

  /** @param {number} transition @returns {Answer} */
  #forMarker(transition) {
    const { marker = "", layer } = this.#data.transitions[transition];
    const playing = this.#session.hero
      .pose()
      .filter((sample) => !sample.outgoing && (layer ?? sample.layer) === sample.layer);
    const clip = this.#data.clips.find(
      ({ name, markers }) => markers.includes(marker) && playing.some((sample) => sample.clip === name),
    );
    return clip
      ? { transition, verdict: "waiting", reasons: [`it waits for ${clip.name} to pass ${marker}`] }
      : {
          transition,
          verdict: "blocked",
          reasons: [`no clip that plays${layer ? ` on ${layer}` : ""} has the marker ${marker}`],
        };
  }

  /** @param {number} transition @returns {Answer} */
  forTransition(transition) {
    const { trigger, source } = this.#data.transitions[transition];
    if (this.#session.takenNow.includes(transition))
      return { transition, verdict: "taken", reasons: ["it was taken at this instant"] };
    if (trigger === "event") return this.#forEvents(transition);
    if (trigger === "after" || trigger === "every") return this.#forTimer(transition);
    const obstacle = this.#obstacle(transition);
    if (obstacle) return obstacle;
    if (trigger === "when") return this.#forWhen(transition);
    if (trigger === "marker") return this.#forMarker(transition);
    const reason =
      trigger === "done"
        ? `it waits for ${this.#data.states[source].name} to complete`
        : "it has run, and runs again once its guard has been false";
    return { transition, verdict: "waiting", reasons: [reason] };
  }
}
