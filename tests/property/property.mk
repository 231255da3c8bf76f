# The programs around the property tests.

$(BUILD)/tests/write-random: $(BUILD)/obj/tests/property/write_random.o $(BUILD)/libtest-support.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@
