-- Copies what a chart holds into Lua tables, so that a name becomes its id by one look-up.

local ffi = require("ffi")
local native = require("stance.native")
local values = require("stance.values")

local C, has, number = native.runtime, native.has, native.number
local STANCE = require("stance.declarations").constants

---@class stance.Item
---@field name string
---@field id integer the hash of its name, as in C

---@class stance.StateItem: stance.Item
---@field path string with dots, and without the chart's name; "" for the chart itself
---@field parent? stance.StateItem
---@field leaf boolean
---@field parallel boolean
---@field final boolean
---@field file string an imported file, or "" for the main one
---@field line integer

---A value, or a parameter of an event or a signal.
---@class stance.ValueItem: stance.Item
---@field kind? "input"|"predicate"|"var"|"facing"
---@field type "bool"|"int"|"float"|"duration"|"enum"
---@field members? string[] of an enum
---@field member_ids table<string, integer>
---@field c_type stance.Type

---An event or a signal.
---@class stance.EventItem: stance.Item
---@field parameters stance.ValueItem[]
---@field buffer number seconds

---@class stance.MotionItem: stance.Item
---@field blend boolean
---@field loop boolean
---@field pingpong boolean
---@field length number a clip's, in seconds
---@field frames integer a clip's

---@alias stance.Describer fun(item: table, found: any, chart: any, earlier: table[])

---@param chart any a stance_chart
---@param kind integer
---@param first integer
---@param count integer
---@param describe? stance.Describer adds the fields that only this kind has
---@return table[]
local function read(chart, kind, first, count, describe)
  ---@type table[], any
  local list, found = {}, ffi.new("stance_item")
  for index = first, first + count - 1 do
    C.stance_chart_item(chart, kind, index, found, ffi.sizeof(found))
    local item = { name = ffi.string(found.name), id = number(found.id) }
    if describe then
      describe(item, found, chart, list)
    end
    values.names[item.id] = item.path or item.name
    list[#list + 1] = item
  end
  return list
end

---@type stance.Describer
local function describe_state(item, found, chart, earlier)
  local size = number(C.stance_chart_path(chart, found.index, nil, 0)) + 1
  local path = ffi.new("char[?]", size)
  C.stance_chart_path(chart, found.index, path, size)
  item.path = ffi.string(path)
  item.parent = earlier[found.parent + 1]
  item.leaf = has(found.flags, STANCE.IS_LEAF)
  item.parallel = has(found.flags, STANCE.IS_PARALLEL)
  item.final = has(found.flags, STANCE.IS_FINAL)
  item.file, item.line = ffi.string(found.file), found.line
end

---@type stance.Describer
local function describe_type(item, found, chart)
  item.c_type = values.types[found.type]
  item.type = item.c_type.name
  if item.type == "enum" then
    item.members, item.member_ids = {}, {}
    for i, member in ipairs(read(chart, STANCE.ITEM_MEMBER, found.first, found.count)) do
      item.members[i], item.member_ids[member.name] = member.name, member.id
    end
  end
end

---@type stance.Describer
local function describe_value(item, found, chart, earlier)
  describe_type(item, found, chart, earlier)
  item.kind = has(found.flags, STANCE.IS_PREDICATE) and "predicate"
    or has(found.flags, STANCE.IS_INPUT) and "input"
    or has(found.flags, STANCE.IS_VAR) and "var"
    or "facing"
end

---@type stance.Describer
local function describe_event(item, found, chart)
  item.parameters = read(chart, STANCE.ITEM_PARAMETER, found.first, found.count, describe_type)
  item.buffer = values.seconds(found.length)
end

---@type stance.Describer
local function describe_motion(item, found)
  item.blend = has(found.flags, STANCE.IS_BLEND)
  item.loop = has(found.flags, STANCE.IS_LOOP)
  item.pingpong = has(found.flags, STANCE.IS_PINGPONG)
  item.length, item.frames = values.seconds(found.length), found.count
end

local KINDS = {
  state = describe_state, value = describe_value, event = describe_event, signal = describe_event,
  motion = describe_motion, layer = false, marker = false, window = false, curve = false, travel = false, timer = false,
}

---Gives the chart a list for each kind, such as `states`, and the same items by kind and name in `by_name`.
---@param chart table
return function(chart)
  chart.by_name = {}
  for word, describe in pairs(KINDS) do
    local kind = STANCE["ITEM_" .. word:upper()]
    local list = read(chart.pointer, kind, 0, C.stance_chart_count(chart.pointer, kind), describe or nil)
    chart[word .. "s"], chart.by_name[word] = list, {}
    for _, item in ipairs(list) do
      chart.by_name[word][item.path or item.name] = item
    end
  end
end
