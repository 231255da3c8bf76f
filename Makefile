# Builds Stance. Each folder that needs rules of its own keeps them in a `*.mk` file; `make help` lists the targets.

VERSION := 1.1.0
# Names the shared libraries. It rises when a program must be built again to use them.
SOVERSION := 2
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wformat=2 -Wundef
INCLUDES = -Iinclude -Isrc -I$(BUILD)/gen
# Packages are looked up by the shell as each command runs, so that `make setup test` sees what setup installed.
package_cflags = $$($(PKG_CONFIG) --cflags $(1))
package_libs = $$($(PKG_CONFIG) --libs $(1))
COMPILER_PACKAGES := yaml-0.1 jansson
COMPILER_LIBS = $(call package_libs,$(COMPILER_PACKAGES)) -lm
ALL_CFLAGS = -std=c11 -D_XOPEN_SOURCE=700 -fPIC -fvisibility=hidden $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS)

include src/sources.mk
ALL_SOURCES := $(sort $(shell find src -name '*.c'))
sources_in = $(foreach part,$(1),$(filter src/$(part) src/$(part)/%,$(ALL_SOURCES)))
RUNTIME_SOURCES := $(filter-out $(call sources_in,$(NOT_RUNTIME_PARTS)),$(call sources_in,$(RUNTIME_PARTS)))
RECORD_SOURCES := $(call sources_in,$(RECORD_PARTS))
ATTACH_SOURCES := $(call sources_in,$(ATTACH_PARTS))
TOOL_SOURCES := $(filter-out $(call sources_in,$(RUNTIME_PARTS) $(COMPILER_PARTS) $(COMMAND_PARTS) $(SEPARATE_PARTS)),\
	$(ALL_SOURCES))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out src/system/windows/%,$(1)))

# A fragment may add to these.
COMPILER_OBJECTS = $(call objects_of,$(call sources_in,$(COMPILER_PARTS)))
TOOL_OBJECTS = $(call objects_of,$(TOOL_SOURCES))
CLI_OBJECTS = $(call objects_of,$(call sources_in,$(COMMAND_PARTS)))
CLI_LIBS =
GENERATED_HEADERS :=
APT_PACKAGES := gcc libc6-dev pkg-config re2c lemon libyaml-dev libjansson-dev
TEST_TARGETS :=

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.SUFFIXES:

include $(sort $(wildcard grammar/*.mk src/*/*.mk bindings/*/*.mk examples/*/*.mk tests/*.mk tests/*/*.mk .ci/*.mk))

.PHONY: all test clean help
all: $(BUILD)/stance $(BUILD)/libstance.a ## build the command and the libraries

test: $(TEST_TARGETS) test-suites ## run every test

$(BUILD)/obj/%.o: %.c | $(GENERATED_HEADERS)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(call package_cflags,$(COMPILER_PACKAGES)) -MMD -MP -c $< -o $@

# Everything between the runtime and the command line, with its inner symbols visible: for the command and the tests.
$(BUILD)/libstance-tools.a: $(COMPILER_OBJECTS) $(TOOL_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/stance: $(CLI_OBJECTS) $(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(CLI_LIBS) -o $@

clean: ## remove everything that was built
	rm -rf $(BUILD)

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-16s %s\n", $$1, $$2 }' $(filter-out %.d,$(MAKEFILE_LIST)) | sort

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
