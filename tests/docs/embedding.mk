# The charts and C of the README and the guides, cut out of their pages for the tests that run them.

GUIDE := $(BUILD)/tests/docs/guide

cut_chart = mkdir -p $(@D) && awk '/^```/ { shown = $$0 == "```chart"; next } shown' $< > $@
cut_c = mkdir -p $(@D) && \
	awk '/^```/ { if (shown = $$0 == "```c") printf "\#line %d \"$<\"\n", NR + 1; next } shown' $< > $@

$(GUIDE)/hero.chart: docs/embedding.md
	$(cut_chart)

$(GUIDE)/knight.chart: README.md
	$(cut_chart)

$(GUIDE)/%_chart.h: $(GUIDE)/%.chart $(BUILD)/stance
	$(BUILD)/stance build $< --header $@

$(GUIDE)/embedding_guide.h: $(GUIDE)/hero_chart.h
$(GUIDE)/%_guide.h: docs/%.md
	$(cut_c)

$(GUIDE)/readme_guide.h: README.md $(GUIDE)/knight_chart.h
	$(cut_c)

GUIDE_PAGES := embedding debugging readme
GUIDE_USERS := $(foreach page,$(GUIDE_PAGES),$(BUILD)/obj/tests/docs/$(page)_test.o \
	$(BUILD)/lint/tests/docs/$(page)_test.c.ok)
$(GUIDE_USERS): $(GUIDE_PAGES:%=$(GUIDE)/%_guide.h)
$(GUIDE_USERS): private INCLUDES += -I$(GUIDE)
