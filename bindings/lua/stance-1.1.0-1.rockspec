-- Run `luarocks make bindings/lua/stance-1.1.0-1.rockspec` in Stance's top folder.
rockspec_format = "3.0"
package = "stance"
version = "1.1.0-1"
source = { url = "stance-1.1.0.tar.gz" }
description = {
  summary = "Statecharts for game characters",
  detailed = "The Stance runtime for LuaJIT and LÖVE, with its compiler, hot reload, the debugger and the `stance` command.",
  license = "MIT",
}
supported_platforms = { "linux", "macosx", "windows" }
-- It needs LuaJIT, which uses the rocks of Lua 5.1.
dependencies = { "lua == 5.1" }
local function cmake(triplet)
  return {
    STANCE_BINDING = "lua", VCPKG_TARGET_TRIPLET = triplet,
    LUA_MODULES = "$(LUADIR)", LUA_LIBRARIES = "$(LIBDIR)", LUA_COMMANDS = "$(BINDIR)",
  }
end
build = {
  type = "make",
  build_target = "lua-natives",
  install_target = "lua-install",
  install_variables = { LUA_MODULES = "$(LUADIR)", LUA_LIBRARIES = "$(LIBDIR)", LUA_COMMANDS = "$(BINDIR)" },
  copy_directories = {},
  platforms = {
    macosx = { type = "cmake", variables = cmake() },
    -- Windows would not look for libyaml's DLL beside the one that needs it.
    windows = { type = "cmake", variables = cmake("x64-windows-static-md") },
  },
}
