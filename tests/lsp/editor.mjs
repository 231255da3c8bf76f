// An editor for tests: a scratch workspace, and a connection to `stance lsp`.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import assert from "node:assert/strict";
import { createMessageConnection } from "vscode-jsonrpc/node";

function positionAt(text, offset) {
  const lines = text.slice(0, offset).split(/\r\n|\n/);
  return { line: lines.length - 1, character: lines.at(-1).length };
}

function offsetAt(text, { line, character }) {
  return text.split("\n").slice(0, line).reduce((sum, passed) => sum + passed.length + 1, character);
}

export function textIn(text, range) {
  return text.slice(offsetAt(text, range.start), offsetAt(text, range.end));
}

export function applyEdits(text, edits) {
  const splice = (edited, { range, newText }) =>
    edited.slice(0, offsetAt(text, range.start)) + newText + edited.slice(offsetAt(text, range.end));
  return edits.toSorted((a, b) => offsetAt(text, b.range.start) - offsetAt(text, a.range.start)).reduce(splice, text);
}

class Editor {
  folder = mkdtempSync(join(tmpdir(), "stance é %20 "));
  server = spawn(process.env.STANCE, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
  connection = createMessageConnection(this.server.stdout, this.server.stdin);
  versions = new Map();
  published = new Map();
  registrations = [];

  uri(name) {
    return pathToFileURL(join(this.folder, name)).href;
  }

  save(name, text) {
    mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    writeFileSync(join(this.folder, name), text);
  }

  notify(method, name, params = {}) {
    const textDocument = { uri: this.uri(name), version: this.versions.get(name), ...params.textDocument };
    return this.connection.sendNotification(`textDocument/${method}`, { ...params, textDocument });
  }

  // Opens or changes a buffer. A `§` is taken out of the text, and gives the position that is returned.
  async type(name, marked) {
    const text = marked.replace("§", "");
    this.versions.set(name, (this.versions.get(name) ?? 0) + 1);
    if (this.versions.get(name) === 1) await this.notify("didOpen", name, { textDocument: { languageId: "chart", text } });
    else await this.notify("didChange", name, { contentChanges: [{ text }] });
    return positionAt(text, marked.indexOf("§"));
  }

  ask(method, name, params = {}) {
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: this.uri(name) }, ...params });
  }

  async askAt(method, marked, params = {}) {
    return this.ask(method, "main.chart", { position: await this.type("main.chart", marked), ...params });
  }

  // The server answers in order, so after a request all that came before it has been published.
  async diagnostics(name) {
    await this.ask("documentSymbol", name);
    return this.published.get(this.uri(name));
  }

  async errors(name) {
    return (await this.diagnostics(name)).filter((item) => item.severity === 1);
  }
}

// Starts an editor that has these files on disk, and checks at the end of the test that the server exits cleanly.
export async function startEditor(context, files = {}, capabilities = {}, root = "") {
  const editor = new Editor();
  const { connection, server } = editor;
  for (const [name, text] of Object.entries(files)) editor.save(name, text);
  connection.onNotification("textDocument/publishDiagnostics", ({ uri, diagnostics }) => {
    editor.published.set(uri, diagnostics);
  });
  connection.onRequest("client/registerCapability", ({ registrations }) => {
    editor.registrations.push(...registrations);
  });
  connection.listen();
  const exited = once(server, "exit");
  context.after(async () => {
    rmSync(editor.folder, { recursive: true });
    await connection.sendRequest("shutdown");
    await connection.sendNotification("exit");
    assert.deepEqual(await exited, [0, null]);
    connection.dispose();
  });
  const answer = await connection.sendRequest("initialize", { processId: null, rootUri: editor.uri(root), capabilities });
  editor.offered = answer.capabilities;
  await connection.sendNotification("initialized", {});
  return editor;
}
