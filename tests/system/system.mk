# The tests of src/system on this machine. `make test-windows` runs the same under Wine.

SYSTEM_CHECK_SOURCES := tests/system/checks.c tests/support/require.c $(call sources_in,system)

$(BUILD)/tests/system/checks: $(call objects_of,$(SYSTEM_CHECK_SOURCES))
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@

.PHONY: test-system
TEST_TARGETS += test-system
SANITIZE_TARGETS += test-system
test-system: $(BUILD)/tests/system/checks
	@sh tests/system/run.sh $<
