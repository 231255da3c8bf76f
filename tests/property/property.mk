# The tests on random charts that are more than one check suite. STANCE_EFFORT=10 tries ten times as many seeds.

APT_PACKAGES += nodejs clang lld gcc-multilib qemu-user libc6-dev-arm64-cross libgcc-12-dev-arm64-cross
TEST_TARGETS += test-reference test-determinism
.PHONY: test-reference test-determinism

$(BUILD)/tests/write-random: $(BUILD)/obj/tests/property/write_random.o $(BUILD)/libtest-support.a \
		$(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

test-reference: $(BUILD)/stance $(BUILD)/tests/write-random ## compare traces with the model in tests/reference
ifeq ($(shell command -v node),)
	@sh .ci/skip $@ "node is not installed"
else
	@rm -rf $(BUILD)/tests/random && mkdir -p $(BUILD)/tests/random
	@$(BUILD)/tests/write-random $(BUILD)/tests/random 1 $$((150 * $${STANCE_EFFORT:-1}))
	@node tests/reference/compare.mjs $(BUILD)/stance $(BUILD)/tests/random \
		$(addprefix tests/cases/,core animation state corners playback rules)
endif

test-determinism: $(BUILD)/stance $(BUILD)/tests/write-random $(BUILD)/gen/stance.c ## one hash on every toolchain
	@tests/property/determinism.sh $(BUILD)
