# The check suites. Each `tests/FOLDER/NAME_test.c` is a program, linked with `tests/support/`.

SUITE_SOURCES := $(sort $(wildcard tests/*/*_test.c))
SUITES := $(patsubst tests/%.c,$(BUILD)/tests/%,$(SUITE_SOURCES))
SUPPORT_OBJECTS := $(call objects_of,$(sort $(wildcard tests/support/*.c)))

$(BUILD)/obj/tests/%.o: INCLUDES += -Itests $(call package_cflags,check)

$(BUILD)/libtest-support.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/%_test.o $(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a \
		$(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

# Suites start in the project's root, and STANCE names the command.
.PHONY: test-suites
test-suites: $(SUITES) $(BUILD)/stance ## run the check suites
	@STANCE=$(abspath $(BUILD)/stance) sh tests/run_suites.sh $(SUITES)
