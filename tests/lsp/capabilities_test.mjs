// An editor gets only what it has said that it understands.
import assert from "node:assert/strict";
import test from "node:test";
import { startEditor, textIn } from "./editor.mjs";

const chart = "event hurt\nchart hero { state idle { on §hurt -> idel } }";
const wholeChart = { start: { line: 0, character: 0 }, end: { line: 2, character: 0 } };

async function answersTo(t, textDocument) {
  const editor = await startEditor(t, {}, { textDocument });
  return {
    offered: editor.offered,
    hover: (await editor.askAt("hover", chart)).contents,
    offer: (await editor.askAt("completion", chart)).find(({ label }) => label === "hurt"),
    outline: await editor.ask("documentSymbol", "main.chart"),
    fixes: await editor.ask("codeAction", "main.chart", { range: wholeChart, context: { diagnostics: [] } }),
  };
}

test("an editor that has only the first form of each feature gets that form", async (t) => {
  const { offered, hover, offer, outline, fixes } = await answersTo(t, {
    hover: { contentFormat: ["plaintext"] },
    completion: {},
    documentSymbol: { hierarchicalDocumentSymbolSupport: false },
    codeAction: {},
    rename: {},
  });
  assert.deepEqual([offered.renameProvider, offered.codeActionProvider, fixes], [true, false, []]);
  assert.deepEqual([hover, offer.kind], [{ kind: "plaintext", value: "event hurt" }, 12]);
  assert.deepEqual(
    outline.map(({ name, kind, containerName }) => [name, kind, containerName]),
    [["hurt", 14, undefined], ["hero", 2, undefined], ["idle", 5, "hero"]],
  );
  assert.equal(textIn(chart.replace("§", ""), outline[2].location.range), "state idle { on hurt -> idel }");
});

test("an editor that has the later forms gets them", async (t) => {
  const { offered, hover, offer, outline, fixes } = await answersTo(t, {
    hover: { contentFormat: ["plaintext", "markdown"] },
    completion: { completionItemKind: { valueSet: [23] } },
    documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind: { valueSet: [24] } },
    codeAction: { codeActionLiteralSupport: { codeActionKind: { valueSet: ["quickfix"] } } },
    rename: { prepareSupport: true },
  });
  assert.deepEqual([offered.renameProvider, fixes.length], [{ prepareProvider: true }, 1]);
  assert.deepEqual([hover.kind, offer.kind, outline[0].kind, outline[1].children[0].name], ["markdown", 23, 24, "idle"]);
});

test("an editor is asked once to watch files, if it can be asked", async (t) => {
  for (const dynamicRegistration of [true, false]) {
    const editor = await startEditor(t, {}, { workspace: { didChangeWatchedFiles: { dynamicRegistration } } });
    await editor.connection.sendNotification("initialized", {});
    await editor.diagnostics("main.chart");
    assert.deepEqual(
      editor.registrations.map(({ method, registerOptions }) => [method, /\bglb\b/.test(registerOptions.watchers[0].globPattern)]),
      dynamicRegistration ? [["workspace/didChangeWatchedFiles", true]] : [],
    );
  }
});

test("no name in the outline is blank", async (t) => {
  const editor = await startEditor(t);
  await editor.type("main.chart", 'event " "');
  assert.equal((await editor.ask("documentSymbol", "main.chart"))[0].name, '" "');
});
