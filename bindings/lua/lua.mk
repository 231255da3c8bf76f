# The rock for LuaJIT. On Linux its rockspec calls lua-natives and lua-install, and elsewhere CMake.

APT_PACKAGES += luajit luarocks lua-check
LUAROCKS ?= luarocks --lua-version 5.1
ROCKSPEC := bindings/lua/stance-$(VERSION)-1.rockspec
LUA_BUILD := $(BUILD)/lua
LUA_SOURCES := $(wildcard bindings/lua/*.lua bindings/lua/stance/*.lua)
LUA_LIBRARY_NAMES := libstance libstance-compiler libstance-attach
LUA_NATIVES = $(LUA_LIBRARY_NAMES:%=$(PACKAGE)/%.so.$(SOVERSION)) $(BUILD)/stance

.PHONY: lua-natives lua-install lua-rock lint-lua
.SECONDEXPANSION:
lua-natives: $$(LUA_NATIVES)

# The module opens the runtime first, so the other two libraries find it though its file has lost the version.
lua-install: lua-natives
	mkdir -p "$(LUA_MODULES)" "$(LUA_LIBRARIES)/stance" "$(LUA_COMMANDS)"
	cp -R bindings/lua/stance.lua bindings/lua/stance "$(LUA_MODULES)"
	for name in $(LUA_LIBRARY_NAMES); do \
		install -s $(PACKAGE)/$$name.so.$(SOVERSION) "$(LUA_LIBRARIES)/stance/$$name.so" || exit; done
	install -s $(BUILD)/stance "$(LUA_COMMANDS)"

# A rock's name has the machine's architecture in it, so the target is a mark.
$(LUA_BUILD)/packed: $(ROCKSPEC) $(LUA_SOURCES) $$(LUA_NATIVES)
	@rm -rf $(@D) && mkdir -p $(@D)
	+@$(LUAROCKS) --tree $(@D)/tree make $< >$(@D)/log 2>&1 || { cat $(@D)/log; exit 1; }
	@cd $(@D) && $(LUAROCKS) --tree tree pack stance && rm -rf tree
	@touch $@

lua-rock: $(LUA_BUILD)/packed ## build the rock for LuaJIT, in build/lua

lint: lint-lua
lint-lua:
	luacheck --quiet --no-color --config .ci/luacheckrc bindings/lua $(ROCKSPEC) examples/love tests/lua
