-- jit_probe.lua CASE [CHART]: runs calls in a loop, and prints what LuaJIT's trace API shows of them. It is a process of
-- its own, since LuaJIT remembers for good what it has failed to compile.
local ffi = require("ffi")
local stance = require("stance")
local util = require("jit.util")
local vmdef = require("jit.vmdef")

ffi.cdef("typedef struct { int quotient, remainder; } division; division div(int, int);")

local function hear(report)
  report.instance.user = report.name
end
local group = assert(stance.compile("fighter.chart")):group({ on_emit = hear, on_marker = hear, on_play = hear })
local hero, speeds, column, mixer = group:spawn(), { 2 }, {}, stance.rig.mixer()
for slot = 2, 40 do
  group:spawn()
  speeds[slot] = 0 -- so that it plays one clip
end
group:set_column("speed", speeds)
hero:send("attack")
hero:send("attack")
group:tick(0.1)
local own_snapshot, snapshot = hero:snapshot(), group:snapshot()

-- A game's frame for any chart: its instances differ in what they get, and so in their states and poses.
local function game_of(path)
  local chart, inputs, events = assert(stance.compile(path)), {}, {}
  for _, value in ipairs(chart.values) do
    inputs[#inputs + 1] = value.kind == "input" and value.type == "float" and value.name or nil
  end
  for _, event in ipairs(chart.events) do
    events[#events + 1] = event.buffer > 0 and #event.parameters == 0 and event.name or nil
  end
  local crowd = chart:group({ on_emit = hear, on_marker = hear, on_play = hear, on_open = hear })
  for _ = 1, 50 do
    crowd:spawn()
  end
  return function(number)
    for slot, instance in crowd:instances() do
      instance:set(inputs[1], math.floor(number / 40 + slot) % 5)
      if (number + slot) % 50 == 0 then
        instance:send(events[slot % #events + 1])
      end
    end
    crowd:tick(1 / 60)
    for _, instance in crowd:instances() do
      instance:frame()
      instance:during(chart.windows[1].name)
    end
    for _, instance in crowd:instances() do
      for _, sample in ipairs(instance:pose()) do
        instance.user = sample.weight
      end
    end
  end
end

local CALLS = {
  set = [[hero:set("speed", i % 5); hero:set("lives", i); hero:set("crouching", i % 2 == 0)
    hero:set("patience", 0.5); hero:set("wielded", "sword")]],
  get = [[hero:get("speed"); hero:get("health"); hero:get("crouching"); hero:get("patience"); hero:get("wielded")]],
  send = [[hero:send("attack"); hero:send("hit", 0, "sword"); hero:send("tune", true, 0.5, 1); hero:restore(own_snapshot)]],
  tick = [[group:tick(0)]],
  tick_one = [[hero:set_time_scale(hero:time_scale()); hero:tick(0)]],
  states = [[hero:alive(); hero:done(); hero:clock(); hero:is_in("alive"); hero:elapsed("alive"); hero:time_left("stun")]],
  layers = [[hero:finished(); hero:progress(); hero:remaining(); hero:playing("run"); hero:during("hitbox", "arms")]],
  tracks = [[hero:curve("grip"); hero:travel("forward"); hero:blend_point("move")]],
  pose = [[hero:pose()]],
  frame = [[hero:frame()]],
  set_column = [[group:set_column("speed", speeds)]],
  poses = [[group:poses()]],
  travels = [[group:travels("forward", column); group:curves("grip", column)]],
  sprites = [[for _, instance in group:instances() do instance:frame(); instance:pose() end]],
  rollback = [[group:snapshot(); group:restore(snapshot)]],
  spawn = [[group:spawn():despawn()]],
  mixer = [[mixer:mix(i, 1); mixer:flush(0)]],
  game = [[frame(i)]],
  control = [[ffi.C.div(i, 7)]], -- LuaJIT cannot compile this one
}

local aborts, c_calls, code_size = {}, 0, 0
local function on_trace(what, trace, _, _, code, detail)
  if what == "abort" then
    aborts[#aborts + 1] = vmdef.traceerr[code]:gsub("%%.", tostring(detail))
  elseif what == "stop" then
    local info = util.traceinfo(trace)
    code_size = code_size + #util.tracemc(trace)
    aborts[#aborts + 1] = info.linktype == "stitch" and "NYI: stitched" or nil
    for instruction = 1, info.nins do
      local operation = 6 * bit.rshift(select(2, util.traceir(trace, instruction)), 8)
      c_calls = c_calls + (vmdef.irnames:sub(operation + 1, operation + 6) == "CALLXS" and 1 or 0)
    end
  end
end

local ROUNDS = 500

-- A count hook hears only the instructions that the interpreter runs.
local function interpreted_in(loop, rounds)
  local count = 0
  debug.sethook(function() count = count + 1 end, "", 1)
  loop(rounds)
  debug.sethook()
  return count
end

local loop = assert(loadstring([[
  local ffi, group, hero, speeds, column, mixer, own_snapshot, snapshot, frame = ...
  return function(rounds) for i = 1, rounds do ]] .. CALLS[arg[1]] .. " end end"))(
  ffi, group, hero, speeds, column, mixer, own_snapshot, snapshot, arg[2] and game_of(arg[2]))

jit.off()
local without_jit = interpreted_in(loop, 20) / 20
jit.on()
jit.flush()
jit.attach(on_trace, "trace")
loop(8 * ROUNDS)
jit.attach(on_trace)
loop(ROUNDS)
local with_jit = interpreted_in(loop, ROUNDS) / ROUNDS

collectgarbage("stop")
local before = collectgarbage("count")
loop(ROUNDS)
local bytes = (collectgarbage("count") - before) * 1024 / ROUNDS

print(require("dkjson").encode({
  c_calls = c_calls, aborts = aborts, code_size = code_size, interpreted = with_jit / without_jit, bytes = bytes,
}))
