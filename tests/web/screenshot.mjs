// Takes the manual's picture of the viewer: screenshot.mjs FILE.png
import { launchBrowser, loadScenario, openViewer, setField } from "./browser/tools.mjs";
import { writeScratch } from "./tools.mjs";

const chart = "charts/combo.chart";
const scenario = `scenario "two strikes, then a hit"
  tick 300ms; send attack; tick 200ms; send attack; tick 400ms; send hit; tick 700ms`;

const browser = await launchBrowser();
try {
  const page = await openViewer(browser, chart);
  await page.setViewport({ width: 1280, height: 900 });
  await loadScenario(page, writeScratch("picture.scenario", scenario));
  await setField(page, "#scrubber", 730);
  await page.$eval("#zoom-fit", (button) => button.click());
  await page.screenshot({ path: process.argv[2] });
} finally {
  await browser.close();
}
