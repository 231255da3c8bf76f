// Loads scenarios: the page's own, and files that are picked or dropped. Saves the record as one.
import { byId, fieldById, html } from "./dom.mjs";
import { replayScenario, writeScenario } from "./replay.mjs";
import { decodeText, readScenarios } from "./scenario.mjs";
/** @import { PageData, ViewerData } from "./data.d.mts" */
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

/** @param {File} file */
async function readText(file) {
  if (file.size > SCENARIO_SIZE_LIMIT) throw new RangeError("it is larger than the limit of 16 MiB");
  return decodeText(new Uint8Array(await file.arrayBuffer()));
}

/** @param {string} text @param {ViewerData[]} versions @param {number} fps */
function scenariosIn(text, versions, fps) {
  const constants = new Map(
    versions.map(({ reloadedAs, constants: list }) => [
      reloadedAs,
      new Map(list.map(({ name, value, flicks }) => [name, value ?? BigInt(flicks ?? 0)])),
    ]),
  );
  const scenarios = readScenarios(text, fps, (reloaded) => constants.get(reloaded) ?? new Map());
  if (!scenarios.length) throw new RangeError("it holds no commands");
  return scenarios;
}

/**
 * @param {PageData} page @param {Session} session
 * @param {(message: string) => void} onLoad @param {(message: string) => void} onRefusal
 */
export function connectFiles(page, session, onLoad, onRefusal) {
  const picker = fieldById("file");
  const chooser = fieldById("scenarios");

  /** @param {string} name @param {string} text */
  function show(name, text) {
    const scenarios = scenariosIn(text, page.versions, session.firstChart.fps);
    const load = () => {
      const trouble = replayScenario(session, scenarios[Number(chooser.value)]);
      onLoad(trouble && `${name} is loaded only up to ${trouble}`);
    };
    chooser.replaceChildren(
      ...scenarios.map(([first], index) =>
        html("option", { value: index }, [first.kind === "scenario" ? first.name : name]),
      ),
    );
    chooser.hidden = false;
    chooser.onchange = load;
    load();
  }

  /** @param {string} name @param {string | File} content */
  async function open(name, content) {
    try {
      show(name, typeof content === "string" ? content : await readText(content));
    } catch (error) {
      onRefusal(`${name}: ${/** @type {Error} */ (error).message}`);
    }
    picker.value = "";
  }

  const openFirst = (/** @type {FileList | null | undefined} */ files) => files?.[0] && open(files[0].name, files[0]);
  byId("load").onclick = () => picker.click();
  picker.onchange = () => openFirst(picker.files);
  document.ondragover = (event) => event.preventDefault();
  document.ondrop = (event) => {
    event.preventDefault();
    openFirst(event.dataTransfer?.files);
  };
  byId("save").onclick = () => download(`${session.firstChart.name}.recorded.scenario`, writeScenario(session));
  if (page.scenario) open(page.scenario.name, page.scenario.text);
}
