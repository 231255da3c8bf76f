# The runtime as WebAssembly, its npm package, and the viewer's page. Without clang and lld there is none of
# them, and `stance view` says so.

APT_PACKAGES += clang lld graphviz
WASM_CC ?= clang
WASM_LD ?= wasm-ld
HAVE_WASM := $(shell command -v $(WASM_LD) >/dev/null && $(WASM_CC) --print-targets 2>/dev/null | grep -o wasm32)

WEB := $(BUILD)/web
WASM_TARGET := --target=wasm32 -ffreestanding -mbulk-memory
WASM_LEVEL = $(if $(filter -O0 -fsanitize=%,$(CFLAGS)),-O0,-Os)
NPM_TARBALL := $(BUILD)/stance-runtime-$(VERSION).tgz

$(BUILD)/lint/src/web/binding.c.ok: LINT_FLAGS += $(WASM_TARGET) -fno-pic

$(WEB)/stance.o: src/web/binding.c $(BUILD)/gen/stance.c
	@mkdir -p $(@D)
	$(WASM_CC) -std=c11 $(WASM_TARGET) $(WASM_LEVEL) $(WARNINGS) -Iinclude -Isrc -include $(word 2,$^) -c $< -o $@

# With the stack first, an overflow traps. Below 2 GiB, JavaScript sees no pointer as negative.
$(WEB)/stance.wasm: $(WEB)/stance.o
	$(WASM_LD) --no-entry --export-dynamic --strip-all --stack-first -z stack-size=262144 \
		--max-memory=2147483648 $< -o $@

$(WEB)/binary.mjs: $(WEB)/stance.wasm
	printf 'export const WASM_BASE64 = "%s";\n' "$$(base64 < $< | tr -d '\n')" > $@

NPM_SOURCES := $(wildcard src/web/package/*.mjs) src/web/package/index.d.mts

$(WEB)/package/package.json: src/web/package/package.json $(NPM_SOURCES) $(WEB)/binary.mjs LICENSE \
		docs/javascript.md
	rm -rf $(@D) && mkdir -p $(@D)
	cp $(NPM_SOURCES) $(WEB)/binary.mjs LICENSE $(@D) && cp docs/javascript.md $(@D)/README.md
	sed 's/"0.0.0"/"$(VERSION)"/' $< > $@

$(NPM_TARBALL): $(WEB)/package/package.json
	cd $(BUILD) && npm pack --loglevel=error ./web/package

# Each module comes after those that it needs while it loads.
VIEWER_MODULES := $(WEB)/binary.mjs \
	$(patsubst %,src/web/package/%.mjs,wasm structs values reports instance group chart) \
	$(patsubst %,src/web/viewer/%.mjs,dom trace scenario session replay tracks source diagram controls readouts \
		blends timeline transport files main)

$(WEB)/viewer.html: src/web/bundle.awk src/web/viewer/page.html src/web/viewer/page.css $(VIEWER_MODULES)
	awk -f $^ > $@

$(WEB)/viewer_page.c: $(WEB)/viewer.html
	{ echo 'const unsigned char viewer_page[] = {'; od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; echo '0};'; } > $@

$(WEB)/no_viewer_page.c:
	@mkdir -p $(@D)
	echo 'const unsigned char viewer_page[] = "";' > $@

VIEWER_OBJECT := $(WEB)/$(if $(HAVE_WASM),,no_)viewer_page.o
CLI_OBJECTS += $(VIEWER_OBJECT)

# Make would not miss a secondary file, so the command would go without its viewer after clang was installed.
$(VIEWER_OBJECT): $(VIEWER_OBJECT:.o=.c) $(if $(wildcard $(VIEWER_OBJECT)),,FORCE)
	@rm -f $(WEB)/*viewer_page.o
	$(CC) $(ALL_CFLAGS) -c $< -o $@

.PHONY: npm
ifeq ($(HAVE_WASM),)
npm:
	@echo "npm: WebAssembly needs clang and lld; 'make setup' installs them" >&2 && false
else
npm: $(NPM_TARBALL) ## pack the runtime for JavaScript
endif
