-- A loaded table.
--
-- Finalizers run in no fixed order, and a group must end before its chart. So the C chart counts its users, which are
-- this object and each group, and the last one frees it.

local ffi = require("ffi")
local add_items = require("stance.items")
local errors = require("stance.errors")
local groups = require("stance.group")

local C = require("stance.native").runtime

---@class stance.Share
---@field pointer any a stance_chart
---@field users integer
local Share = {}
Share.__index = Share

function Share:take()
  self.users = self.users + 1
end

function Share:release()
  self.users = self.users - 1
  if self.users == 0 then
    C.stance_chart_destroy(self.pointer)
  end
end

---@class stance.Chart
---@field name string
---@field fps integer
---@field states stance.StateItem[] in the file's order, the chart itself first
---@field values stance.ValueItem[] inputs, predicates, vars and facings
---@field events stance.EventItem[]
---@field signals stance.EventItem[]
---@field motions stance.MotionItem[] clips, then blends
---@field layers stance.Item[]
---@field markers stance.Item[]
---@field windows stance.Item[]
---@field curves stance.Item[]
---@field travels stance.Item[]
---@field timers stance.Item[] those that have a name
---@field pointer any the stance_chart, or nil once this is destroyed
---@field share stance.Share
---@field private by_name table<string, table<string, stance.Item>>
local Chart = {}
Chart.__index = Chart

---The item of a name, or a state's path. Raises if there is none.
---@param kind "state"|"value"|"event"|"signal"|"motion"|"layer"|"marker"|"window"|"curve"|"travel"|"timer"
---@param name string
---@return any
function Chart:find(kind, name)
  local item = self.by_name[kind][name]
  if not item then
    errors.raise("the chart '%s' has no %s %s", self.name, kind, errors.show(name))
  end
  return item
end

---Makes an empty group, whose instances tick together.
---@param options? stance.GroupOptions
---@return stance.Group
function Chart:group(options)
  return (groups.create(self, options))
end

---Frees the chart as soon as no group uses it, without waiting for the garbage collector.
function Chart:destroy()
  if self.pointer then
    ffi.gc(self.pointer, nil)
    self.pointer = nil
    self.share:release()
  end
end

local charts = {}

---Takes over a stance_chart.
---@param pointer any
---@return stance.Chart
function charts.adopt(pointer)
  -- The finalizer holds the share, which so needs a pointer object of its own: a cast to the same type would make none.
  local share = setmetatable({ pointer = ffi.cast("void *", pointer), users = 1 }, Share)
  local chart = setmetatable({ share = share, fps = C.stance_chart_fps(pointer) }, Chart)
  chart.pointer = ffi.gc(pointer, function()
    share:release()
  end)
  add_items(chart)
  chart.name = chart.states[1].name
  return chart
end

---Makes a chart of the bytes of a `.chartb`, or says what is wrong with them.
---@param bytes string
---@return stance.Chart? chart
---@return string? message
---@return integer? status
function charts.load(bytes)
  errors.expect(bytes, "string", "a table's bytes")
  ---@type any
  local failure = ffi.new("stance_error")
  local pointer = C.stance_chart_load(bytes, #bytes, nil, failure)
  if pointer == nil then
    return nil, "cannot load the table: " .. ffi.string(failure.message), failure.status
  end
  return charts.adopt(pointer)
end

return charts
