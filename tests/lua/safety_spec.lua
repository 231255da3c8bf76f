-- No mistake of the game's may crash it: each gives a Lua error that names the cause.
local stance = require("stance")
local support = require("support")
local raises = support.raises

-- Each call of an instance, with arguments that suit it, and what it gives when the instance is gone.
local CHANGES = {
  set = { "speed", 1 }, get = { "speed" }, send = { "attack" }, despawn = {}, tick = { 0 }, seed = { 1 },
  set_time_scale = { 1 }, blend_point = { "move" }, snapshot = {}, restore = { "" }, save = {}, load_save = { "" },
  record = {},
}
local QUERIES = {
  alive = { false }, time_scale = { 0 }, clock = { 0 }, done = { false }, is_in = { false, "alive" },
  elapsed = { 0, "alive" }, time_left = { 0, "stun" }, finished = { false }, progress = { 0 }, remaining = { 0 },
  playing = { false, "move" }, during = { false, "hitbox" }, curve = { 0, "grip" }, travel = { 0, "forward" },
  pose = { {} }, frame = {}, states = { {} }, timers = { {} }, held_events = { {} },
}

local function expect_gone(hero, words)
  for name, method in pairs(getmetatable(hero)) do
    if QUERIES[name] then
      assert.same(QUERIES[name][1], (method(hero, QUERIES[name][2])), name)
    elseif name ~= "__index" then
      raises(words, method, hero, unpack((assert(CHANGES[name], name))))
    end
  end
end

describe("what is gone:", function()
  it("a despawned instance stays so when its slot is used again", function()
    local hero, group = support.fighter()
    hero:despawn()
    local heir = group:spawn()
    group:tick(1)
    expect_gone(hero, "despawned")
    assert.equal(heir, group:instance_at(1))
  end)

  it("a destroyed group refuses everything", function()
    local hero, group = support.fighter()
    local snapshot = group:snapshot()
    group:destroy()
    group:destroy()
    expect_gone(hero, "the group has been destroyed")
    local calls = { spawn = {}, tick = { 0 }, bind = { "airborne", print }, set_column = { "speed", {} }, stats = {},
      curves = { "grip" }, travels = { "forward" }, snapshot = {}, restore = { snapshot }, reload = { group.chart } }
    for name, arguments in pairs(calls) do
      raises("the group has been destroyed", group[name], group, unpack(arguments))
    end
    assert.equal(0, group:poses().count)
  end)

  it("a destroyed chart lasts for its groups, and makes no more", function()
    local hero, group = support.fighter()
    local chart = group.chart
    chart:destroy()
    chart:destroy()
    raises("the chart 'fighter' has been destroyed", chart.group, chart)
    raises("the chart 'fighter' has been destroyed", group.reload, group, chart)
    hero:send("attack")
    group:tick(0.1)
    assert.is_true(hero:during("hitbox"))
  end)

  it("the garbage collector frees a chart after its groups, and not while an instance is held", function()
    local share, hero
    (function()
      local watcher = assert(stance.watch("fighter.chart"))
      share, hero = watcher.chart.share, watcher:group():spawn()
      local other = watcher:group({ on_play = function() return watcher end })
      other:bind("airborne", function() return other end)
      other:spawn():record()
      other:tick(0)
    end)()
    local function users_after_collecting()
      jit.flush() -- a trace keeps the functions that it has called
      for _ = 1, 3 do
        collectgarbage()
      end
      return share.users
    end
    assert.equal(2, users_after_collecting())
    hero.group:tick(1)
    assert.equal(1, hero:clock())
    hero = nil -- luacheck: ignore
    assert.equal(0, users_after_collecting())
  end)
end)

describe("a wrong argument", function()
  local hero, group = support.fighter()

  it("is named, at the caller's line", function()
    raises("safety_spec.lua:" .. debug.getinfo(1).currentline + 1 .. ": stance: the chart 'fighter' has no value \"sped\"",
      function() hero:set("sped", 1) end)
    raises("safety_spec.lua:" .. debug.getinfo(1).currentline + 1 .. ": stance: 'by' takes one of fists, sword, war axe",
      function() hero:send("hit", 1, "club") end)
    raises("has no state \"moving\"", hero.is_in, hero, "moving")
    raises("has no event nil", hero.send, hero)
    raises("'hit' takes 2 arguments, not 1", hero.send, hero, "hit", 1)
    raises("cannot set the var 'health'", hero.set, hero, "health", 1)
    raises("cannot bind the input 'speed'", group.bind, group, "speed", print)
    raises("a tick is from 0 to 3600 seconds, not -1", group.tick, group, -1)
    raises("a time must be a number of seconds, not nil", group.tick, group)
    raises("a seed must be a whole number", hero.seed, hero, 0.5)
    raises("there is no option \"on_mark\"", group.chart.group, group.chart, { on_mark = print })
    raises("on_play must be a function, not true", group.chart.group, group.chart, { on_play = true })
    raises("a chart is needed, not nil", group.reload, group)
    raises("cannot restore", group.restore, group, hero:snapshot())
    raises("a table's bytes must be a string, not nil", stance.load)
  end)

  it("is not converted to the input's type", function()
    local wrong = {
      speed = { "1", true, 0 / 0, math.huge, 1e39, {} },
      lives = { 1.5, 2 ^ 31, -2 ^ 31 - 1, 0 / 0, "1" },
      crouching = { 0, 1, "true" },
      patience = { "1s", 0 / 0, math.huge, false },
      wielded = { 1, "Sword", true, 0 / 0 },
    }
    local before = hero:snapshot()
    for name, values in pairs(wrong) do
      for i = 1, #values + 1 do
        raises("'" .. name .. "' takes", hero.set, hero, name, values[i])
      end
    end
    assert.equal(before, hero:snapshot())
  end)
end)

describe("a handler", function()
  it("that raises lets the others hear, and the tick raises the first error", function()
    local heard, first = 0, {}
    local hero, group = support.fighter({ on_emit = function()
      heard = heard + 1
      error(heard == 1 and first or "a later one")
    end })
    hero:send("hit", 1, "fists")
    hero:send("hit", 1, "fists")
    assert.equal(first, select(2, pcall(group.tick, group, 0.5)))
    group:tick(0.5)
    assert.same({ 2, 1 }, { heard, hero:clock() })
  end)

  it("may reload or destroy its group, but not tick it", function()
    local names = {}
    local hero, group = support.fighter({ on_emit = function(report)
      local own = report.instance.group
      names[#names + 1] = report.arguments[2]
      raises("from one of its own handlers", own.tick, own, 0)
      own.chart:destroy()
      own[#names == 1 and "reload" or "destroy"](own, support.chart())
      collectgarbage()
    end })
    for _, weapon in ipairs({ "fists", "sword", "war axe" }) do
      hero:send("hit", 1, weapon)
    end
    group:tick(0)
    assert.same({ "fists", "sword", "war axe" }, names)
    assert.is_false(hero:alive())
  end)

  it("is needed for a loop or a never, or else the tick raises", function()
    local hero, group = support.fighter({ check_never = true })
    hero:send("hit", -1, "fists")
    raises("(line 19)", group.tick, group, 0)
    hero, group = support.fighter()
    hero:send("spin")
    raises("in the chart 'fighter', ", group.tick, group, 0)
    hero:set("lives", 0)
    group:tick(0)
    assert.is_true(hero:is_in("dizzy"))
  end)
end)

describe("a predicate", function()
  it("that raises or yields keeps its last answer, and the tick raises when it is over", function()
    for words, fail in pairs({ ["no ray"] = error, yield = coroutine.yield }) do
      local hero, group = support.fighter()
      hero:set("airborne", true)
      group:bind("airborne", function() fail("no ray") end)
      raises(words, coroutine.wrap(group.tick), group, 1)
      assert.same({ 1, true }, { hero:clock(), hero:playing("fall") })
    end
  end)

  it("can change nothing of its group", function()
    local hero, group = support.fighter()
    local snapshot, save, has_tried = group:snapshot(), hero:save(), false
    group:bind("airborne", function()
      local calls = { spawn = {}, tick = { 0 }, destroy = {}, bind = { "airborne" }, restore = { snapshot },
        reload = { group.chart }, set_column = { "speed", { 1 } } }
      for name, arguments in pairs(calls) do
        raises("not allowed now", group[name], group, unpack(arguments))
      end
      raises("not allowed now", hero.despawn, hero)
      raises("not allowed now", hero.load_save, hero, save)
      collectgarbage()
      has_tried = true
    end)
    group:tick(1)
    assert.is_true(has_tried and hero:alive())
  end)

  it("is safe in loops that are hot before it is bound, and in more groups than LuaJIT has callbacks", function()
    local chart, asked = support.chart(), 0
    local function run(group, hero)
      group:tick(1 / 60)
      hero:tick(1 / 60)
      group:spawn():despawn()
    end
    for i = 1, 3000 do
      local group = chart:group()
      if i > 500 then
        group:bind("airborne", function() asked = asked + 1 end)
      end
      run(group, group:spawn())
      group:destroy()
    end
    assert.equal(5000, asked)
  end)
end)
