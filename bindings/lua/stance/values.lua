-- Converts between Lua's values and a chart's.

local ffi = require("ffi")
local errors = require("stance.errors")
local native = require("stance.native")

local C, number = native.runtime, native.number
local SECOND = require("stance.declarations").constants.SECOND
local int64 = ffi.typeof("int64_t")

---@alias stance.Time number|ffi.cdata* seconds, or an exact number of flicks such as `11760000LL`
---@alias stance.Value boolean|number|string a duration is in seconds, and an enum's member goes by its name

local values = {}

---The name for each id of every chart so far. An id is the hash of its name, so charts cannot disagree.
---@type table<integer, string>
values.names = {}

---@param flicks any
---@return number
function values.seconds(flicks)
  return number(flicks) / SECOND
end

---@param time any
---@return boolean
local function is_time(time)
  return type(time) == "number" and time - time == 0 or type(time) == "cdata" and ffi.istype(int64, time)
end

---@param time stance.Time
---@return any
function values.flicks(time)
  if not is_time(time) then
    errors.raise("a time must be a number of seconds, not %s", errors.show(time))
  end
  return type(time) == "number" and C.stance_seconds(time) or time
end

-- A double below this rounds to a float that is finite.
local FLOAT_LIMIT = 2 ^ 128 - 2 ^ 103

---What differs between the types.
---@class stance.Type
---@field name "bool"|"int"|"float"|"duration"|"enum"
---@field code integer
---@field wanted string what a message asks for
---@field convert fun(value: any, item: stance.ValueItem): any what C takes, or nil if the value does not fit
---@field field string of the union in a stance_value
---@field set function
---@field set_column function
---@field column stance.Scratch

---@type table<integer, stance.Type>
values.types = {}

---@param name string
---@param c_type string
---@param field string
---@param wanted string
---@param convert fun(value: any, item: stance.ValueItem): any
local function define(name, c_type, field, wanted, convert)
  local code = require("stance.declarations").constants[name:upper()]
  values.types[code] = {
    name = name,
    code = code,
    wanted = wanted,
    convert = convert,
    field = field,
    set = C["stance_handle_set_" .. name],
    set_column = C["stance_set_" .. name .. "_column"],
    column = native.scratch(c_type),
  }
end

define("bool", "bool", "boolean", "true or false", function(value)
  if type(value) == "boolean" then
    return value
  end
end)

define("int", "int32_t", "integer", "a whole number of 32 bits", function(value)
  if type(value) == "number" and bit.tobit(value) == value then
    return value
  end
end)

define("float", "float", "real", "a finite number", function(value)
  if type(value) == "number" and math.abs(value) < FLOAT_LIMIT then
    return value
  end
end)

define("duration", "stance_time", "duration", "a number of seconds", function(value)
  if is_time(value) then
    return values.flicks(value)
  end
end)

define("enum", "stance_id", "member", "one of", function(value, item)
  return item.member_ids[value]
end)

---@param item stance.ValueItem
---@param value any
---@param place? string such as " in slot 3"
function values.refuse(item, value, place)
  local members = item.members and " " .. table.concat(item.members, ", ") or ""
  errors.raise("'%s'%s takes %s%s, not %s", item.name, place or "", item.c_type.wanted, members, errors.show(value))
end

---@param item stance.ValueItem
---@param value any
---@return any
function values.to_c(item, value)
  local converted = item.c_type.convert(value, item)
  if type(converted) == "nil" then
    values.refuse(item, value)
  end
  return converted
end

---@param value any a stance_value
---@return stance.Value
function values.from_c(value)
  local kind = values.types[value.type]
  local content = value.as[kind.field]
  if kind.name == "duration" then
    return values.seconds(content)
  elseif kind.name == "enum" then
    return values.names[number(content)]
  end
  return content
end

return values
