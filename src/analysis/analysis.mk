# The linter.

$(BUILD)/obj/src/cli/lint.o $(BUILD)/lint/src/cli/lint.c.ok: INCLUDES += -DPROJECT_VERSION='"$(VERSION)"'
$(BUILD)/obj/src/cli/lint.o: Makefile
