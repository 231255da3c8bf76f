-- Raises errors at the line of the game's that caused them.

local ffi = require("ffi")
local C = require("stance.native").runtime

local errors = { DESTROYED = "the group has been destroyed" }

local folder = debug.getinfo(1, "S").source:match("^.*[/\\]") or "@stance"

---@param format string
---@param ... any
function errors.raise(format, ...)
  local level = 1
  repeat
    level = level + 1
    local caller = debug.getinfo(level, "S")
  until not caller or caller.source:sub(1, #folder) ~= folder
  error("stance: " .. format:format(...), level)
end

---@param status integer
---@return string
function errors.words(status)
  return ffi.string(C.stance_status_message(status))
end

---Raises unless the status is OK.
---@param status integer
---@param group stance.Group that the call was about
---@param action string
---@param name? string
function errors.check(status, group, action, name)
  if status ~= 0 then
    local cause = group.pointer and errors.words(status) or errors.DESTROYED
    errors.raise("cannot %s%s: %s", action, name and (" '" .. name .. "'") or "", cause)
  end
end

---A value as a message shows it.
---@param value any
---@return string
function errors.show(value)
  local kind = type(value)
  return kind == "string" and ("%q"):format(value:sub(1, 40))
    or (kind == "table" or kind == "function") and "a " .. kind
    or tostring(value)
end

---@param value any
---@param kind type
---@param what string
function errors.expect(value, kind, what)
  if type(value) ~= kind then
    errors.raise("%s must be a %s, not %s", what, kind, errors.show(value))
  end
end

---@param value any
---@param most number
---@param what string
function errors.expect_count(value, most, what)
  if type(value) ~= "number" or value % 1 ~= 0 or value < 0 or value > most then
    errors.raise("%s must be a whole number from 0 to %.0f, not %s", what, most, errors.show(value))
  end
end

---Refuses an option that is misspelt or has the wrong type.
---@generic T: table
---@param options? T
---@param types table<string, type>
---@return T
function errors.checked_options(options, types)
  if options == nil then
    return {}
  end
  errors.expect(options, "table", "the options")
  for name, value in pairs(options) do
    if not types[name] then
      errors.raise("there is no option %s", errors.show(name))
    end
    errors.expect(value, types[name], name)
  end
  return options
end

return errors
