# The library that attaches a game to `stance debug`. Like the runtime, it is compiled from one generated file, which
# games can also take as it is.

all: $(BUILD)/libstance-attach.a

$(BUILD)/gen/stance_attach.c: src/runtime/amalgamate.awk $(ATTACH_SOURCES) \
		$(wildcard src/attach/*.h src/record/*.h src/system/*.h src/table/*.h src/runtime/*/*.h include/stance/*.h)
	@mkdir -p $(@D)
	awk -v title="Stance's attach library" -v uses_system=1 -f $< $(ATTACH_SOURCES) > $@

$(BUILD)/obj/stance_attach.o: $(BUILD)/gen/stance_attach.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -c $< -o $@

$(BUILD)/libstance-attach.a: $(BUILD)/obj/stance_attach.o
	@rm -f $@
	$(AR) rcs $@ $^
