-- Stance for LuaJIT: loads or compiles charts, and runs characters on them. docs/lua.md is the manual.
--
--     local heroes = assert(stance.compile("hero.chart")):group()
--     local hero = heroes:spawn()
--     hero:set("speed", 3)
--     heroes:tick(1 / 60)
--     local frame, clip = hero:frame()

if not jit then
  error("stance needs LuaJIT, and this is " .. _VERSION, 0)
end

return {
  version = require("stance.native").version,
  load = require("stance.chart").load,
  compile = require("stance.compiler").compile,
  watch = require("stance.watcher").watch,
  attach = require("stance.debugger").attach,
  rig = require("stance.rig"),
}
