local support = require("support")

-- A fighter whose reports since its first tick are kept, by kind and without the instance.
local function listening()
  local heard = {}
  local hero, group = support.fighter({ check_never = true, on_report = function(report)
    report.instance, heard[report.kind] = nil, heard[report.kind] or {}
    table.insert(heard[report.kind], report)
  end })
  for kind in pairs(heard) do
    heard[kind] = nil
  end
  return hero, group, heard
end

describe("a handler", function()
  it("gets the fields of its kind", function()
    local hero, group, heard = listening()
    group:tick(1)
    hero:set("airborne", true)
    hero:send("tune", true, 0.5, 2)
    hero:send("hit", -1, "sword")
    group:tick(0)
    assert.same({ kind = "play", time = 1, name = "fall", layer = "base", previous = "idle", fade = 0.1, ease = false,
      sync = false, start = 0, rate = 1, loop = true, pingpong = false }, heard.play[1])
    assert.same({ kind = "enter", time = 1, name = "alive.legs.falling", file = "", line = 32 }, heard.enter[1])
    assert.same({ kind = "transition", time = 1, name = "alive.legs", file = "", line = 29 }, heard.transition[1])
    assert.same({ { true, 0.5, 2 }, { 11, "sword" } }, { heard.emit[1].arguments, heard.emit[2].arguments })
    assert.same({ "never", 19 }, { heard.error[1].cause, heard.error[1].line })
  end)

  it("hears the life of an event", function()
    local hero, group, heard = listening()
    hero:send("attack")
    hero:send("attack")
    group:tick(0.2)
    assert.same({ "attack", 0, 0.15 }, { heard.taken[1].name, heard.held[1].time, heard.expired[1].time })
  end)

  it("hears what a reload has lost", function()
    local _, group, heard = listening()
    group:reload(support.chart("state moving { entry play move }", "state walking {}", "-> moving", "-> walking"))
    group:tick(0)
    local lost = {}
    for _, report in ipairs(heard.lost) do lost[report.what] = report.name:match("[^.]*$") end
    assert.same({ state = "moving", motion = "idle" }, lost)
  end)

  it("for one kind goes before on_report", function()
    local kinds, clips = {}, {}
    support.fighter({
      on_play = function(report) clips[#clips + 1] = report.name end,
      on_report = function(report) kinds[report.kind] = true end,
    })
    assert.same({ "idle" }, clips)
    assert.is_true(kinds.enter and not kinds.play)
  end)

  it("that despawns hears of that after the tick's other reports", function()
    local heard = {}
    local group = support.chart():group({
      on_emit = function(report)
        heard[#heard + 1] = "emit " .. report.instance.user
        report.instance:despawn()
      end,
      on_despawn = function(report) heard[#heard + 1] = "despawn " .. report.instance.user end,
    })
    group:spawn("a"):send("hit", 1, "fists")
    group:spawn("b"):send("hit", 1, "fists")
    group:tick(0)
    assert.same({ "emit a", "emit b", "despawn a", "despawn b" }, heard)
  end)
end)

describe("a bound predicate", function()
  it("is asked about each instance while the answer can matter", function()
    local group, asked = support.chart():group(), 0
    local bird, worm = group:spawn({ height = 2 }), group:spawn({})
    group:bind("airborne", function(instance)
      asked = asked + 1
      return instance.user.height
    end)
    group:tick(0.1)
    assert.same({ true, false, 2 }, { bird:playing("fall"), worm:playing("fall"), asked })
    worm:send("die")
    group:tick(0.1)
    asked = 0
    group:tick(0.1)
    assert.equal(1, asked)
    group:bind("airborne", nil)
    bird:set("airborne", false)
    group:tick(0.1)
    assert.is_true(bird:playing("move"))
  end)

  it("outlasts an edit that has no such predicate", function()
    local hero, group = support.fighter()
    group:bind("airborne", function() return true end)
    group:reload(support.chart("predicate airborne", "const airborne = false"))
    group:reload(support.chart())
    group:tick(0)
    assert.is_true(hero:playing("fall"))
  end)

  it("may tick another group that has one", function()
    local inner_hero, inner = support.fighter()
    local outer = support.chart():group()
    local first, second = outer:spawn(), outer:spawn()
    inner:bind("airborne", function(instance) return instance == inner_hero end)
    outer:bind("airborne", function(instance)
      inner:tick(0)
      return instance == second
    end)
    outer:tick(0)
    assert.same({ true, false, true }, { inner_hero:playing("fall"), first:playing("fall"), second:playing("fall") })
  end)
end)

describe("a crowd", function()
  local group
  before_each(function()
    group = support.chart():group({ capacity = 4 })
    for i = 1, 100 do
      group:spawn(i)
    end
    group:instance_at(2):despawn()
  end)

  it("is walked in the order of its slots, and fills the lowest free one", function()
    local slots = {}
    for slot, instance in group:instances() do
      assert.same({ slot, slot }, { instance.slot, instance.user })
      slots[#slots + 1] = slot
    end
    assert.same({ 99, 3, 100, 99 }, { #slots, slots[2], group.slots, group:stats().instances })
    assert.equal(2, group:spawn().slot)
  end)

  it("takes a column of each type, with a gap at a free slot", function()
    local pairs_of_values = { speed = { 0.5, 4 }, lives = { 1, 2 }, crouching = { true, false }, patience = { 2, 0.5 },
      wielded = { "sword", "war axe" } }
    for name, two in pairs(pairs_of_values) do
      local column = {}
      for slot in group:instances() do
        column[slot] = two[slot % 2 + 1]
      end
      group:set_column(name, column)
      for slot, instance in group:instances() do
        assert.equal(column[slot], instance:get(name))
      end
    end
  end)

  it("takes nothing of a column with a wrong value", function()
    support.raises("'speed' in slot 4 takes a finite number, not nil", group.set_column, group, "speed", { 1, nil, 1 })
    assert.equal(0, group:instance_at(1):get("speed"))
  end)

  it("gives the poses, curves and travels that its instances give", function()
    for slot, instance in group:instances() do
      instance:set("speed", slot / 25)
      instance:send("attack")
    end
    group:tick(0.1)
    local poses, curves, travels, row = group:poses(), group:curves("grip"), group:travels("forward", {}), 0
    for slot, instance in group:instances() do
      for _, sample in ipairs(instance:pose()) do
        row = row + 1
        assert.same({ slot, sample.layer, sample.clip }, { poses.slot[row], poses.layer[row], poses.clip[row] })
        assert.near(sample.phase, poses.phase[row], 1e-6)
        assert.near(sample.weight, poses.weight[row], 1e-6)
      end
      assert.near(instance:travel("forward"), travels[slot], 1e-6)
    end
    assert.same({ 296, 296, 0.25, 0, 100 }, { row, poses.count, curves[1], curves[2], #travels })
  end)

  it("rolls back to the same objects, and forgets those spawned since", function()
    local snapshot, victim = group:snapshot(), group:instance_at(1)
    victim:despawn()
    local usurper = group:spawn("usurper")
    group:spawn()
    local last = group:spawn()
    group:tick(1)
    group:restore(snapshot)
    assert.equal(victim, group:instance_at(1))
    assert.same({ true, false, false, 1 }, { victim:alive(), usurper:alive(), last:alive(), victim.user })
    assert.is_nil(group:instance_at(2) or group:instance_at(101))
    assert.equal(snapshot, group:snapshot())
    group:bind("airborne", function(instance) return instance.user == 1 end)
    group:tick(0)
    assert.is_true(victim:playing("fall"))
  end)

  it("is restored into another group of its chart", function()
    group:instance_at(100):set("lives", 9)
    local copy = group.chart:group()
    copy:restore(group:snapshot({ trusted = true }), { trusted = true })
    assert.same({ 100, 9 }, { copy.slots, copy:instance_at(100):get("lives") })
  end)
end)
