# Formatting and linters.

APT_PACKAGES += clang clang-format clang-tidy
CLANG ?= clang
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

files_named = $(sort $(shell find grammar src include examples tests -type f \( $(1) \) 2>/dev/null))
FORMATTED_FILES = $(call files_named,-name '*.[ch]' -o -name '*.[ch]pp')
LINTED_C_FILES := $(call files_named,-name '*.c')

# A fragment adds what its files need: `$(BUILD)/lint/examples/playground/%: LINT_FLAGS += ...`.
LINT_FLAGS = $(ALL_CFLAGS) -Itests $(call package_cflags,$(COMPILER_PACKAGES) check)

$(BUILD)/lint/src/system/windows/%: LINT_FLAGS = --target=x86_64-w64-mingw32 -idirafter /usr/x86_64-w64-mingw32/include \
	-std=c11 $(WARNINGS) $(INCLUDES)

# How many steps the static analyser explores in a function. Its own default, 225000, takes three times as long.
ANALYZER_STEPS ?= 50000
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS)

.PHONY: format lint lint-format lint-c lint-js
format: ## lay out the code
	$(CLANG_FORMAT) -i $(FORMATTED_FILES)

lint: lint-format lint-c lint-js ## check the code with the linters and compilers of its languages

lint-format:
	@$(CLANG_FORMAT) --dry-run --Werror $(FORMATTED_FILES)

lint-c: $(LINTED_C_FILES:%=$(BUILD)/lint/%.ok)

# Other fragments have yet to name the generated headers when this one is read.
.SECONDEXPANSION:
$(BUILD)/lint/%.c.ok: %.c .clang-tidy | $$(GENERATED_HEADERS)
	@mkdir -p $(@D)
	@echo "lint $<"
	@$(CLANG) $(LINT_FLAGS) -Werror -fsyntax-only -MMD -MP -MT $@ -MF $(@:.ok=.d) $<
	@$(CLANG_TIDY) --quiet $< -- $(LINT_FLAGS) $(TIDY_FLAGS)
	@touch $@

-include $(wildcard $(LINTED_C_FILES:%=$(BUILD)/lint/%.d))

lint-js: npm-packages
	$(NPM_BIN)/eslint --config .ci/eslint.config.mjs --max-warnings 0 .
	$(NPM_BIN)/tsc --project .ci/tsconfig.json
