# The benchmark, and the check of the runtime's size.

APT_PACKAGES += libboost-dev

BENCH_FOLDER := $(BUILD)/tests/bench
BENCH_HEADERS := $(patsubst %,$(BENCH_FOLDER)/%_chart.h,character fighter locomotion)
BENCH_SOURCES := $(sort $(wildcard tests/bench/*.c))
BENCH_OBJECTS := $(call objects_of,$(filter-out %_test.c %/main.c %/boost_missing.c,$(BENCH_SOURCES))) \
	$(BENCH_HEADERS:.h=.o)

# Boost is looked for only on the way to the benchmark, to spare other goals the wait.
HAVE_BOOST := $(if $(findstring bench,$(MAKECMDGOALS)),$(shell \
	$(CXX) $(CPPFLAGS) -E -x c++ -include boost/version.hpp /dev/null >/dev/null 2>&1 && echo yes))
BOOST_OBJECTS := $(patsubst %,$(BUILD)/obj/tests/bench/%.o,$(if $(HAVE_BOOST),character_msm character_statechart,boost_missing))

build_bench_table = mkdir -p $(@D) && \
	$(BUILD)/stance build $< --strip --header $(BENCH_FOLDER)/$*_chart.h --c $(BENCH_FOLDER)/$*_chart.c

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: tests/bench/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: charts/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.o: $(BENCH_FOLDER)/%_chart.c
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(call objects_of,$(BENCH_SOURCES)) $(BOOST_OBJECTS) $(BENCH_SOURCES:%=$(BUILD)/lint/%.ok): | $(BENCH_HEADERS)
$(BUILD)/obj/tests/bench/%.o: private override CPPFLAGS += -I$(BENCH_FOLDER)
$(BUILD)/lint/tests/bench/%: private LINT_FLAGS += -I$(BENCH_FOLDER)

# CFLAGS, so that every contender is optimised alike.
$(BUILD)/obj/tests/bench/%.o: tests/bench/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fPIC -fvisibility=hidden -DNDEBUG -Wall -Wextra $(INCLUDES) $(CPPFLAGS) $(CFLAGS) \
		-MMD -MP -c $< -o $@

$(BENCH_FOLDER)/bench: $(BUILD)/obj/tests/bench/main.o $(BENCH_OBJECTS) $(BOOST_OBJECTS) \
		$(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	$(if $(HAVE_BOOST),$(CXX),$(CC)) $(CFLAGS) $(LDFLAGS) -pthread $^ $(COMPILER_LIBS) -o $@

$(BENCH_FOLDER)/agreement_test: $(BUILD)/obj/tests/bench/agreement_test.o $(BENCH_OBJECTS) \
		$(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

# The runtime at -Os. Its size is all the code and data that it brings along. It misses the target, so the test holds
# it to a ceiling, which catches growth.
TARGET_RUNTIME_BYTES := 65536
MOST_RUNTIME_BYTES := 139264
SMALL_RUNTIME := $(BENCH_FOLDER)/stance-small.o
small_runtime_bytes = $$(size $(SMALL_RUNTIME) | awk 'NR == 2 { print $$1 + $$2 }')

$(SMALL_RUNTIME): $(BUILD)/gen/stance.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -Os -Iinclude -c $< -o $@
	strip --strip-unneeded $@

.PHONY: bench bench-docs test-size
bench: $(BENCH_FOLDER)/bench ## run the benchmark, with the options in BENCH (try BENCH=--help)
	$< $(BENCH)

bench-docs: $(BENCH_FOLDER)/bench $(SMALL_RUNTIME) ## run the benchmark, and rewrite the manual's tables and plot
	$< $(BENCH) --docs docs --code-bytes $(small_runtime_bytes)

TEST_TARGETS += test-size
test-size: $(SMALL_RUNTIME) ## measure the runtime at -Os, stripped; fails above a ceiling
	@bytes=$(small_runtime_bytes); [ "$$bytes" -le $(TARGET_RUNTIME_BYTES) ] && verdict=meets || verdict=misses; \
		echo "size: at $$bytes bytes the runtime $$verdict its target of $(TARGET_RUNTIME_BYTES);" \
			"the ceiling is $(MOST_RUNTIME_BYTES)"; \
		[ "$$bytes" -le $(MOST_RUNTIME_BYTES) ]
