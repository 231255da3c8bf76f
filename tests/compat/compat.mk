# What was released keeps working: see compat.sh. The programs are C99, and link the libraries as they are shipped.

COMPAT := $(BUILD)/tests/compat
COMPAT_PROGRAMS := $(patsubst tests/compat/%.c,$(COMPAT)/%,$(wildcard tests/compat/program*.c) tests/compat/write_save.c)

$(COMPAT_PROGRAMS:$(BUILD)/%=$(BUILD)/obj/%.o): private ALL_CFLAGS = -std=c99 $(WARNINGS) -Iinclude $(CPPFLAGS) $(CFLAGS)

$(COMPAT_PROGRAMS): $(BUILD)/%: $(BUILD)/obj/%.o $(BUILD)/libstance-compiler.a $(BUILD)/libstance-attach.a \
		$(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

$(COMPAT)/describe: tests/compat/describe.awk $(sort $(wildcard include/stance/*.h))
	@mkdir -p $(@D)
	awk -f $^ > $@.c
	$(CC) -Iinclude $(CFLAGS) $(LDFLAGS) $@.c -o $@

.PHONY: test-compat compat-add
TEST_TARGETS += test-compat
SANITIZE_TARGETS += test-compat
test-compat: $(COMPAT)/describe $(COMPAT_PROGRAMS) $(BUILD)/stance
	@sh tests/compat/compat.sh $(BUILD)

compat-add: $(COMPAT)/describe $(COMPAT_PROGRAMS) $(BUILD)/stance ## record new public names and samples in tests/compat
	@sh tests/compat/add.sh $(BUILD)
	@sh tests/compat/compat.sh $(BUILD)
