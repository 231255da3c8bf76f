# The benchmark.

BENCH_FOLDER := $(BUILD)/tests/bench
BENCH_CHARTS := character fighter locomotion
BENCH_HEADERS := $(BENCH_CHARTS:%=$(BENCH_FOLDER)/%_chart.h)
BENCH_SOURCES := $(filter-out %_test.c,$(sort $(wildcard tests/bench/*.c)))
BENCH_OBJECTS := $(call objects_of,$(BENCH_SOURCES)) $(BENCH_HEADERS:.h=.o)

build_bench_table = mkdir -p $(@D) && \
	$(BUILD)/stance build $< --strip --header $(BENCH_FOLDER)/$*_chart.h --c $(BENCH_FOLDER)/$*_chart.c

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: tests/bench/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: charts/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.o: $(BENCH_FOLDER)/%_chart.c
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(call objects_of,$(BENCH_SOURCES)): | $(BENCH_HEADERS)
$(BUILD)/obj/tests/bench/%.o: private CPPFLAGS += -I$(BENCH_FOLDER)
$(BENCH_SOURCES:%=$(BUILD)/lint/%.ok): | $(BENCH_HEADERS)
$(BUILD)/lint/tests/bench/%: private LINT_FLAGS += -I$(BENCH_FOLDER)

$(BENCH_FOLDER)/bench: $(BENCH_OBJECTS) $(BUILD)/libstance.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

.PHONY: bench
bench: $(BENCH_FOLDER)/bench ## run the benchmark, with the options in BENCH (try BENCH=--help)
	$< $(BENCH)
