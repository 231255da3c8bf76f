# The NuGet package.

# `make setup` takes the .NET SDK from apt where that has it, as on Ubuntu, or else from conda-forge into this folder.
DOTNET_SDK := build/dotnet-sdk
ifneq ($(wildcard $(DOTNET_SDK)/lib/dotnet/dotnet),)
export DOTNET_ROOT := $(abspath $(DOTNET_SDK))/lib/dotnet
export PATH := $(DOTNET_ROOT):$(PATH)
DOTNET ?= $(DOTNET_ROOT)/dotnet
endif
DOTNET ?= dotnet
HAVE_DOTNET := $(shell command -v $(DOTNET))
APT_PACKAGES += $(if $(HAVE_DOTNET),,dotnet-sdk-10.0)
DOTNET_BUILD := $(BUILD)/dotnet
DOTNET_PACKAGE := $(DOTNET_BUILD)/Stance.$(VERSION).nupkg
DOTNET_SOURCES := $(wildcard bindings/dotnet/Stance/*.* bindings/dotnet/Stance/Native/*.cs)
DOTNET_FLAGS := --nologo --verbosity quiet -nodeReuse:false

# A folder for each platform. One that was built elsewhere, such as osx-arm64, may be put beside these.
NATIVES := $(DOTNET_BUILD)/natives
LINUX_NATIVES := $(NATIVES)/linux-$(if $(filter aarch64,$(shell uname -m)),arm64,x64)
MINGW_CC ?= x86_64-w64-mingw32-gcc
NATIVE_FILES := $(addprefix $(LINUX_NATIVES)/,libstance.so libstance-attach.so libstance-compiler.so stance THIRD-PARTY.txt) \
	$(if $(shell command -v $(MINGW_CC)),$(addprefix $(NATIVES)/win-x64/,stance.dll stance-attach.dll))

# .NET looks for a library by its plain name, and each finds the others beside itself.
BESIDE_ITSELF := -Xlinker -rpath -Xlinker '$$ORIGIN'
link_native = mkdir -p $(@D) && $(CC) $(CFLAGS) $(LDFLAGS) -s -shared -Wl,-soname,$(@F) $(BESIDE_ITSELF) \
	-Wl,--version-script=src/package/exports.map -Wl,--whole-archive $< -Wl,--no-whole-archive $(1) -o $@

$(LINUX_NATIVES)/libstance.so: $(BUILD)/libstance.a
	$(call link_native,-lm)

$(LINUX_NATIVES)/libstance-attach.so: $(BUILD)/libstance-attach.a $(LINUX_NATIVES)/libstance.so
	$(call link_native,$(word 2,$^))

$(LINUX_NATIVES)/libstance-compiler.so: $(BUILD)/libstance-compiler.a $(LINUX_NATIVES)/libstance.so
	$(call link_native,$(word 2,$^) $(COMPILER_LIBS))

$(LINUX_NATIVES)/THIRD-PARTY.txt: $(LINUX_NATIVES)/libstance-compiler.so
	rm -f $(@D)/libyaml* $(@D)/libjansson*
	cp $$(ldd $< | awk '/libyaml|libjansson/ { print $$3 }') $(@D)
	cat /usr/share/doc/libyaml-dev/copyright /usr/share/doc/libjansson-dev/copyright >$@

$(DOTNET_BUILD)/libcommands.a: $(filter-out %/main.o,$(CLI_OBJECTS))
	@mkdir -p $(@D) && rm -f $@
	$(AR) rcs $@ $^

$(LINUX_NATIVES)/stance: src/cli/main.c $(DOTNET_BUILD)/libcommands.a $(BUILD)/libstance-tools.a $(BUILD)/libstance.a
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -DSTANCE_BUILD_ONLY $(LDFLAGS) -s $(BESIDE_ITSELF) $^ $(COMPILER_LIBS) -o $@

link_dll = mkdir -p $(@D) && $(MINGW_CC) -std=c11 -O2 -Iinclude '-DSTANCE_API=__declspec(dllexport)' -s -shared $^ $(1) -o $@

$(NATIVES)/win-x64/stance.dll: $(BUILD)/gen/stance.c
	$(call link_dll)

$(NATIVES)/win-x64/stance-attach.dll: $(BUILD)/gen/stance_attach.c $(NATIVES)/win-x64/stance.dll
	$(call link_dll,-lws2_32)

$(DOTNET_PACKAGE): $(DOTNET_SOURCES) $(NATIVE_FILES) $(wildcard $(NATIVES)/*/*) docs/csharp.md
	$(DOTNET) pack bindings/dotnet/Stance $(DOTNET_FLAGS) --artifacts-path $(abspath $(DOTNET_BUILD))/artifacts \
		-p:PackageOutputPath=$(abspath $(@D)) -p:StanceNatives=$(abspath $(NATIVES))
	@touch $@

.PHONY: dotnet-sdk dotnet-package format-dotnet lint-dotnet
CONDA = $(firstword $(shell for tool in micromamba mamba conda; do command -v $$tool || true; done))
dotnet-sdk:
ifeq ($(HAVE_DOTNET),)
	@[ -n "$(CONDA)" ] || { echo "setup: install the .NET SDK 10 from https://dotnet.microsoft.com/download" >&2; false; }
	$(CONDA) create --quiet --yes --prefix $(abspath $(DOTNET_SDK)) --override-channels --channel conda-forge dotnet-sdk=10
endif

dotnet-package: $(DOTNET_PACKAGE) ## build the NuGet package, in build/dotnet

# Building the package applies the analyzers, the code style and the nullable checks, with warnings as errors.
DOTNET_FORMAT = $(DOTNET) format whitespace . --folder --include bindings/dotnet/ examples/monogame/ tests/dotnet/ tests/bench/dotnet/
format: format-dotnet
lint: lint-dotnet
ifeq ($(HAVE_DOTNET),)
format-dotnet lint-dotnet:
	@sh .ci/skip $@ "the .NET SDK is not installed"
else
format-dotnet:
	$(DOTNET_FORMAT)
lint-dotnet: $(DOTNET_PACKAGE)
	$(DOTNET_FORMAT) --verify-no-changes
endif
