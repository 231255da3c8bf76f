local json = require("dkjson")
local support = require("support")

-- LuaJIT keeps 512 KiB for the whole game, and throws all away when that is full.
local MOST_CODE = 200 * 1024

local function probe(arguments)
  return json.decode(support.run("luajit jit_probe.lua " .. arguments))
end

-- LuaJIT drops traces for their shape all the time, and tries others. These are what it cannot do at all.
local function unsupported_in(found)
  local reasons = {}
  for _, reason in ipairs(found.aborts) do
    if reason:find("NYI") and not reason:find("return to lower frame") or reason:find("JIT compilation disabled") then
      reasons[#reasons + 1] = reason
    end
  end
  return table.concat(reasons, "; ")
end

local function expect_compiled(found, most_interpreted)
  assert.equal("", unsupported_in(found))
  assert(found.c_calls > 0, "no trace calls C")
  assert(found.interpreted < most_interpreted, ("%.1f%% is still interpreted"):format(100 * found.interpreted))
end

describe("LuaJIT compiles", function()
  local cases = "set get tick tick_one states layers tracks pose frame set_column poses travels sprites mixer"
  for case in cases:gmatch("%S+") do
    it(case .. ", which then allocates nothing", function()
      local found = probe(case)
      expect_compiled(found, 0.01)
      assert(found.bytes < 8, found.bytes .. " bytes a round") -- the smallest object has 16
    end)
  end

  for case in ("send rollback spawn"):gmatch("%S+") do
    it(case, function()
      expect_compiled(probe(case), 0.01)
    end)
  end

  for path in support.run("ls fighter.chart */hero.chart || :"):gmatch("%f[%S][%w/]+%.chart\n") do
    it("a game's frame on " .. path:sub(1, -2), function()
      -- LuaJIT chooses its traces by chance, and about one run in a hundred needs several times the code.
      local found, tries = nil, 0
      while tries < 4 and not (found and found.code_size < MOST_CODE) do
        found, tries = probe("game " .. path), tries + 1
      end
      assert(found.code_size < MOST_CODE, found.code_size .. " bytes of machine code")
      expect_compiled(found, 0.01)
    end)
  end

  it("no call that returns a struct, and the probe sees that", function()
    local found = probe("control")
    assert.matches("NYI: unsupported C function type", unsupported_in(found))
    assert.is_true(found.c_calls == 0 and found.interpreted > 0.9)
  end)
end)
