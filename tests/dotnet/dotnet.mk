# Tests of the NuGet package, the MonoGame example and the Godot add-on. Mono's .NET Standard is in mono-devel.

APT_PACKAGES += xvfb xdotool libgl1 libgl1-mesa-dri mono-devel
LACKED_FOR_DOTNET := $(shell for tool in $(DOTNET) Xvfb xdotool mono; do command -v $$tool >/dev/null || echo $$tool; done)
LACKED_FOR_DOTNET += $(if $(HAVE_HTTP),,libmicrohttpd) $(if $(filter %/viewer.c,$(VIEWER_C)),,esbuild)

.PHONY: test-dotnet
TEST_TARGETS += test-dotnet
ifneq ($(strip $(LACKED_FOR_DOTNET)),)
test-dotnet:
	@sh .ci/skip $@ "these are not installed: $(LACKED_FOR_DOTNET)"
else
test-dotnet: $(DOTNET_PACKAGE) $(REPLAYS)/written $(BUILD)/tests/compat/describe $(BUILD)/stance ## test C#, from its package
	@DOTNET=$(DOTNET) sh tests/dotnet/run.sh $(abspath $(BUILD))
endif
