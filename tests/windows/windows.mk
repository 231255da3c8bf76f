# Compiles every source for Windows. Under Wine, runs the runtime as a DLL from two compilers, and the tests of
# src/system. Debian has no libyaml or Jansson for Windows, so the command is compiled and not linked.

APT_PACKAGES += gcc-mingw-w64-x86-64 clang lld wine wine64
MINGW_CC ?= x86_64-w64-mingw32-gcc
WINDOWS := $(BUILD)/windows

# mingw-w64's own `isfinite` gives a warning of conversion.
MINGW_FLAGS = -std=c11 -D_USE_MATH_DEFINES $(WARNINGS) -Wno-float-conversion -Werror $(INCLUDES) -Itests
AS_DLL := '-DSTANCE_API=__declspec(dllexport)'
windows_objects_of = $(patsubst %.c,$(WINDOWS)/obj/%.o,$(filter-out src/system/posix/%,$(1)))
WINDOWS_OBJECTS = $(call windows_objects_of,$(GRAMMAR_SOURCES) \
	$(filter-out $(RUNTIME_SOURCES) $(call sources_in,$(SEPARATE_PARTS)),$(ALL_SOURCES)) src/debugger/http/server.c)

# The libraries' headers are the same on every system, but lie among the headers that are not.
$(WINDOWS)/include/%.h:
	@mkdir -p $(@D)
	@cp "$$($(PKG_CONFIG) --variable=includedir $(if $(filter yaml,$*),yaml-0.1,$(if $(filter microhttpd,$*),libmicrohttpd,jansson)))/$*.h" $@

$(WINDOWS)/obj/%/parser.o: WARNINGS += -Wno-unused-parameter -Wno-unused-variable
$(WINDOWS)/obj/%.o: %.c | $(addprefix $(WINDOWS)/include/,yaml.h jansson.h jansson_config.h microhttpd.h)
	@mkdir -p $(@D)
	$(MINGW_CC) $(MINGW_FLAGS) -isystem $(WINDOWS)/include -MMD -MP -c $< -o $@

$(WINDOWS)/stance-mingw.dll: $(BUILD)/gen/stance.c
	@mkdir -p $(@D)
	$(MINGW_CC) $(MINGW_FLAGS) -O1 $(AS_DLL) -shared $< -o $@

$(WINDOWS)/stance-attach.dll: $(BUILD)/gen/stance_attach.c $(WINDOWS)/stance-mingw.dll
	$(MINGW_CC) $(MINGW_FLAGS) -O1 $(AS_DLL) -shared $^ -lws2_32 -o $@

# This is clang-cl, which Debian installs only under a name with a version.
$(WINDOWS)/stance-clang-cl.dll: $(BUILD)/gen/stance.c $(wildcard tests/windows/crt/*)
	@mkdir -p $(@D)
	$(CLANG) --driver-mode=cl --target=x86_64-pc-windows-msvc /std:c11 /W4 /WX -Wno-unused-function \
		-Wno-missing-field-initializers /O1 /GS- /Zl /X /imsvc tests/windows/crt /Iinclude $(AS_DLL) /c /Fo$(@:.dll=.obj) -- $<
	lld-link /dll /noentry /alternatename:__chkstk=___chkstk_ms /out:$@ $(@:.dll=.obj) \
		$$($(MINGW_CC) -print-file-name=libmsvcrt.a) $$($(MINGW_CC) -print-libgcc-file-name)

$(WINDOWS)/checks.exe: $(call windows_objects_of,$(SYSTEM_CHECK_SOURCES))
	$(MINGW_CC) $^ -lws2_32 -o $@

.PHONY: test-windows
TEST_TARGETS += test-windows
WINDOWS_DLLS := $(WINDOWS)/stance-mingw.dll $(WINDOWS)/stance-clang-cl.dll
LACKED_FOR_WINDOWS := $(shell for tool in $(MINGW_CC) $(CLANG) lld-link wine; do command -v $$tool >/dev/null || echo $$tool; done)
ifneq ($(LACKED_FOR_WINDOWS),)
test-windows:
	@sh .ci/skip $@ "'make setup' has not installed $(LACKED_FOR_WINDOWS)"
else
test-windows: $(WINDOWS_OBJECTS) $(WINDOWS_DLLS) $(WINDOWS)/stance-attach.dll $(WINDOWS)/checks.exe \
		$(BUILD)/stance $(BUILD)/tests/write-random ## compile for Windows, and test under Wine
	@sh tests/windows/wine.sh sh -ec 'sh tests/system/run.sh $(WINDOWS)/checks.exe wine; \
		tests/property/determinism.sh $(BUILD) $(WINDOWS_DLLS)'
endif

-include $(shell find $(WINDOWS)/obj -name '*.d' 2>/dev/null)
