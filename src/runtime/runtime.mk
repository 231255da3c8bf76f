# The runtime library. It is compiled from generated files that each join many: the compiler then sees all of a tick at
# once, and only the `stance_` functions are visible. The recorder is an object of its own, which a linker leaves out
# unless a game calls it. stance.c has both, for games that take the runtime as one file.

RUNTIME_HEADERS := $(wildcard src/table/*.h src/runtime/*/*.h src/rig/*.h src/record/*.h include/stance/*.h)

$(BUILD)/gen/runtime.c: JOINED = $(RUNTIME_SOURCES)
$(BUILD)/gen/record.c: JOINED = $(RECORD_SOURCES)
$(BUILD)/gen/stance.c: JOINED = $(RUNTIME_SOURCES) $(RECORD_SOURCES)
$(BUILD)/gen/record.c $(BUILD)/gen/stance.c: $(RECORD_SOURCES)
$(addprefix $(BUILD)/gen/,runtime.c record.c stance.c): src/runtime/amalgamate.awk $(RUNTIME_SOURCES) $(RUNTIME_HEADERS)
	@mkdir -p $(@D)
	awk -f src/runtime/amalgamate.awk $(JOINED) > $@

# Without the alignment, the speed of a small group varies by a tenth with where the linker puts the code.
$(BUILD)/obj/runtime.o $(BUILD)/obj/record.o: $(BUILD)/obj/%.o: $(BUILD)/gen/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -fno-semantic-interposition -falign-functions=32 -c $< -o $@

$(BUILD)/libstance.a: $(BUILD)/obj/runtime.o $(BUILD)/obj/record.o
	@rm -f $@
	$(AR) rcs $@ $^
