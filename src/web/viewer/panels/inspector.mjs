// Says what is selected and, for each line that it stands for, why that is not taken at the cursor.
import { describeTransition, pathOf } from "../diagram/levels.mjs";
import { byId, html, setText } from "../dom.mjs";
import { formatStimulus, MILLISECOND } from "../record/trace.mjs";
import { waysInto } from "../why/why.mjs";
/** @import { ViewerData } from "../data.d.mts" */
/** @import { Key } from "../diagram/boxes.mjs" */
/** @import { Entry } from "../record/record.mjs" */
/** @import { Session } from "../record/session.mjs" */
/** @import { Answer, Why } from "../why/why.mjs" */

const ANSWER_LIMIT = 60;
const VERDICTS = ["taken", "waiting", "blocked", "inactive"];

/** What became of an event, from an entry on. @param {Entry[]} entries @param {Entry} from @param {string} event */
function describeLife(entries, from, event) {
  /** @type {string[]} */
  const life = [];
  for (const { report, time } of entries.slice(entries.indexOf(from))) {
    if (!report || !("event" in report) || report.event !== event) continue;
    // A new event first discards the one that was held before it.
    if (from.stimulus && !life.length && report.kind === "discarded" && report.by === event) continue;
    const verb = report.kind === "expired" ? "expired" : `was ${report.kind}`;
    const by = report.kind === "discarded" && report.by ? ` by ${report.by === event ? "a newer one" : report.by}` : "";
    life.push(verb + by + (time > from.time ? ` ${Math.round((time - from.time) / MILLISECOND)} ms later` : ""));
    if (report.kind !== "held") break;
  }
  return life.join(", and ");
}

export class Inspector {
  #data;
  #session;
  #why;
  /** What is drawn, so that it stays put while nothing changes. */
  #drawn = "";

  /** @param {ViewerData} data @param {Session} session @param {Why} why @param {(key: Key) => void} select */
  constructor(data, session, why, select) {
    this.#data = data;
    this.#session = session;
    this.#why = why;
    byId("why").onclick = ({ target }) => {
      const key = /** @type {Element} */ (target).closest("[data-key]")?.getAttribute("data-key");
      if (key) select(key);
    };
  }

  /** @param {number} transition */
  #describe(transition) {
    const { states, transitions } = this.#data;
    return `${states[transitions[transition].source].name}: ${describeTransition(this.#data, transition)}`;
  }

  /** @param {Answer} answer */
  #row({ transition, verdict, reasons, winner }) {
    const key = (/** @type {number | undefined} */ index) => ({ "data-key": index === undefined ? "" : `t${index}` });
    return html("div", { class: `answer ${verdict}` }, [
      html("code", key(transition), [this.#describe(transition)]),
      html(
        "ul",
        key(winner),
        reasons.map((reason) => html("li", {}, [reason])),
      ),
    ]);
  }

  /** @param {string} caption @param {Answer[]} [answers] None for what asks no question. */
  #show(caption, answers) {
    const drawn = JSON.stringify([caption, answers]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const rank = (/** @type {Answer} */ { verdict }) => VERDICTS.indexOf(verdict);
    const sorted = [...(answers ?? [])].sort((a, b) => rank(a) - rank(b));
    const more = sorted.length - ANSWER_LIMIT;
    setText(byId("caption"), caption);
    byId("deselect").hidden = byId("why").hidden = !answers;
    byId("why").replaceChildren(
      ...sorted.slice(0, ANSWER_LIMIT).map((answer) => this.#row(answer)),
      more > 0 ? `and ${more} more` : "",
    );
  }

  /** @param {number} id */
  #drawState(id) {
    const { hero, chart } = this.#session;
    const { states, transitions } = this.#data;
    const isActive = states[id].number >= 0 && hero.in(chart.states[states[id].number]);
    const lines = isActive
      ? transitions.flatMap(({ source }, index) => (source === id ? [index] : []))
      : waysInto(this.#data, id);
    const about = isActive
      ? `is active${lines.length ? ". Its lines:" : ", and has no lines"}`
      : `is not active. ${this.#why.describePick(id)}${lines.length ? "The ways into it:" : "No line leads into it"}`;
    this.#show(
      `${pathOf(this.#data, id)} ${about}`,
      lines.map((line) => this.#why.forTransition(line)),
    );
  }

  /** @param {Entry} entry A send, or a report of an event, at the cursor. */
  drawEvent(entry) {
    const { chart, record, sends } = this.#session;
    const { stimulus, report } = entry;
    const sent = stimulus?.kind === "send" ? stimulus : undefined;
    const name = sent?.name ?? (report && "event" in report ? report.event : "");
    const event = chart.events.findIndex((other) => other.name === name);
    const send = sent ?? sends.find((other) => other.name === name);
    // A held event has the arguments with which it was last sent.
    const held = record.entries.findLast(
      (other) => other.segment <= entry.segment && other.stimulus?.kind === "send" && other.stimulus.name === name,
    )?.stimulus;
    const answerFor = (/** @type {number} */ line) =>
      this.#why.forEvent(line, name, send ?? (held?.kind === "send" ? held : undefined));
    const answers = this.#data.transitions.flatMap(({ events }, line) =>
      events.includes(event) ? [answerFor(line)] : [],
    );
    const words = sent ? formatStimulus(sent, chart).slice("send ".length) : name;
    this.#show(
      `${words} ${describeLife(record.entries, entry, name)}${answers.length ? "" : ". No line is for it"}`,
      answers,
    );
  }

  /** @param {Key[]} selected @param {number | undefined} last The transition that was taken last. */
  draw(selected, last) {
    const numbers = selected.map((key) => Number(key.slice(1)));
    if (this.#session.isDespawned) this.#show("Despawned");
    else if (!selected.length)
      this.#show(
        last === undefined ? "Select a state or an arrow to ask: why not now?" : `Last · ${this.#describe(last)}`,
      );
    else if (selected[0][0] === "s") this.#drawState(numbers[0]);
    else
      this.#show(
        "Why not now?",
        numbers.map((line) => this.#why.forTransition(line)),
      );
  }
}
