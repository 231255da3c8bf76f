# The embedding guide's chart and C, cut out of the page for embedding_test.c.

GUIDE := $(BUILD)/tests/docs/guide

$(GUIDE)/hero.chart: docs/embedding.md
	@mkdir -p $(@D)
	awk '/^```/ { shown = $$0 == "```chart"; next } shown' $< > $@

$(GUIDE)/hero_chart.h: $(GUIDE)/hero.chart $(BUILD)/stance
	$(BUILD)/stance build $< --header $@

$(GUIDE)/embedding_guide.h: docs/embedding.md $(GUIDE)/hero_chart.h
	awk '/^```/ { if (shown = $$0 == "```c") printf "#line %d \"$<\"\n", NR + 1; next } shown' $< > $@

GUIDE_USERS := $(BUILD)/obj/tests/docs/embedding_test.o $(BUILD)/lint/tests/docs/embedding_test.c.ok
$(GUIDE_USERS): $(GUIDE)/embedding_guide.h
$(GUIDE_USERS): private INCLUDES += -I$(GUIDE)
