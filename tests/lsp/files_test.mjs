// How the language server tells files apart, and counts in them, whatever way an editor names or sends them.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import test from "node:test";
import { applyEdits, startEditor, textIn } from "./editor.mjs";

const BOM = "\uFEFF";
const shared = "input speed: float";
const importer = (name) => `import "shared.chart"; chart ${name} { when speed > 1 -> a; state a }`;

test("renaming reaches closed importers in a workspace that is a link", async (t) => {
  const files = { "real/shared.chart": shared, "real/main.chart": importer("m"), "real/other.chart": importer("o") };
  for (const [root, opened] of [["link", "link"], ["link", "real"], ["real", "link"]]) {
    const editor = await startEditor(t, files, {}, root);
    symlinkSync("real", join(editor.folder, "link"));
    const position = await editor.type(`${opened}/shared.chart`, "input §speed: float");
    const { changes } = await editor.ask("rename", `${opened}/shared.chart`, { position, newName: "pace" });
    const expected = ["main", "other", "shared"].map((name) => editor.uri(`${opened}/${name}.chart`));
    assert.deepEqual(Object.keys(changes).toSorted(), expected);
    assert.equal(applyEdits(importer("o"), changes[expected[1]]), importer("o").replace("speed", "pace"));
  }
});

test("an unsaved buffer counts, also when its importer reaches it through a link", async (t) => {
  const editor = await startEditor(t, { "real/shared.chart": shared });
  symlinkSync("real", join(editor.folder, "link"));
  await editor.type("link/main.chart", importer("m"));
  await editor.type("real/shared.chart", "input pace: float");
  assert.deepEqual((await editor.errors("link/main.chart")).map(({ code }) => code), ["unknown-value"]);
});

test("a U+FEFF that the editor sends counts as a character of the first line", async (t) => {
  const editor = await startEditor(t);
  const text = `${BOM}chart c { state run { after 1s -> rnu } }`;
  await editor.type("main.chart", text);
  const [error] = await editor.errors("main.chart");
  assert.equal(textIn(text, error.range), "rnu");
  await editor.notify("didChange", "main.chart", { contentChanges: [{ range: error.range, text: "run" }] });
  assert.deepEqual(await editor.errors("main.chart"), []);
  const mended = text.replace("rnu", "run");
  const { changes } = await editor.ask("rename", "main.chart", { position: error.range.start, newName: "go" });
  assert.equal(applyEdits(mended, changes[editor.uri("main.chart")]), mended.replaceAll("run", "go"));
  const edits = await editor.askAt("formatting", `${BOM}chart c{}`);
  assert.equal(applyEdits(`${BOM}chart c{}`, edits), `${BOM}chart c {}\n`);
});

test("the BOM of a closed file does not count, since the editor will not show it", async (t) => {
  const editor = await startEditor(t, { "shared.chart": BOM + shared });
  const place = await editor.askAt("definition", importer("m").replace("speed", "§speed"));
  assert.equal(textIn(shared, place.range), "speed");
});

test("two spellings of a URI name one file", async (t) => {
  const editor = await startEditor(t);
  editor.uri = (name) => name;
  await editor.type("file:///C:/game/shared.chart", shared);
  const position = await editor.type("file:///c%3A/game/main.chart", importer("m").replace("speed", "§speed"));
  assert.deepEqual(await editor.errors("file:///c%3A/game/main.chart"), []);
  assert.equal((await editor.ask("definition", "file:///C:/game/m%61in.chart", { position })).uri, "file:///C:/game/shared.chart");
  await editor.notify("didClose", "file:///c%3a/game/shared.chart");
  assert.notDeepEqual(await editor.errors("file:///c%3A/game/main.chart"), []);
});

test("fixes go only to an editor that asks for their kind", async (t) => {
  const editor = await startEditor(t);
  await editor.type("main.chart", "chart c { state run { after 1s -> rnu } }");
  const [{ range }] = await editor.errors("main.chart");
  const cases = [[undefined, 1], [["quickfix"], 1], [["refactor", "quickfix"], 1], [["source.fixAll"], 0], [["quickfix.other"], 0]];
  for (const [only, count] of cases)
    assert.equal((await editor.ask("codeAction", "main.chart", { range, context: { diagnostics: [], only } })).length, count);
});
