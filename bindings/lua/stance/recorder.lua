-- Keeps the latest of what the game does to an instance, as a scenario that `stance run` and the viewer replay.

local ffi = require("ffi")
local errors = require("stance.errors")
local stepping = require("stance.stepping")
local values = require("stance.values")

local C = require("stance.native").runtime

---@class stance.RecorderOptions
---@field keep? number how many seconds of the instance's clock, if they fit; 30 by default
---@field memory? integer bytes, at least 16 KiB; 1 MiB by default
---@field name? string of the scenario

local OPTIONS = { keep = "number", memory = "number", name = "string" }

---@class stance.Recorder
---@field private pointer any
---@field private group stance.Group so that it is not collected while C writes the text
local Recorder = {}
Recorder.__index = Recorder

---@type string[]
local pieces = {}
local collect = ffi.cast("stance_writer", function(text, length)
  pieces[#pieces + 1] = ffi.string(text, length)
end)

---What it has now, as a whole scenario. It goes on recording, and this works after the instance is gone too.
---@return string
function Recorder:text()
  local written = {}
  pieces = written
  local status = C.stance_recorder_write(self.pointer, collect, nil)
  pieces = {}
  if status ~= 0 then
    errors.raise("cannot write the recording: %s", self.pointer and errors.words(status) or "it has been destroyed")
  end
  return table.concat(written)
end
jit.off(Recorder.text) -- since C calls back

---@param pointer any
local function destroy(pointer)
  stepping.destroy_observer(C.stance_recorder_destroy, pointer)
end

---Ends the recording without waiting for the garbage collector.
function Recorder:destroy()
  if self.pointer then
    destroy(ffi.gc(self.pointer, nil))
    self.pointer = nil
  end
end

local recorders = {}

---@param instance stance.Instance
---@param options? stance.RecorderOptions
---@return stance.Recorder
function recorders.create(instance, options)
  options = errors.checked_options(options, OPTIONS)
  errors.expect_count(options.memory or 0, 2 ^ 32 - 1, "memory")
  local settings = ffi.new("stance_recorder_options", {
    size = ffi.sizeof("stance_recorder_options"),
    memory = options.memory,
    keep = values.flicks(options.keep or 0),
    name = options.name,
  })
  ---@type any
  local failure = ffi.new("stance_error")
  ---@type ffi.cdata*
  local pointer = C.stance_handle_recorder_create(instance.group.pointer, instance.handle, settings, failure)
  if pointer == nil then
    errors.raise("cannot record: %s", instance.group.pointer and ffi.string(failure.message) or errors.DESTROYED)
  end
  return setmetatable({ pointer = ffi.gc(pointer, destroy), group = instance.group }, Recorder)
end

return recorders
