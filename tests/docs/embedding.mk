# The guides' charts and C, cut out of their pages for embedding_test.c and debugging_test.c.

GUIDE := $(BUILD)/tests/docs/guide

$(GUIDE)/hero.chart: docs/embedding.md
	@mkdir -p $(@D)
	awk '/^```/ { shown = $$0 == "```chart"; next } shown' $< > $@

$(GUIDE)/hero_chart.h: $(GUIDE)/hero.chart $(BUILD)/stance
	$(BUILD)/stance build $< --header $@

$(GUIDE)/embedding_guide.h: $(GUIDE)/hero_chart.h
$(GUIDE)/%_guide.h: docs/%.md
	@mkdir -p $(@D)
	awk '/^```/ { if (shown = $$0 == "```c") printf "#line %d \"$<\"\n", NR + 1; next } shown' $< > $@

GUIDE_USERS := $(foreach page,embedding debugging,$(BUILD)/obj/tests/docs/$(page)_test.o \
	$(BUILD)/lint/tests/docs/$(page)_test.c.ok)
$(GUIDE_USERS): $(GUIDE)/embedding_guide.h $(GUIDE)/debugging_guide.h
$(GUIDE_USERS): private INCLUDES += -I$(GUIDE)
