# The check suites. Each `tests/FOLDER/NAME_test.c` is a program, linked with `tests/support/`.

APT_PACKAGES += check g++

SUITE_SOURCES := $(sort $(wildcard tests/*/*_test.c))
SUITES := $(patsubst tests/%.c,$(BUILD)/tests/%,$(SUITE_SOURCES))
SUPPORT_OBJECTS := $(call objects_of,$(sort $(wildcard tests/support/*.c)))

$(BUILD)/obj/tests/%.o: INCLUDES += -Itests $(call package_cflags,check)

$(BUILD)/libtest-support.a: $(SUPPORT_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/%_test: $(BUILD)/obj/tests/%_test.o $(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a \
		$(BUILD)/libstance-attach.a $(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

# Suites start in the project's root, and STANCE names the command. Each is a job, so `make -j` spreads them.
$(SUITES:=.log): %.log: % $(BUILD)/stance FORCE
	@STANCE=$(abspath $(BUILD)/stance) $< >$@ 2>&1 || printf '\nFAIL %s\n' $< >>$@; cat $@

.PHONY: test-suites
test-suites: $(SUITES:=.log) ## run the check suites
	@awk -f tests/totals.awk $^
