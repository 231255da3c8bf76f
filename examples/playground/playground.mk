# The playground, which sees only the public headers and the shipped libraries, and its scripted run.

APT_PACKAGES += libsdl2-dev netpbm pngquant
PLAYGROUND := $(BUILD)/examples/playground
PLAYGROUND_OBJECTS := $(call objects_of,$(filter-out %/main.c,$(wildcard examples/playground/*.c)))
PLAYGROUND_LIBRARIES := $(BUILD)/libstance-compiler.a $(BUILD)/libstance-attach.a $(BUILD)/libstance.a
HAVE_SDL := $(shell $(PKG_CONFIG) --exists sdl2 2>/dev/null && echo yes)
SDL_CFLAGS = $$($(PKG_CONFIG) --cflags sdl2 | sed 's/-I/-isystem /g')

$(BUILD)/obj/examples/playground/%.o: private INCLUDES = -Iinclude $(SDL_CFLAGS)
$(BUILD)/obj/tests/playground/%.o: private INCLUDES += -Iexamples $(SDL_CFLAGS)
$(BUILD)/lint/examples/playground/%: private LINT_FLAGS += $(SDL_CFLAGS)
$(BUILD)/lint/tests/playground/%: private LINT_FLAGS += -Iexamples $(SDL_CFLAGS)

$(PLAYGROUND)/playground: $(BUILD)/obj/examples/playground/main.o $(PLAYGROUND_OBJECTS) $(PLAYGROUND_LIBRARIES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,sdl2) -o $@

$(PLAYGROUND)/scripted_run: $(BUILD)/obj/tests/playground/scripted_run.o $(PLAYGROUND_OBJECTS) \
		$(BUILD)/libtest-support.a $(call objects_of,src/system/socket.c src/system/clock.c) $(PLAYGROUND_LIBRARIES)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(COMPILER_LIBS) $(call package_libs,sdl2 check) -o $@

.PHONY: play test-playground playground-image
TEST_TARGETS += test-playground
SANITIZE_TARGETS += test-playground

ifdef HAVE_SDL
play: $(PLAYGROUND)/playground ## play the example game; PLAY=--debug attaches it to `stance debug`
	$< $(PLAY) examples/playground

test-playground: $(PLAYGROUND)/scripted_run $(PLAYGROUND)/playground $(BUILD)/stance
	STANCE=$(abspath $(BUILD)/stance) SCREENSHOTS=$(PLAYGROUND) $<
else
play:
	@echo "The playground needs SDL2: run 'make setup', or install libsdl2-dev." >&2; exit 1

test-playground:
	@sh .ci/skip $@ "SDL2 is not installed"
endif

playground-image: test-playground ## make docs/images/playground.png from the scripted run
	cd $(PLAYGROUND) && pamcut 640 16 640 390 brace.ppm > brace-part.ppm && \
		pamcut 612 16 640 390 crowd.ppm | pamcat -leftright brace-part.ppm - | pamcat -topbottom hit.ppm - | \
		pnmtopng | pngquant --nofs --speed 1 - > playground.png
	cp $(PLAYGROUND)/playground.png docs/images/playground.png
