# The libraries as they are shipped, `make install`, and `make dist`.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
OBJCOPY ?= objcopy

MAJOR := $(firstword $(subst ., ,$(VERSION)))
PACKAGE := $(BUILD)/package
PACKAGE_FILES := $(BUILD)/stance $(BUILD)/libstance-compiler.a $(BUILD)/libstance.a $(PACKAGE)/stance.1 \
	$(PACKAGE)/libstance.so.$(SOVERSION) $(PACKAGE)/libstance-compiler.so.$(SOVERSION) \
	$(BUILD)/libstance-attach.a $(PACKAGE)/libstance-attach.so.$(SOVERSION)

all: $(BUILD)/libstance-compiler.a

# One object in which only the public names are global, so that it cannot clash with a game's own `arena_free`.
# Apple's linker hides the others by itself.
$(BUILD)/libstance-compiler.a: $(COMPILER_OBJECTS)
	$(CC) $(filter -m% --target=%,$(CFLAGS)) -r -nostdlib $^ -o $(BUILD)/obj/stance-compiler.o
	[ "$$(uname)" = Darwin ] || $(OBJCOPY) --localize-hidden $(BUILD)/obj/stance-compiler.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/stance-compiler.o

link_shared_library = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) \
	-Wl,--version-script=src/package/exports.map -Wl,--whole-archive $< -Wl,--no-whole-archive $(1) -o $@

$(PACKAGE)/libstance.so.$(SOVERSION): $(BUILD)/libstance.a src/package/exports.map
	$(call link_shared_library,-lm)

# These two find the runtime beside themselves, since a program's own search path does not reach that far.
$(PACKAGE)/libstance-compiler.so.$(SOVERSION): $(BUILD)/libstance-compiler.a $(PACKAGE)/libstance.so.$(SOVERSION)
	$(call link_shared_library,$(word 2,$^) $(COMPILER_LIBS) -Xlinker -rpath -Xlinker '$$ORIGIN')

$(PACKAGE)/libstance-attach.so.$(SOVERSION): $(BUILD)/libstance-attach.a $(PACKAGE)/libstance.so.$(SOVERSION)
	$(call link_shared_library,$(word 2,$^) -Xlinker -rpath -Xlinker '$$ORIGIN')

$(PACKAGE)/stance.1: src/package/manual.sh $(BUILD)/stance
	@mkdir -p $(@D)
	sh $< $(BUILD)/stance $(VERSION) > $@

.PHONY: package install uninstall dist
package: $(PACKAGE_FILES) ## build all that `make install` copies

shell_quote = '$(subst ','\'',$(1))'
INSTALL_SETTINGS = $(foreach name,BUILD VERSION SOVERSION MAJOR DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR,\
	$(name)=$(call shell_quote,$($(name))))

install: package ## install under PREFIX (/usr/local), staged in DESTDIR if that is set
	@$(INSTALL_SETTINGS) sh src/package/install.sh install

uninstall: ## remove what `make install` put there
	@$(INSTALL_SETTINGS) sh src/package/install.sh uninstall

DIST := $(BUILD)/dist
DIST_NAME := stance-$(VERSION)
DIST_CONTENTS := Makefile CMakeLists.txt vcpkg.json README.md CHANGELOG.md LICENSE \
	grammar src include charts examples tests docs bindings \
	.ci .clang-format .clang-tidy .gitignore

dist: $(GRAMMAR_SOURCES) $(BUILD)/gen/stance.c $(BUILD)/gen/stance_attach.c ## make the source archive and the one-file runtime, in build/dist
	rm -rf $(DIST) && mkdir -p $(DIST)/$(DIST_NAME)/grammar/generated
	cp -R $(wildcard $(DIST_CONTENTS)) $(DIST)/$(DIST_NAME)
	cp $(GRAMMAR_SOURCES) $(DIST)/$(DIST_NAME)/grammar/generated
	$(call copy_viewer_to,$(DIST)/$(DIST_NAME))
	tar -C $(DIST) --owner=0 --group=0 --sort=name --exclude=node_modules -czf $(DIST)/$(DIST_NAME).tar.gz $(DIST_NAME)
	rm -rf $(DIST)/$(DIST_NAME)
	sed '/^#include <stance/d' include/stance/stance.h include/stance/rig.h include/stance/record.h > $(DIST)/stance.h
	sed -e '/^#line /d' -e 's|^#include <stance/.*>|#include "stance.h"|' $(BUILD)/gen/stance.c > $(DIST)/stance.c
	sed 's|^#include <stance/.*>|#include "stance.h"|' include/stance/attach.h > $(DIST)/stance_attach.h
	sed -e '/^#line /d' -e 's|^#include <stance/.*>|#include "stance_attach.h"|' $(BUILD)/gen/stance_attach.c \
		> $(DIST)/stance_attach.c
