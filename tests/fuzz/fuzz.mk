# The fuzz targets. The ordinary compiler builds them into a suite that replays the kept inputs, and clang into one
# libFuzzer program.

APT_PACKAGES += clang libclang-rt-dev

FUZZ_OBJECTS := $(call objects_of,$(filter-out %_test.c %/libfuzzer.c,$(sort $(wildcard tests/fuzz/*.c))) \
	src/cli/listing.c src/cli/listing_code.c)
FUZZ_LIBRARIES := $(BUILD)/libfuzz-targets.a $(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a $(BUILD)/libstance.a
FUZZ_CFLAGS = $(SANITIZE_CFLAGS) -gline-tables-only -fsanitize=fuzzer-no-link
FUZZ_SECONDS ?= 300

# With all this instrumentation clang takes a minute to optimise the tables of Unicode letters.
ifneq ($(findstring fuzzer-no-link,$(CFLAGS)),)
$(BUILD)/obj/grammar/lexer.o $(BUILD)/obj/grammar/plain_name.o: ALL_CFLAGS += -O0 -fno-sanitize=undefined,fuzzer-no-link
endif

$(BUILD)/libfuzz-targets.a: $(FUZZ_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/fuzz/replay_test: $(BUILD)/obj/tests/fuzz/replay_test.o $(FUZZ_LIBRARIES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/libfuzzer.o $(FUZZ_LIBRARIES)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

.PHONY: fuzzer fuzz test-fuzz
fuzzer:
	$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz CC=$(CLANG) CFLAGS='$(FUZZ_CFLAGS)' $(BUILD)/fuzz/fuzzer

fuzz: fuzzer ## fuzz each target, or those in FUZZ="chart table", for FUZZ_SECONDS (300)
	@sh tests/fuzz/run.sh $(BUILD)/fuzz "-max_total_time=$(FUZZ_SECONDS)" $(FUZZ)

test-fuzz: fuzzer ## fuzz each target briefly, from a fixed seed and a fresh corpus
	@rm -rf $(BUILD)/fuzz/corpus-short
	@CORPUS=corpus-short sh tests/fuzz/run.sh $(BUILD)/fuzz "-seed=1 -runs=1000 -max_total_time=3"
