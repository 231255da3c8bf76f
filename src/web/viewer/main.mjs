// Starts the viewer on the charts that its page holds.
import { byId, setText } from "./dom.mjs";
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
  if (!scenario && !session.faults.length && !matchMedia("(prefers-reduced-motion)").matches) viewer.transport.play();
}

connectTheme();
connectKeys();
try {
  await start(JSON.parse(byId("data").textContent ?? ""));
} catch (error) {
  setText(byId("alert"), `The chart cannot run here: ${error}`);
}
