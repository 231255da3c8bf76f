# The smallest embedding: it links the runtime alone, with the character's table compiled in.

HELLO := $(BUILD)/examples/hello

$(HELLO)/%_chart.h $(HELLO)/%_chart.c: charts/%.chart $(BUILD)/stance
	@mkdir -p $(@D)
	$(BUILD)/stance build $< --strip --header $(HELLO)/$*_chart.h --c $(HELLO)/$*_chart.c

$(HELLO)/hello: examples/hello/hello.c $(HELLO)/character_chart.c $(BUILD)/libstance.a
	$(CC) -std=c11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) -Iinclude -I$(HELLO) $^ -o $@

$(BUILD)/lint/examples/hello/hello.c.ok: $(HELLO)/character_chart.h
$(BUILD)/lint/examples/hello/hello.c.ok: private LINT_FLAGS += -I$(HELLO)

.PHONY: demo hello test-hello
demo: $(BUILD)/stance ## run the character through a scenario, and print its trace
	$(BUILD)/stance run charts/character.chart charts/character.scenario

hello: $(HELLO)/hello ## build and run the smallest embedding
	$<

TEST_TARGETS += test-hello
SANITIZE_TARGETS += test-hello
test-hello: $(HELLO)/hello
	$< > $(HELLO)/printed.txt
	diff examples/hello/expected.txt $(HELLO)/printed.txt
