// Loads scenarios: the page's own, and files that are picked or dropped. Saves the record as one.
import { byId, fieldById, html } from "../dom.mjs";
import { checkScenario, recordScenario, writeScenario } from "../record/replay.mjs";
import { decodeText, readScenarios, vocabularyOf } from "../record/scenario.mjs";
import { dataOf } from "../versions.mjs";
/** @import { PageData } from "../data.d.mts" */
/** @import { Session } from "../record/session.mjs" */
/** @import { Viewer } from "../viewer.mjs" */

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

/** Reads a file, and throws unless all of it is for this chart. @param {string} text @param {Session} session */
function scenariosIn(text, session) {
  const { player } = session;
  const scenarios = readScenarios(text, player.firstChart.fps, (reloaded) => {
    const chart = reloaded === undefined ? player.firstChart : player.versions.get(reloaded);
    return vocabularyOf(chart && dataOf(chart));
  });
  if (!scenarios.length) throw new RangeError("it holds no commands");
  session.borrowPlayer(() => scenarios.forEach((scenario) => checkScenario(player, scenario)));
  return scenarios;
}

/** @param {Viewer} viewer @param {PageData["scenario"]} own */
export function connectFiles(viewer, own) {
  const { session } = viewer;
  const picker = fieldById("file");
  const chooser = fieldById("scenarios");

  /** @param {string} name @param {string} text */
  function show(name, text) {
    const scenarios = scenariosIn(text, session);
    const load = () => {
      const { record, trouble } = recordScenario(session.player, scenarios[Number(chooser.value)]);
      session.replace(`loading ${name}`, record);
      viewer.timeline.fit();
      viewer.stopWith(trouble && `${name} is loaded only up to ${trouble}`);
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
      viewer.stopWith(`${name} was not loaded: ${/** @type {Error} */ (error).message}`);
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
  byId("save").onclick = () =>
    download(`${session.player.firstChart.name}.recorded.scenario`, writeScenario(session.record));
  if (own) open(own.name, own.text);
}
