-- Plays the commands that tests/bindings/write_replays.c describes, and gives the trace in the words of `stance run`.
local ffi = require("ffi")
local stance = require("stance")

ffi.cdef("int snprintf(char *, size_t, const char *, ...);")

local Player = {}
Player.__index = Player

local function integer64(text)
  local value = 0LL
  for digit in text:gmatch("%d") do
    value = value * 10 + tonumber(digit)
  end
  return text:sub(1, 1) == "-" and -value or value
end

local function milliseconds(seconds)
  local flicks = math.floor(seconds * 705600000 + 0.5)
  return ("%.3f"):format(math.floor(flicks * 10 / 7056 + 0.5) / 1000)
end

-- C rounds an exact half to even, and LuaJIT's own %g does not.
local function like_c(number)
  local text = ffi.new("char[32]")
  ffi.C.snprintf(text, 32, "%g", ffi.new("float[1]", number + 0)[0])
  return ffi.string(text)
end

local READERS = {
  bool = function(text) return text == "1" end,
  int = tonumber,
  float = tonumber,
  duration = integer64,
  enum = tostring,
}

local function values_in(kind, text, ...)
  if kind then
    return READERS[kind](text), values_in(...)
  end
end

function Player:add(time, ...)
  self.lines[#self.lines + 1] = milliseconds(time) .. " " .. table.concat({ ... }, " ") .. "\n"
end

function Player:spelt(name)
  return self.spellings[name] or name
end

function Player:path_of(state)
  return (state.parent.parent and self:path_of(state.parent) .. "." or "") .. self:spelt(state.name)
end

function Player:words(value, kind)
  return kind == "float" and like_c(value)
    or kind == "duration" and milliseconds(value):gsub("%.?0*$", "") .. "ms"
    or kind == "enum" and self:spelt(value)
    or tostring(value)
end

function Player:hear(report)
  local kind, chart = report.kind, self.group.chart
  if self.has_looped then
    return
  elseif kind == "error" then
    self.has_looped = report.cause == "loop"
  elseif kind == "enter" or kind == "exit" then
    self:add(report.time, kind, self:path_of(chart:find("state", report.name)))
  elseif kind == "emit" then
    local words = {}
    for i, parameter in ipairs(chart:find("signal", report.name).parameters) do
      words[i] = self:words(report.arguments[i], parameter.type)
    end
    self:add(report.time, kind, self:spelt(report.name), unpack(words))
  elseif kind == "done" then
    self:add(report.time, kind)
  elseif kind == "stop" then
    self:add(report.time, kind, self:spelt(report.layer))
  elseif report.layer and kind ~= "rate" then
    self:add(report.time, kind, self:spelt(report.layer), self:spelt(report.name))
  end
end

local commands = {}

function commands:table(hex)
  self.tables[#self.tables + 1] = assert(stance.load((hex:gsub("..", function(byte)
    return string.char(tonumber(byte, 16))
  end))))
end

function commands:spell(name, spelling)
  self.spellings[name] = spelling
end

function commands:begin()
  self.group = self.tables[1]:group({ check_never = true, on_report = function(report) self:hear(report) end })
  self.hero, self.has_looped, self.travelled = self.group:spawn(), false, {}
  self.hero:seed(0)
end

function commands:scenario(name)
  self:add(0, 'scenario "' .. name .. '"')
end

function commands:seed(digits)
  self.hero:seed(integer64(digits) + 0ULL)
end

function commands:set(name, ...)
  self.hero:set(name, values_in(...))
end

function commands:send(name, ...)
  self.hero:send(name, values_in(...))
end

function commands:tick(flicks, times)
  local dt = integer64(flicks)
  self.travelled = {}
  for _ = 1, tonumber(times) do
    if not self.has_looped then
      self.group:tick(dt)
      for _, travel in ipairs(self.group.chart.travels) do
        self.travelled[travel.name] = (self.travelled[travel.name] or 0) + self.hero:travel(travel.name)
      end
    end
  end
end

function commands:states()
  local words = { "states" }
  for _, state in ipairs(self.hero:states()) do
    words[#words + 1] = state.leaf and state.parent and self:path_of(state) or nil
  end
  self:add(self.hero:clock(), unpack(words))
end

function commands:pose()
  for _, sample in ipairs(self.hero:pose()) do
    local weight = ("%.3f"):format(math.floor((sample.weight + 1e-9) * 1000 + 0.5) / 1000)
    self:add(self.hero:clock(), "pose", self:spelt(sample.layer), self:spelt(sample.clip), "at", milliseconds(sample.time),
      "frame", sample.frame, "weight", weight)
  end
end

local QUERY_TYPES = { elapsed = "duration", remaining = "duration", progress = "float", curve = "float" }

function Player:query(query, name, layer)
  local hero = self.hero
  if query == "value" then
    return hero:get(name), self.group.chart:find("value", name).type
  elseif query == "running" then
    return hero:time_left(name) > 0
  elseif query == "travel" then
    return self.travelled[name] or 0, "float"
  elseif query == "weight" or query == "phase" then
    local sum, heaviest = 0, { weight = 0, phase = 0 }
    for _, sample in ipairs(hero:pose()) do
      if sample.clip == name then
        sum, heaviest = sum + sample.weight, sample.weight > heaviest.weight and sample or heaviest
      end
    end
    return query == "weight" and sum or heaviest.phase, "float"
  end
  return hero[query == "in" and "is_in" or query](hero, name, layer), QUERY_TYPES[query]
end

function commands:show(spelling, ...)
  self:add(self.hero:clock(), "value", spelling, self:words(self:query(...)))
end

function commands:save()
  self.saved = { chart = self.group.chart, snapshot = self.hero:snapshot(), save = self.hero:save() }
end

function commands:restore()
  if self.saved.chart == self.group.chart then
    self.hero:restore(self.saved.snapshot)
  else
    assert(self.hero:load_save(self.saved.save, { any_chart = true }))
  end
end

function commands:reload(number)
  self.group:reload(self.tables[number + 1])
end

function commands:despawn()
  self.hero:despawn()
end

return function(path)
  local player = setmetatable({ tables = {}, spellings = {}, lines = {} }, Player)
  for line in io.lines(path) do
    local fields = {}
    for field in (line .. "\t"):gmatch("(.-)\t") do
      fields[#fields + 1] = field
    end
    if not player.has_looped or fields[1] == "begin" or fields[1] == "table" or fields[1] == "spell" then
      assert(commands[fields[1]], "unknown command " .. fields[1])(player, unpack(fields, 2))
    end
  end
  return table.concat(player.lines)
end
