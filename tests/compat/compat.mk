# What was released keeps working: see compat.sh. The program is C99, and links the libraries as they are shipped.

$(BUILD)/obj/tests/compat/program.o: private ALL_CFLAGS = -std=c99 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CFLAGS)

$(BUILD)/tests/compat/program: $(BUILD)/obj/tests/compat/program.o $(BUILD)/libstance-compiler.a $(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

.PHONY: test-compat
TEST_TARGETS += test-compat
SANITIZE_TARGETS += test-compat
test-compat: $(BUILD)/tests/compat/program $(BUILD)/stance
	@sh tests/compat/compat.sh $(BUILD)
