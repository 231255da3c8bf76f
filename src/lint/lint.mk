# The linter.

.PHONY: lint-manual
lint-manual: $(BUILD)/stance ## rewrite the rules in docs/lint.md from src/analysis/rules.c
	{ sed '/^### /,$$d' docs/lint.md && $< lint --explain all; } > $(BUILD)/lint.md
	mv $(BUILD)/lint.md docs/lint.md
