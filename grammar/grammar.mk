# Generates the lexer with re2c and the parser with Lemon.

RE2C ?= re2c
LEMON ?= lemon
GRAMMAR_SOURCES := $(addprefix $(BUILD)/gen/syntax/,lexer.c plain_name.c parser.c)
GRAMMAR_OBJECTS := $(GRAMMAR_SOURCES:$(BUILD)/gen/syntax/%.c=$(BUILD)/obj/grammar/%.o)
COMPILER_OBJECTS += $(GRAMMAR_OBJECTS)

# A source archive comes with the generated files. Delete that folder to work on the grammar there.
ifneq ($(wildcard grammar/generated),)
$(GRAMMAR_SOURCES): $(BUILD)/gen/syntax/%: grammar/generated/%
	@mkdir -p $(@D)
	cp $< $@
else
$(BUILD)/gen/syntax/%.c: grammar/%.re grammar/words.re
	@mkdir -p $(@D)
	$(RE2C) -W --utf8 --input-encoding utf8 --no-generation-date --no-debug-info $< -o $@

$(BUILD)/gen/syntax/parser.c: grammar/parser.y
	@mkdir -p $(@D)
	$(LEMON) -q -d$(@D) $<
endif

# Lemon's template leaves some of its parameters and variables unused.
$(BUILD)/obj/grammar/parser.o: WARNINGS += -Wno-unused-parameter -Wno-unused-variable

# The tables of Unicode letters are slow to optimise once a sanitizer has instrumented them.
$(BUILD)/obj/grammar/lexer.o $(BUILD)/obj/grammar/plain_name.o: ALL_CFLAGS += $(if $(findstring -fsanitize,$(CFLAGS)),-O0)

$(GRAMMAR_OBJECTS): $(BUILD)/obj/grammar/%.o: $(BUILD)/gen/syntax/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@
