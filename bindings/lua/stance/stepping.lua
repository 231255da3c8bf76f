-- The calls in which instances step: ticks and despawns. Only these ask predicates and make reports.
--
-- LuaJIT ends the process if C calls Lua from inside a compiled call. So while a group has a bound predicate, its steps
-- are called from a function that is never compiled.

local ffi = require("ffi")
local errors = require("stance.errors")
local native = require("stance.native")
local reports = require("stance.reports")

local C, number = native.runtime, native.number
local STANCE = require("stance.declarations").constants

---@alias stance.Predicate fun(instance: stance.Instance): any

---@class stance.Binding
---@field id integer
---@field name string
---@field answer? stance.Predicate

local stepping = {}

---The group that is stepping now.
---@type stance.Group
local asking

---@param group stance.Group
---@param binding stance.Binding
---@param instance stance.Instance
---@return boolean
local function ask(group, binding, instance)
  local has_returned, answer = xpcall(binding.answer, debug.traceback, instance)
  if has_returned then
    return not not answer
  end
  group.failure = group.failure or { answer }
  return instance:get(binding.name) == true
end

-- A process has room for few callbacks, so this one serves all groups. An instance's user pointer is its slot, and a
-- binding's context is its number.
local callback = ffi.cast("stance_batch_predicate", function(users, answers, count, context)
  local group = asking
  local binding, slots = group.bindings[number(ffi.cast("intptr_t", context))], ffi.cast("const intptr_t *", users)
  for i = 0, number(count) - 1 do
    answers[i] = ask(group, binding, group.by_slot[number(slots[i])])
  end
end)

---@type { destroy: function, pointer: any }[]
local postponed = {}

---Destroys a recorder or a debugger. A step uses them, and the garbage collector can run in any predicate, so from there
---it waits until the step is over.
---@param destroy function one of C's
---@param pointer any
function stepping.destroy_observer(destroy, pointer)
  if asking then
    postponed[#postponed + 1] = { destroy = destroy, pointer = pointer }
  else
    destroy(pointer)
  end
end

---Gives C a binding, which it drops if a reload finds no such predicate.
---@param group stance.Group
---@param binding stance.Binding
---@param index integer its place in the group's `bindings`
---@return integer status
function stepping.bind(group, binding, index)
  return C.stance_bind_batch_predicate(group.pointer, binding.id, binding.answer and callback, ffi.cast("void *", index))
end

---@param group stance.Group
---@param call function
---@param ... any
---@return integer status
local function call_interpreted(group, call, ...)
  local outer = asking
  asking = group
  local status = call(group.pointer, ...)
  asking = outer
  while not asking and postponed[1] do
    local observer = table.remove(postponed)
    observer.destroy(observer.pointer)
  end
  return status
end
jit.off(call_interpreted)

---@param group stance.Group
---@param status integer
local function end_tick(group, status)
  -- These three mean that the tick ran. The first two are also reported.
  local has_failed = status ~= STANCE.OK and status ~= STANCE.ERROR_LOOP and status ~= STANCE.ERROR_NEVER
  if not has_failed or status == STANCE.ERROR_MEMORY then
    reports.deliver(group)
  end
  if has_failed then
    errors.check(status, group, "tick")
  end
end

---@param group stance.Group
---@param flicks any
local function check_tick(group, flicks)
  if group.is_reporting then
    errors.raise("cannot tick a group from one of its own handlers")
  elseif flicks < 0 or flicks > 3600 * STANCE.SECOND then
    errors.raise("a tick is from 0 to 3600 seconds, not %g", number(flicks) / STANCE.SECOND)
  end
end

---@param group stance.Group
---@param flicks any
function stepping.tick(group, flicks)
  check_tick(group, flicks)
  local call = C.stance_tick
  end_tick(group, group.asks and call_interpreted(group, call, flicks) or call(group.pointer, flicks))
end

---@param instance stance.Instance
---@param flicks any
function stepping.tick_instance(instance, flicks)
  local group, handle, call = instance.group, instance.handle, C.stance_handle_tick_instance
  check_tick(group, flicks)
  end_tick(group, group.asks and call_interpreted(group, call, handle, flicks) or call(group.pointer, handle, flicks))
end

---@param instance stance.Instance
function stepping.despawn(instance)
  local group, handle, call = instance.group, instance.handle, C.stance_handle_despawn
  errors.check(group.asks and call_interpreted(group, call, handle) or call(group.pointer, handle), group, "despawn")
  group.by_slot[instance.slot] = false
  reports.deliver(group)
end

return stepping
