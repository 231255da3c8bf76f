# The command line.

$(BUILD)/obj/src/cli/main.o $(BUILD)/lint/src/cli/main.c.ok: INCLUDES += -DPROJECT_VERSION='"$(VERSION)"'
$(BUILD)/obj/src/cli/main.o: Makefile
