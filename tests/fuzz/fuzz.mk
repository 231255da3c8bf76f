# The fuzz targets. Any compiler builds them into a suite that replays the kept inputs, and the sanitizers' build also
# into one libFuzzer program.

FUZZ_OBJECTS := $(call objects_of,$(filter-out %_test.c %/libfuzzer.c,$(sort $(wildcard tests/fuzz/*.c))) \
	src/cli/listing.c src/cli/listing_code.c $(filter-out src/system/% src/table/% %/connection.c,$(ATTACH_SOURCES)))
FUZZ_LIBRARIES := $(BUILD)/libfuzz-targets.a $(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a $(BUILD)/libstance.a
FUZZ ?= $(shell sed -n 's/^    X(\([a-z]*\)).*/\1/p' tests/fuzz/fuzz.h)
FUZZ_SECONDS ?= 300

$(BUILD)/libfuzz-targets.a: $(FUZZ_OBJECTS)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/tests/fuzz/replay_test: $(BUILD)/obj/tests/fuzz/replay_test.o $(FUZZ_LIBRARIES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

# This file names the bounds of the counters, which would clash with its own use of them.
$(BUILD)/obj/tests/fuzz/libfuzzer.o: private ALL_CFLAGS += $(NO_COUNTERS)

$(BUILD)/fuzzer: $(BUILD)/obj/tests/fuzz/libfuzzer.o $(FUZZ_LIBRARIES)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

# Each target is a job, so `make -j` spreads them.
FUZZER := $(BUILD)/sanitize/fuzzer
.PHONY: fuzzer fuzz test-fuzz

# Two runs of make must not build in one folder at once.
fuzzer: | $(filter test-sanitize,$(MAKECMDGOALS))
	$(MAKE) $(SANITIZE_BUILD) $(FUZZER)

fuzz: $(FUZZ:%=fuzz-%) ## fuzz each target, or those in FUZZ="chart table", for FUZZ_SECONDS (300) of processor time
fuzz-%: fuzzer
	@sh tests/fuzz/run.sh $(FUZZER) $(BUILD)/fuzz $* $(FUZZ_SECONDS)

test-fuzz: $(FUZZ:%=test-fuzz-%) ## give each fuzz target a fixed number of inputs, from a fixed seed
test-fuzz-%: fuzzer
	@sh tests/fuzz/run.sh $(FUZZER) $(BUILD)/fuzz $*
