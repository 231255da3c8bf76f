// Starts the viewer on the charts that its page holds, or on those that `stance debug` serves.
import { byId, setText } from "./dom.mjs";
import { Debugger } from "./live/debugger.mjs";
import { connectFiles } from "./panels/files.mjs";
import { connectTheme } from "./panels/frame.mjs";
import { connectKeys } from "./panels/keys.mjs";
import { Player } from "./record/player.mjs";
import { Session } from "./record/session.mjs";
import { dataOf, loadVersion } from "./versions.mjs";
import { Viewer } from "./viewer.mjs";
/** @import { PageData } from "./data.d.mts" */

/** @param {PageData} page */
async function start({ versions, scenario }) {
  const [first, ...others] = await Promise.all(versions.map(loadVersion));
  const session = new Session(
    new Player(first, new Map(others.map((chart) => [dataOf(chart).reloadedAs ?? "", chart]))),
  );
  const viewer = new Viewer(session);
  connectFiles(viewer, scenario);
  if (!scenario) viewer.begin();
}

connectTheme();
connectKeys();
try {
  /** @type {PageData} */
  const page = JSON.parse(byId("data").textContent ?? "");
  if (page.live) new Debugger();
  else await start(page);
} catch (error) {
  setText(byId("alert"), `The chart cannot run here: ${error}`);
}
