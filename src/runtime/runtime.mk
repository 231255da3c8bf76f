# The runtime library. It is compiled from one generated file, which games can also take as it is: the compiler then
# sees all of a tick at once, and only the `stance_` functions are visible.

RUNTIME_HEADERS := $(wildcard src/table/*.h src/runtime/*/*.h src/rig/*.h include/stance/stance.h include/stance/rig.h)

$(BUILD)/gen/stance.c: src/runtime/amalgamate.awk $(RUNTIME_SOURCES) $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	awk -f $< $(RUNTIME_SOURCES) > $@

$(BUILD)/obj/stance.o: $(BUILD)/gen/stance.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -fno-semantic-interposition -c $< -o $@

$(BUILD)/libstance.a: $(BUILD)/obj/stance.o
	@rm -f $@
	$(AR) rcs $@ $^
