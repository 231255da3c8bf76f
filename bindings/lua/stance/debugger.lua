-- Attaches the game to `stance debug`. Its library is opened on first use, so a release can leave it out.
--
-- The two callbacks run none of the game's code.

local ffi = require("ffi")
local charts = require("stance.chart")
local errors = require("stance.errors")
local native = require("stance.native")
local stepping = require("stance.stepping")

local STANCE = require("stance.declarations").constants

---@class stance.DebuggerOptions
---@field game? string the name under which the page lists the game
---@field url? string as `stance debug` prints it; by default STANCE_DEBUG, or the debugger that this user started last

local OPTIONS = { game = "string", url = "string" }

---@class stance.Debugger
---@field package pointer any
---@field package groups table<integer, stance.Group> by the address of each one's stance_group
local Debugger = {}
Debugger.__index = Debugger

---@type any
local library

---The debugger that is updating.
---@type stance.Debugger
local updating

---@param pointer any
---@return integer
local function address_of(pointer)
  return native.number(ffi.cast("uintptr_t", pointer))
end

---@param group stance.Group
---@param bytes any
---@param size integer
---@return integer status
local function push(group, bytes, size)
  local chart, _, status = charts.load(ffi.string(bytes, size))
  return chart and group:move_to(chart) or status --[[@as integer]]
end

local on_edit = ffi.cast("stance_edit_handler", function(pointer, bytes, size)
  local has_returned, status = pcall(push, updating.groups[address_of(pointer)], bytes, size)
  return has_returned and status or STANCE.ERROR_MEMORY
end)

local name_instance = ffi.cast("stance_namer", function(pointer, handle)
  local name = updating.groups[address_of(pointer)]:instance_of(native.number(handle)).name
  return type(name) == "string" and name or nil
end)

---Lists a group in the page, and keeps it until it is removed or destroyed.
---@param group stance.Group
---@param name? string by default its chart's
function Debugger:add(group, name)
  errors.expect(group, "table", "a group")
  errors.expect(name or "", "string", "a group's name")
  errors.check(library.stance_debugger_add_group(self.pointer, group.pointer, name), group, "add the group")
  for address, listed in pairs(self.groups) do
    self.groups[address] = listed.pointer and listed or nil
  end
  self.groups[address_of(group.pointer)] = group
end

---@param group stance.Group
function Debugger:remove(group)
  errors.expect(group, "table", "a group")
  if self.groups[address_of(group.pointer)] == group then
    errors.check(library.stance_debugger_remove_group(self.pointer, group.pointer), group, "remove the group")
    self.groups[address_of(group.pointer)] = nil
  end
end

---Call it once a frame. It never waits.
---@return boolean is_connected
function Debugger:update()
  updating = self
  local is_connected = library.stance_debugger_update(self.pointer)
  updating = nil ---@diagnostic disable-line: cast-local-type
  return is_connected
end
jit.off(Debugger.update) -- since C calls back

---Says whether the debugger is connected, and if not, why.
---@return string
function Debugger:status()
  return ffi.string(library.stance_debugger_status(self.pointer))
end

---@param pointer any
local function destroy(pointer)
  stepping.destroy_observer(library.stance_debugger_destroy, pointer)
end

---Disconnects, and lets go of what the user has held or paused. After this its calls do nothing.
function Debugger:destroy()
  if self.pointer then
    destroy(ffi.gc(self.pointer, nil))
    self.pointer, self.groups = nil, {}
  end
end

local debuggers = {}

---The game and `stance debug` may start and end in any order.
---@param options? stance.DebuggerOptions
---@return stance.Debugger
function debuggers.attach(options)
  options = errors.checked_options(options, OPTIONS)
  library = library or native.open("stance-attach")
  local settings = ffi.new("stance_debugger_options", {
    size = ffi.sizeof("stance_debugger_options"),
    game = options.game, url = options.url, on_edit = on_edit, name_instance = name_instance,
  })
  ---@type any
  local failure = ffi.new("stance_error")
  ---@type ffi.cdata*
  local pointer = library.stance_debugger_create(settings, failure)
  if pointer == nil then
    errors.raise("cannot attach: %s", ffi.string(failure.message))
  end
  return setmetatable({ pointer = ffi.gc(pointer, destroy), groups = {} }, Debugger)
end

return debuggers
