# Packs the VS Code extension, with the client library that it needs.

EXTENSION_FILES := $(wildcard grammar/vscode/*) LICENSE

.PHONY: vscode
vscode: $(BUILD)/stance.vsix ## pack the VS Code extension

$(BUILD)/stance.vsix: $(EXTENSION_FILES) | npm-packages
	@mkdir -p $(BUILD)/vscode && cp $(EXTENSION_FILES) $(BUILD)/vscode
	cd $(BUILD)/vscode && npm install --no-package-lock --no-audit --no-fund --ignore-scripts --loglevel=error
	cd $(BUILD)/vscode && "$(abspath $(NPM_BIN))/vsce" package --allow-missing-repository --out ../stance.vsix
