# The benchmark, and the check of the runtime's size.

APT_PACKAGES += libboost-dev valgrind

BENCH_FOLDER := $(BUILD)/tests/bench
BENCH_FLAGS := -I$(BENCH_FOLDER) -DBENCH_FOLDER='"$(BENCH_FOLDER)"'
BENCH_HEADERS := $(patsubst %,$(BENCH_FOLDER)/%_chart.h,character fighter locomotion hero strider ranger guard combo platformer)
BENCH_SOURCES := $(sort $(wildcard tests/bench/*.c tests/bench/*/*.c))
BENCH_OBJECTS := $(call objects_of,$(filter-out %_test.c %/main.c %/driver.c %/boost_missing.c,$(BENCH_SOURCES))) \
	$(BENCH_HEADERS:.h=.o)

# Boost is looked for only on the way to the benchmark, to spare other goals the wait.
HAVE_BOOST := $(if $(findstring bench,$(MAKECMDGOALS)),$(shell \
	$(CXX) $(CPPFLAGS) -E -x c++ -include boost/version.hpp /dev/null >/dev/null 2>&1 && echo yes))
BOOST_OBJECTS := $(patsubst %,$(BUILD)/obj/tests/bench/%.o,$(if $(HAVE_BOOST),character_msm character_statechart,boost_missing))

# Ids and tables are named after the chart, and several lessons share a name. So each takes that of its header.
bench_chart = $(firstword $(subst _, ,$(@F)))
build_bench_table = mkdir -p $(@D) && \
	sed -E 's/^(parallel )?chart [a-z]+/\1chart $(bench_chart)/' $< >$(basename $@).chart && \
	$(BUILD)/stance build $(basename $@).chart --strip --header $(basename $@).h --c $(basename $@).c

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: tests/bench/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.h $(BENCH_FOLDER)/%_chart.c: charts/%.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/ranger_chart.h $(BENCH_FOLDER)/ranger_chart.c &: charts/locomotion.chart $(BUILD)/stance
	$(build_bench_table)

$(BENCH_FOLDER)/%_chart.o: $(BENCH_FOLDER)/%_chart.c
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(call objects_of,$(BENCH_SOURCES)) $(BOOST_OBJECTS) $(BENCH_SOURCES:%=$(BUILD)/lint/%.ok): | $(BENCH_HEADERS)
$(BUILD)/obj/tests/bench/%.o: private override CPPFLAGS += $(BENCH_FLAGS)
$(BUILD)/lint/tests/bench/%: private LINT_FLAGS += $(BENCH_FLAGS)

# CFLAGS, so that every contender is optimised alike.
$(BUILD)/obj/tests/bench/%.o: tests/bench/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -fPIC -fvisibility=hidden -DNDEBUG -Wall -Wextra $(INCLUDES) $(CPPFLAGS) $(CFLAGS) \
		-MMD -MP -c $< -o $@

$(BENCH_FOLDER)/bench: $(BUILD)/obj/tests/bench/main.o $(BENCH_OBJECTS) $(BOOST_OBJECTS) \
		$(BUILD)/libstance-tools.a $(BUILD)/libstance-attach.a $(BUILD)/libstance.a
	$(if $(HAVE_BOOST),$(CXX),$(CC)) $(CFLAGS) $(LDFLAGS) -pthread $^ $(COMPILER_LIBS) -o $@

$(BENCH_FOLDER)/agreement_test: $(BUILD)/obj/tests/bench/agreement_test.o $(BENCH_OBJECTS) \
		$(BUILD)/libtest-support.a $(BUILD)/libstance-tools.a $(BUILD)/libstance-attach.a $(BUILD)/libstance.a
	$(CC) $(CFLAGS) $(LDFLAGS) -pthread $^ $(COMPILER_LIBS) $(call package_libs,check) -o $@

# Besides the project's own, the charts of a whole game lie beside it, if anywhere. BASELINE may name the folder of
# another version, built, whose command and library then run the same driver on those.
CHARACTER_CHARTS := $(wildcard ../shared/characters/hero.chart ../shared/characters/enemy.chart)
DRIVERS := driver $(if $(CHARACTER_CHARTS),$(if $(BASELINE),baseline))
DRIVER_FILES := $(patsubst %,$(BENCH_FOLDER)/own-%.driver.chartb,hero enemy) \
	$(foreach driver,$(DRIVERS),$(BENCH_FOLDER)/$(driver) \
	$(CHARACTER_CHARTS:../shared/characters/%.chart=$(BENCH_FOLDER)/shared-%.$(driver).chartb))
DRIVER_SOURCES := $(patsubst %,tests/bench/%.c,driver measure players totals)
export BASELINE

$(BENCH_FOLDER)/driver: $(call objects_of,$(DRIVER_SOURCES)) $(BUILD)/libstance.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lm -o $@

$(BENCH_FOLDER)/baseline: $(DRIVER_SOURCES) FORCE
	@mkdir -p $(@D)
	$(CC) -I$(BASELINE)/include -Itests $(ALL_CFLAGS) $(LDFLAGS) $(DRIVER_SOURCES) $(BASELINE)/build/libstance.a -lm -o $@

$(BENCH_FOLDER)/own-%.driver.chartb: charts/%.chart $(BUILD)/stance
	@mkdir -p $(@D)
	$(BUILD)/stance build $< --strip -o $@

$(BENCH_FOLDER)/shared-%.driver.chartb: ../shared/characters/%.chart $(BUILD)/stance
	@mkdir -p $(@D)
	$(BUILD)/stance build $< --strip -o $@

$(BENCH_FOLDER)/shared-%.baseline.chartb: ../shared/characters/%.chart FORCE
	@mkdir -p $(@D)
	$(BASELINE)/build/stance build $< --strip -o $@

# The code and data that stay of the runtime when a game calls only these.
LINKED_CALLS := chart_load chart_destroy group_create group_destroy spawn despawn set_bool set_int set_float send \
	tick pose group_pose
MOST_LINKED_BYTES := 95104

$(BENCH_FOLDER)/linked-bytes: $(BUILD)/gen/stance.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -Os -ffunction-sections -fdata-sections -fno-asynchronous-unwind-tables -Iinclude $< \
		-r -nostdlib -Wl,--gc-sections $(LINKED_CALLS:%=-Wl,--require-defined=stance_%) -o $(@D)/linked.o
	size $(@D)/linked.o | awk 'NR == 2 { print $$1 + $$2 }' >$@

# A run of some workloads builds only what they need.
BENCH_WORKLOADS := $(filter-out --% stance% %switch boost-% csharp-% xstate,$(BENCH))
needed_for = $(if $(if $(BENCH_WORKLOADS),$(filter $(1),$(BENCH)),all),$(2))
BENCH_FILES := $(BENCH_FOLDER)/bench $(call needed_for,code,$(BENCH_FOLDER)/linked-bytes) \
	$(call needed_for,characters,$(DRIVER_FILES)) \
	$(if $(HAVE_DOTNET),$(call needed_for,columns setters predicates calm busy million single,$(BENCH_FOLDER)/dotnet/built))

# The contenders in C# use the package, as a game would.
$(BENCH_FOLDER)/dotnet/built: $(DOTNET_PACKAGE) $(wildcard tests/bench/dotnet/*.*) charts/character.chart
	rm -rf $(@D) && mkdir -p $(@D)/feed
	cp -R tests/bench/dotnet $(@D)/Bench && cp -R charts tests/dotnet/nuget.config $(@D) && cp $< $(@D)/feed
	$(DOTNET) build $(@D)/Bench $(DOTNET_FLAGS) --configuration Release --packages $(@D)/packages
	@touch $@

.PHONY: bench bench-docs test-size
bench: $(BENCH_FILES) ## run the benchmark, with the options in BENCH (try BENCH=--help)
	$< $(BENCH)

bench-docs: $(BENCH_FILES) ## run the benchmark, and rewrite the manual's tables and plot
	$< $(BENCH) --docs docs

TEST_TARGETS += test-size
test-size: $(BENCH_FOLDER)/linked-bytes ## measure the code that a game links; fails above a ceiling
	@echo "size: a game links $$(cat $<) bytes of the runtime; the ceiling is $(MOST_LINKED_BYTES)"
	@[ "$$(cat $<)" -le $(MOST_LINKED_BYTES) ]
