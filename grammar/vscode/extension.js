// Starts `stance lsp` for the charts that VS Code opens.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {import("vscode").ExtensionContext} context */
exports.activate = async (context) => {
  const command = vscode.workspace.getConfiguration("stance").get("path", "stance");
  const client = new LanguageClient(
    "stance",
    "Stance",
    { command, args: ["lsp"] },
    { documentSelector: [{ language: "chart" }] },
  );
  context.subscriptions.push(client);
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Could not run "${command} lsp". Set "stance.path" to the stance command.`);
  }
};
