// The page under `stance debug`: it follows saved edits, and an instance in a game.
import { byId, setText } from "../dom.mjs";
import { connectFiles } from "../panels/files.mjs";
import { Player } from "../record/player.mjs";
import { Session } from "../record/session.mjs";
import { loadVersion } from "../versions.mjs";
import { Viewer } from "../viewer.mjs";
import { Feed } from "./feed.mjs";
import { WatchedInstance } from "./game.mjs";
import { showProblems } from "./problems.mjs";
import { Subjects } from "./subjects.mjs";
/** @import { ChartMessage, Command, ListedGame, Message, Watching } from "./protocol.d.mts" */

/** @param {string} path @param {RequestInit} [request] */
async function ask(path, request) {
  const response = await fetch(path, request);
  if (!response.ok) throw new Error((await response.text()).trim());
  return response;
}

/** @param {number} version */
async function fetchVersion(version) {
  return loadVersion(await (await ask(`versions/${version}`)).json());
}

export class Debugger {
  /** @type {ChartMessage[]} */
  #charts = [];
  /** @type {ListedGame[]} */
  #games = [];
  /** What the session runs. */
  #shown = { chart: 0, version: /** @type {number | null} */ (null) };
  /** None until a chart is without errors. @type {Viewer | undefined} */
  #viewer;
  /** @type {WatchedInstance | undefined} */
  #watched;
  #subjects = new Subjects(
    (command) => this.#send(command),
    (chart) => this.#queue(() => this.#showAlone(chart)),
  );
  /** Each message is handled after the one before, though that may have to fetch a version. Commands go out in order too. */
  #queues = { incoming: Promise.resolve(), outgoing: Promise.resolve() };
  #isConnected = true;
  /** What the last edit or the game has left to say. */
  #note = "";
  #errorCount = 0;

  constructor() {
    document.body.classList.add("debugging");
    const events = new EventSource("events");
    events.onmessage = ({ data }) => this.#queue(() => this.#receive(JSON.parse(data)));
    events.onopen = events.onerror = ({ type }) =>
      this.#queue(() => {
        this.#isConnected = type === "open";
        if (!this.#isConnected) this.#receive({ kind: "games", games: [] });
      });
    byId("game-live").onclick = () => this.#viewer?.goLive();
  }

  /** @param {unknown} error */
  #complain = (error) => {
    const { message } = /** @type {Error} */ (error);
    if (this.#viewer) this.#viewer.tell(message);
    else setText(byId("alert"), message);
  };

  /** @param {() => void | Promise<void>} work */
  #queue(work) {
    this.#queues.incoming = this.#queues.incoming
      .then(work)
      .catch(this.#complain)
      .then(() => this.#draw());
  }

  /** @param {Command} command */
  #send(command) {
    const post = async () =>
      void (await ask("command", {
        method: "POST",
        headers: { "content-type": "application/json" },
        body: JSON.stringify(command),
      }));
    this.#queues.outgoing = this.#queues.outgoing.then(post).catch(this.#complain);
  }

  /** @param {Message} message */
  async #receive(message) {
    const watched = "game" in message && message.game === this.#watched?.watching.game ? this.#watched : undefined;
    if (message.kind === "chart") await this.#takeEdit(message);
    if (message.kind === "games") this.#takeGames(message.games);
    if (message.kind === "watching" && message.handle) await this.#watch(message);
    if (message.kind === "watching" && !message.handle && watched)
      this.#leaveGame("The instance is no longer watched.");
    if (message.kind === "record" && watched)
      this.#viewer?.receive((follows) => watched.feed.take(message.text, follows));
    if (message.kind === "control" && watched) Object.assign(watched, { isPaused: message.paused, held: message.held });
    if (message.kind === "control") this.#viewer?.draw();
    if (message.kind === "refused") throw new Error(message.message);
  }

  /** @param {ChartMessage} message */
  async #takeEdit(message) {
    const { chart, version } = message;
    this.#charts[chart] = message;
    if (chart !== this.#shown.chart) return;
    this.#errorCount = showProblems(message);
    if (this.#watched || version === null || version === this.#shown.version) return;
    const player = new Player(await fetchVersion(version));
    this.#shown = { chart, version };
    if (!this.#viewer) return this.#start(player);
    const { session } = this.#viewer;
    this.#viewer.change(() => {
      const skipped = session.moveTo(player);
      this.#note = skipped
        ? `The edit has no place for ${skipped} of the recorded inputs and events, so they are left out.`
        : "";
    });
  }

  /** @param {Player} player */
  #start(player) {
    this.#viewer = new Viewer(new Session(player));
    connectFiles(this.#viewer, undefined);
    this.#viewer.begin();
  }

  /** @param {number} chart */
  async #showAlone(chart) {
    const { version } = this.#charts[chart];
    const game = this.#watched?.watching.game;
    if (game !== undefined) this.#send({ do: "unwatch", game });
    this.#leaveGame("");
    if (chart === this.#shown.chart && game === undefined) return;
    this.#shown = { chart, version };
    this.#errorCount = showProblems(this.#charts[chart]);
    if (version === null) return;
    const player = new Player(await fetchVersion(version));
    if (this.#viewer) this.#viewer.change(() => this.#viewer?.session.startOn(player));
    else this.#start(player);
  }

  /** @param {ListedGame[]} games */
  #takeGames(games) {
    this.#games = games;
    const game = this.#watched?.watching.game;
    if (game !== undefined && !games.some((other) => other.game === game)) this.#leaveGame("The game has left.");
  }

  /** @param {Watching} watching */
  async #watch(watching) {
    const { game, group, handle, chart } = watching;
    const version = chart === null ? null : (watching.version ?? this.#charts[chart].version);
    if (chart === null || version === null) throw new Error("The instance can be shown once its chart has no errors.");
    const loaded = await fetchVersion(version);
    const before = this.#watched?.watching;
    this.#shown = { chart, version };
    this.#errorCount = showProblems(this.#charts[chart]);
    this.#note =
      watching.version === null
        ? "The game runs another version of this chart, so what you see may be wrong. Push the edit, or build the game's table again."
        : "";
    if (this.#watched && before?.game === game && before.group === group && before.handle === handle) {
      this.#watched.watching = watching;
      return before.version === watching.version ? loaded.destroy() : this.#watched.feed.reload(loaded);
    }
    if (before && before.game !== game) this.#send({ do: "unwatch", game: before.game });
    if (!this.#viewer) this.#start(new Player(await fetchVersion(version)));
    const viewer = /** @type {Viewer} */ (this.#viewer);
    this.#watched = new WatchedInstance(watching, new Feed(viewer.session, new Player(loaded)), (command) =>
      this.#send(command),
    );
    viewer.attach(this.#watched);
  }

  /** The record stays, and the page goes on from it alone. @param {string} note */
  #leaveGame(note) {
    if (!this.#watched) return;
    this.#watched = undefined;
    this.#note = note && `${note} Its record stays, and now runs in this page.`;
    this.#viewer?.attach(undefined);
  }

  #describeSubject() {
    const { game, group, handle } = this.#watched?.watching ?? {};
    const listed = this.#games.find((other) => other.game === game)?.groups.find((other) => other.group === group);
    const instance = listed?.instances.find((other) => other.handle === handle);
    return this.#watched
      ? [listed?.name, instance && (instance.name || `slot ${instance.slot}`)].filter(Boolean).join(" · ")
      : "Alone";
  }

  #draw() {
    const count = this.#errorCount;
    const errors = `The saved chart has ${count} ${count > 1 ? "errors" : "error"}.${this.#viewer ? " Its last good version runs on." : ""}`;
    const lost = "'stance debug' has stopped. If you start it again, open the address that it prints.";
    setText(
      byId("status"),
      [this.#isConnected ? "" : lost, count ? errors : "", this.#note].filter(Boolean).join("\n"),
    );
    this.#subjects.draw(this.#charts, this.#games, this.#describeSubject());
    this.#watched?.draw(this.#charts[this.#shown.chart].version);
  }
}
