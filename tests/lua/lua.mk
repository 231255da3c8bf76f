# Tests of the rock and of the LÖVE example.

APT_PACKAGES += lua-busted lua-dkjson lua-socket love xvfb xauth libgl1 libgl1-mesa-dri
LACKED_FOR_LUA := $(shell for tool in luajit luarocks busted love xvfb-run; do command -v $$tool >/dev/null || echo $$tool; done)

.PHONY: test-lua
TEST_TARGETS += test-lua
ifneq ($(LACKED_FOR_LUA),)
test-lua:
	@sh .ci/skip $@ "these are not installed: $(LACKED_FOR_LUA)"
else
test-lua: $(LUA_BUILD)/packed $(REPLAYS)/written $(BUILD)/tests/compat/describe ## test Lua and LÖVE, from the rock
	@LUAROCKS="$(LUAROCKS)" sh tests/lua/run.sh $(abspath $(BUILD)) $(BUSTED)
endif
