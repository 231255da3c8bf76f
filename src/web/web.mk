# The runtime as WebAssembly, its npm package, and the viewer's page. All need clang and lld, and the page also
# npm's packages. The command builds without them, and then `stance view` says what is missing.

APT_PACKAGES += clang lld
WASM_CC ?= clang
WASM_LD ?= wasm-ld
HAVE_WASM := $(shell command -v $(WASM_LD) >/dev/null && $(WASM_CC) --print-targets 2>/dev/null | grep -o wasm32)

WEB := $(BUILD)/web
WASM_TARGET := --target=wasm32 -ffreestanding -mbulk-memory
WASM_LEVEL = $(if $(filter -O0 -fsanitize=%,$(CFLAGS)),-O0,-Os)
NPM_TARBALL := $(BUILD)/stance-runtime-$(VERSION).tgz

$(BUILD)/lint/src/web/binding.c.ok $(BUILD)/lint/src/web/attach.c.ok: LINT_FLAGS += $(WASM_TARGET) -fno-pic

# The attach library without its socket.
$(BUILD)/gen/stance_session.c: src/runtime/amalgamate.awk $(BUILD)/gen/stance_attach.c
	awk -f $< $(filter-out src/attach/connection.c src/system/%,$(ATTACH_SOURCES)) > $@

$(WEB)/binding.o: $(BUILD)/gen/stance.c
$(WEB)/attach.o: $(BUILD)/gen/stance_session.c
$(WEB)/binding.o $(WEB)/attach.o: $(WEB)/%.o: src/web/%.c src/web/binding.h
	@mkdir -p $(@D)
	$(WASM_CC) -std=c11 $(WASM_TARGET) $(WASM_LEVEL) $(WARNINGS) -Iinclude -Isrc -include $(filter $(BUILD)/gen/%,$^) -c $< -o $@

# With the stack first, an overflow traps. Below 2 GiB, JavaScript sees no pointer as negative.
$(WEB)/stance.wasm: src/web/link-options.txt $(WEB)/binding.o $(WEB)/attach.o
	$(WASM_LD) @$^ -o $@

$(WEB)/binary.mjs: $(WEB)/stance.wasm
	printf 'export const WASM_BASE64 = "%s";\n' "$$(base64 < $< | tr -d '\n')" > $@

NPM_SOURCES := $(wildcard src/web/package/*.mjs) src/web/package/index.d.mts src/web/package/three.d.mts

$(WEB)/package/package.json: src/web/package/package.json $(NPM_SOURCES) $(WEB)/binary.mjs LICENSE \
		docs/javascript.md
	rm -rf $(@D) && mkdir -p $(@D)
	cp $(NPM_SOURCES) $(WEB)/binary.mjs LICENSE $(@D) && cp docs/javascript.md $(@D)/README.md
	sed 's/"0.0.0"/"$(VERSION)"/' $< > $@

$(NPM_TARBALL): $(WEB)/package/package.json
	cd $(BUILD) && npm pack --loglevel=error ./web/package

VIEWER_SOURCES := $(shell find src/web/viewer -type f) $(NPM_SOURCES)

$(WEB)/viewer.c: src/web/bundle.mjs $(WEB)/stance.wasm $(VIEWER_SOURCES) | npm-packages
	node $< $(WEB)/stance.wasm $@

# A source archive comes with the bundle. Delete src/web/generated to work on the viewer there.
CAN_BUNDLE := $(and $(HAVE_WASM),$(wildcard $(NPM_BIN)/esbuild))
VIEWER_C := $(firstword $(wildcard src/web/generated/viewer.c) $(if $(CAN_BUNDLE),$(WEB)/viewer.c) src/web/no_viewer.c)
VIEWER_OBJECT := $(WEB)/$(notdir $(VIEWER_C:.c=.o))
CLI_OBJECTS += $(VIEWER_OBJECT)

# Make would not miss a secondary file, so the command would go without its viewer after the tools were installed.
$(VIEWER_OBJECT): $(VIEWER_C) $(if $(wildcard $(VIEWER_OBJECT)),,FORCE)
	@mkdir -p $(@D) && rm -f $(WEB)/*viewer.o
	$(CC) $(ALL_CFLAGS) -c $< -o $@

dist: $(VIEWER_C)
copy_viewer_to = $(if $(filter %/viewer.c,$(VIEWER_C)),mkdir -p $(1)/src/web/generated && cp $(VIEWER_C) $(1)/src/web/generated,\
	@echo "dist: this archive has no viewer; 'make setup' installs the tools for one" >&2)

.PHONY: npm
ifeq ($(HAVE_WASM),)
npm:
	@echo "npm: WebAssembly needs clang and lld; 'make setup' installs them" >&2 && false
else
npm: $(NPM_TARBALL) ## pack the runtime for JavaScript
endif
