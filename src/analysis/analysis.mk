# The linter.

$(BUILD)/obj/src/cli/lint.o $(BUILD)/lint/src/cli/lint.c.ok: INCLUDES += -DPROJECT_VERSION='"$(VERSION)"'
$(BUILD)/obj/src/cli/lint.o: Makefile

.PHONY: lint-manual
lint-manual: $(BUILD)/stance ## rewrite the rules in docs/lint.md from src/analysis/rules.c
	{ sed '/^### /,$$d' docs/lint.md && $< lint --explain all; } > $(BUILD)/lint.md
	mv $(BUILD)/lint.md docs/lint.md
