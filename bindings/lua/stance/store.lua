-- Snapshots and saves, as Lua strings.

local ffi = require("ffi")
local errors = require("stance.errors")
local native = require("stance.native")

local STANCE = require("stance.declarations").constants

local store = {}

local bytes = native.scratch("char")
---@type any
local size = ffi.new("size_t[1]")

---@param write function
---@param group stance.Group
---@param handle? integer
---@param flags integer
---@return integer status
local function try(write, group, handle, flags)
  if handle then
    return (write(group.pointer, handle, bytes.items, bytes.capacity, size, flags))
  end
  return (write(group.pointer, bytes.items, bytes.capacity, size, flags))
end

---@param write function one of the three in C
---@param group stance.Group
---@param handle? integer nil for the whole group
---@param flags integer
---@param action string
---@return string
function store.write(write, group, handle, flags, action)
  local status = try(write, group, handle, flags)
  if status == STANCE.ERROR_BUFFER then
    bytes:grow(native.number(size[0]))
    status = try(write, group, handle, flags)
  end
  errors.check(status, group, action)
  return (ffi.string(bytes.items, size[0]))
end

---@class stance.SnapshotOptions
---@field trusted? boolean no checksum is written or checked: only for bytes that never left the process

---@param options? stance.SnapshotOptions
---@return integer
function store.snapshot_flags(options)
  return options and options.trusted and STANCE.SNAPSHOT_TRUSTED or 0
end

return store
