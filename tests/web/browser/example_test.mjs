// The Three.js example, played in a browser.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { after, test } from "node:test";
import { BUILD } from "../tools.mjs";
import { launchBrowser } from "./tools.mjs";

const browser = await launchBrowser();
after(() => browser.close());

test("in the Three.js example the arms attack while the legs jump, and the hit lands", async (context) => {
  const server = spawn(process.execPath, ["examples/threejs/serve.mjs", join(BUILD, "threejs")]);
  context.after(() => server.kill());
  const [greeting] = await once(server.stdout, "data");
  const page = await browser.newPage();
  await page.setViewport({ width: 320, height: 200 });
  await page.goto(/http\S+/.exec(greeting)[0]);
  await page.waitForSelector("#pose ::-p-text(lower_body: idle)");
  await page.keyboard.down("Space");
  await page.keyboard.down("KeyX");
  await page.waitForFunction(
    () => document.getElementById("pose").textContent === "lower_body: jump\nupper_body: attack",
  );
  await page.waitForFunction(() => Number(document.getElementById("hits").textContent) > 0);
});
