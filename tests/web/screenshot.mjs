// Takes the manual's picture of the debugger, attached to a game: screenshot.mjs FILE.png
import { launchBrowser, see, setField, watchInstance, withDebugger } from "./browser/tools.mjs";
import { chartOfFile, runtime } from "./tools.mjs";

const CHART = "examples/love/fox.chart";

/** What the game does, by frame. The second jump comes too long before the landing. */
const MOVES = {
  20: (fox) => fox.set("steering", true),
  45: (fox) => fox.send("roll"),
  100: (fox) => fox.send("jump"),
  101: (fox) => fox.set("grounded", false),
  125: (fox) => fox.send("jump"),
  140: (fox) => fox.set("grounded", true),
  185: (fox) => fox.set("steering", false),
};

async function takePicture({ page, url }) {
  const foxes = (await chartOfFile(CHART)).createGroup();
  const fox = foxes.spawn("player");
  const link = await runtime.attachDebugger({ url, game: "meadow" });
  link.add(foxes, "foxes");
  await watchInstance(page, "player");
  for (let frame = 0; frame < 210; frame++) {
    MOVES[frame]?.(fox);
    foxes.tick(1 / 60);
  }
  await see(page, "#clock", "3.500");
  await setField(page, "#scrubber", 2400);
  await page.click("#trace .expired");
  await page.screenshot({ path: process.argv[2] });
  link.destroy();
}

const browser = await launchBrowser();
try {
  await withDebugger(browser, CHART, takePicture, { width: 1280, height: 900 });
} finally {
  await browser.close();
}
