// Loads scenarios, by the button or by dropping a file on the page, and saves the record as one.
import { byId, fieldById, html } from "./dom.mjs";
import { decodeText, readScenarios } from "./scenario.mjs";
/** @import { ViewerData } from "./data.d.mts" */
/** @import { Session } from "./session.mjs" */

const SCENARIO_SIZE_LIMIT = 16 * 1024 * 1024;

/** @param {string} name @param {string} text */
function download(name, text) {
  const link = html("a", {
    href: URL.createObjectURL(new Blob([text], { type: "application/octet-stream" })),
    download: name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {File} file @param {ViewerData} data @param {number} fps */
async function readScenarioFile(file, data, fps) {
  if (file.size > SCENARIO_SIZE_LIMIT) throw new RangeError("it is larger than the limit of 16 MiB");
  const constants = new Map(data.constants.map(({ name, value, flicks }) => [name, value ?? BigInt(flicks ?? 0)]));
  const scenarios = readScenarios(decodeText(new Uint8Array(await file.arrayBuffer())), fps, constants);
  if (!scenarios.length) throw new RangeError("it holds no commands");
  return scenarios;
}

/**
 * @param {ViewerData} data @param {Session} session
 * @param {(message: string) => void} onLoad @param {(message: string) => void} onRefusal
 */
export function connectFiles(data, session, onLoad, onRefusal) {
  const picker = fieldById("file");
  const chooser = fieldById("scenarios");

  /** @param {File | undefined} file */
  async function open(file) {
    if (!file) return;
    const scenarios = await readScenarioFile(file, data, session.chart.fps).catch((error) => {
      onRefusal(`${file.name}: ${error.message}`);
    });
    picker.value = "";
    if (!scenarios) return;
    const load = () => {
      const trouble = session.load(scenarios[Number(chooser.value)]);
      onLoad(trouble && `${file.name} is loaded only up to ${trouble}`);
    };
    chooser.replaceChildren(
      ...scenarios.map(([first], index) =>
        html("option", { value: index }, [first.kind === "scenario" ? first.name : file.name]),
      ),
    );
    chooser.hidden = false;
    chooser.onchange = load;
    load();
  }

  byId("load").onclick = () => picker.click();
  picker.onchange = () => open(picker.files?.[0]);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    open(event.dataTransfer?.files[0]);
  };
  byId("save").onclick = () => download(`${session.chart.name}.recorded.scenario`, session.text());
}
