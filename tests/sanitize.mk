# The build under AddressSanitizer and UBSan, which the suites and the fuzzer share.

APT_PACKAGES += clang libclang-rt-dev

# The counters guide libFuzzer. -fsanitize=fuzzer-no-link would also trace each comparison, UBSan's among them, and
# that takes half of the time.
SANITIZE_CFLAGS := -O1 -gline-tables-only -fno-omit-frame-pointer -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all -fsanitize-coverage=inline-8bit-counters,pc-table
NO_COUNTERS := -fno-sanitize-coverage=inline-8bit-counters,pc-table
SANITIZE_BUILD = --no-print-directory BUILD=$(BUILD)/sanitize CC=$(CLANG) CFLAGS='$(SANITIZE_CFLAGS)'
SANITIZE_TARGETS += test-suites

# With all this instrumentation clang takes a minute to optimise the tables of Unicode letters.
ifneq ($(findstring -fsanitize-coverage,$(CFLAGS)),)
$(BUILD)/obj/grammar/lexer.o $(BUILD)/obj/grammar/plain_name.o: ALL_CFLAGS += -O0 $(NO_COUNTERS)
endif

# Status 1, the sanitizers' default, is also how the command says that a chart is at fault.
.PHONY: test-sanitize
test-sanitize: ## run the suites under AddressSanitizer and UBSan
	ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 $(MAKE) $(SANITIZE_BUILD) $(SANITIZE_TARGETS)
