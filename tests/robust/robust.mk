# Large inputs through the real command. They are slow, and AddressSanitizer cannot run under a memory cap, so these
# two are not among the suites.

APT_PACKAGES += libxml2-utils

.PHONY: test-limits scaling

$(BUILD)/tests/robust/limits: $(BUILD)/obj/tests/robust/limits.o
$(BUILD)/tests/robust/scaling: $(BUILD)/obj/tests/robust/scaling.o $(BUILD)/obj/tests/robust/shapes.o
$(BUILD)/tests/robust/limits $(BUILD)/tests/robust/scaling: $(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(call package_libs,check) -o $@

test-limits: $(BUILD)/tests/robust/limits $(BUILD)/stance ## try each limit, within 1 GiB and 10 s a command
	@STANCE=$(abspath $(BUILD)/stance) $<

scaling: $(BUILD)/tests/robust/scaling $(BUILD)/stance ## measure what ten times the input costs; SHAPES= picks some
	@$< $(abspath $(BUILD)/stance) $(BUILD)/scaling $(SHAPES)

$(BUILD)/tests/robust/malloc_test: $(BUILD)/obj/tests/robust/failing_malloc.o
