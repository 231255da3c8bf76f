# The scenarios that every binding plays, spelt out by write_replays.c, with the traces that C gives.

REPLAYS := $(BUILD)/tests/replays
REPLAYED_SCENARIOS := $(wildcard tests/cases/*/*.scenario tests/bindings/*.scenario charts/*.scenario)
REPLAYED_RANDOM_CHARTS := 20

$(BUILD)/tests/write-replays: $(BUILD)/obj/tests/bindings/write_replays.o $(BUILD)/libtest-support.a \
		$(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) -o $@

$(REPLAYS)/written: $(BUILD)/tests/write-replays $(BUILD)/tests/write-random $(REPLAYED_SCENARIOS) \
		$(REPLAYED_SCENARIOS:.scenario=.chart)
	@rm -rf $(@D) && mkdir -p $(@D)/random
	@$(BUILD)/tests/write-random $(@D)/random 1 $(REPLAYED_RANDOM_CHARTS)
	@$< $(@D) $(REPLAYED_SCENARIOS) $(@D)/random/*.scenario
	@touch $@
