// The list from which the user picks what to look at: a chart alone, or an instance in a game.
import { byId, html, setText } from "../dom.mjs";
/** @import { ChartMessage, Command, ListedGame, ListedGroup } from "./protocol.d.mts" */

/** `key` is the same for as long as the row stands for the same thing. @typedef {{ key: string, kind: string, text: string, note?: string, act?: () => void }} Row */

export class Subjects {
  #send;
  #pickChart;
  /** The rows are kept, so that one can be clicked while the list changes. @type {Map<string, HTMLElement>} */
  #elements = new Map();

  /** @param {(command: Command) => void} send @param {(chart: number) => void} pickChart */
  constructor(send, pickChart) {
    this.#send = send;
    this.#pickChart = pickChart;
    addEventListener("click", ({ target }) => byId("subjects").contains(/** @type {Node} */ (target)) || this.#close());
  }

  #close() {
    byId("subjects").removeAttribute("open");
  }

  /** @param {ListedGame} game @param {ListedGroup} listed @returns {Row[]} */
  #groupRows({ game, name: gameName }, { group, name, chartName, chart, count, instances }) {
    const key = `${game} ${group}`;
    const heading = { key, kind: "heading", text: `${gameName} · ${name}`, note: `${count} of ${chartName}` };
    if (chart === null)
      return [
        heading,
        {
          key: `${key} foreign`,
          kind: "hint",
          text: `To look into it, give the chart ${chartName} to 'stance debug' too.`,
        },
      ];
    /** @param {string} text @param {number} slot @returns {Row} */
    const turnTo = (text, slot) => ({
      key: `${key} ${text}`,
      kind: "page",
      text,
      act: () => this.#send({ do: "list", game, group, slot }),
    });
    const pages =
      instances.length < count ? [turnTo("First", 0), turnTo("Next", (instances.at(-1)?.slot ?? -1) + 1)] : [];
    const rows = instances.map(({ handle, slot, name: own, states }) => ({
      key: `${key} ${handle}`,
      kind: "subject",
      text: own || `slot ${slot}`,
      note: states,
      act: () => this.#send({ do: "watch", game, group, handle }),
    }));
    return [heading, ...pages, ...rows];
  }

  /** @param {Row} row */
  #element({ key, kind, text, note = "", act }) {
    const element =
      this.#elements.get(key) ?? html(act ? "button" : "div", { class: kind }, [html("span"), html("small")]);
    setText(element.children[0], text);
    setText(element.children[1], note);
    element.onclick = () => {
      act?.();
      if (kind === "subject") this.#close();
    };
    return element;
  }

  /** @param {ChartMessage[]} charts @param {ListedGame[]} games @param {string} current What is looked at. */
  draw(charts, games, current) {
    const rows = [
      ...charts.map(({ chart, path }) => ({
        key: `chart ${chart}`,
        kind: "subject",
        text: path,
        note: "alone",
        act: () => this.#pickChart(chart),
      })),
      ...games.flatMap((game) => game.groups.flatMap((group) => this.#groupRows(game, group))),
      ...(games.length ? [] : [{ key: "none", kind: "hint", text: "No game is attached." }]),
    ];
    const before = [...this.#elements.keys()].join();
    this.#elements = new Map(rows.map((row) => [row.key, this.#element(row)]));
    if ([...this.#elements.keys()].join() !== before) byId("subject-list").replaceChildren(...this.#elements.values());
    setText(byId("subject"), current);
    setText(byId("game-count"), games.length ? `${games.length} ${games.length > 1 ? "games" : "game"}` : "");
  }
}
