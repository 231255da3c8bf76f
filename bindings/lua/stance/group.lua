-- The instances of a chart that tick together, and the calls that reach all of them at once.

local ffi = require("ffi")
local Instance = require("stance.instance")
local errors = require("stance.errors")
local native = require("stance.native")
local reports = require("stance.reports")
local stepping = require("stance.stepping")
local store = require("stance.store")
local values = require("stance.values")

local C, check, number = native.runtime, errors.check, native.number
local STANCE = require("stance.declarations").constants

---Only the kinds of report that have a handler are made.
---@class stance.GroupOptions
---@field capacity? integer instances to make room for; the group grows when it is full
---@field check_never? boolean report an error when a `never` line comes true
---@field on_play? stance.Handler
---@field on_rate? stance.Handler
---@field on_stop? stance.Handler
---@field on_finish? stance.Handler
---@field on_marker? stance.Handler
---@field on_open? stance.Handler
---@field on_close? stance.Handler
---@field on_emit? stance.Handler
---@field on_enter? stance.Handler
---@field on_exit? stance.Handler
---@field on_transition? stance.Handler
---@field on_done? stance.Handler
---@field on_despawn? stance.Handler
---@field on_lost? stance.Handler
---@field on_held? stance.Handler
---@field on_taken? stance.Handler
---@field on_expired? stance.Handler
---@field on_discarded? stance.Handler
---@field on_ignored? stance.Handler
---@field on_error? stance.Handler without this or `on_report`, the tick raises the error
---@field on_report? stance.Handler every kind that has no handler of its own

local OPTIONS = setmetatable({ capacity = "number", check_never = "boolean" }, { __index = reports.OPTIONS })

---@class stance.Group
---@field chart stance.Chart the one that it runs now
---@field slots integer the highest slot that was ever used, and so the length of a column
---@field pointer any the stance_group, or nil once this is destroyed
---@field by_slot (stance.Instance|false)[]
---@field bindings stance.Binding[]
---@field asks boolean whether any predicate is bound
---@field handlers table<string, stance.Handler>
---@field queue any[] the reports that wait for their handlers
---@field queued integer
---@field is_reporting boolean
---@field failure table|false holds the first error of a handler or a predicate, until the step is over
---@field private by_handle table<integer, stance.Instance> also those that are gone, while the game has them
---@field private used { share: stance.Share } what the finalizer needs, which must not lead to the group
---@field private pose_columns? stance.Poses
local Group = {}
Group.__index = Group

---@param chart any
local function expect_chart(chart)
  if type(chart) ~= "table" or not chart.share then
    errors.raise("a chart is needed, not %s", errors.show(chart))
  elseif not chart.pointer then
    errors.raise("the chart '%s' has been destroyed", chart.name)
  end
end

-- Instances

---The one object for a handle, so that an instance that a restore brings back is the same to the game.
---@param handle integer
---@return stance.Instance
function Group:instance_of(handle)
  local instance = self.by_handle[handle]
  if not instance then
    instance = setmetatable({ group = self, handle = handle, slot = C.stance_handle_slot(handle) + 1 }, Instance)
    self.by_handle[handle] = instance
  end
  return instance
end

---@param group stance.Group
---@param instance stance.Instance
local function seat(group, instance)
  group.by_slot[instance.slot] = instance
  C.stance_handle_set_user(group.pointer, instance.handle, ffi.cast("void *", instance.slot))
end

---Adds an instance, which enters its initial states on its first tick.
---@param user? any becomes the instance's field `user`
---@return stance.Instance
function Group:spawn(user)
  local handle = number(C.stance_handle_spawn(self.pointer, nil))
  if handle == 0 then
    check(self.asks and STANCE.ERROR_BUSY or STANCE.ERROR_MEMORY, self, "spawn")
  end
  local instance = self:instance_of(handle)
  instance.user, instance.name = user, nil
  seat(self, instance)
  self.slots = math.max(self.slots, instance.slot)
  return instance
end

---@param group stance.Group
---@param slot integer
---@return integer?, stance.Instance?
local function next_instance(group, slot)
  local instance = group.by_slot[slot + 1]
  if instance then
    return slot + 1, instance
  elseif instance == false then
    return next_instance(group, slot + 1)
  end
end

---For `for slot, instance in group:instances()`. The loop may spawn and despawn.
---@return fun(group: stance.Group, slot: integer): integer, stance.Instance
---@return stance.Group
---@return integer
function Group:instances()
  return next_instance, self, 0
end

---@param slot integer
---@return stance.Instance?
function Group:instance_at(slot)
  return self.by_slot[slot] or nil
end

-- Ticks

---Moves every instance on, and then calls the handlers.
---@param dt stance.Time
function Group:tick(dt)
  stepping.tick(self, values.flicks(dt))
end

---Answers a predicate by a function, which a tick calls only while the answer can matter. It must only read.
---@param name string
---@param answer? stance.Predicate nil unbinds
function Group:bind(name, answer)
  local item = self.chart:find("value", name)
  if item.kind ~= "predicate" then
    errors.raise("cannot bind the %s '%s', which is no predicate", item.kind, name)
  elseif answer ~= nil then
    errors.expect(answer, "function", "a predicate's answer")
  end
  local index = 1
  while self.bindings[index] and self.bindings[index].name ~= name do
    index = index + 1
  end
  local binding = { name = name, id = item.id, answer = answer }
  check(stepping.bind(self, binding, index), self, "bind", name)
  self.bindings[index], self.asks = binding, false
  for _, each in ipairs(self.bindings) do
    self.asks = self.asks or each.answer ~= nil
  end
end

-- Columns

---Says why C has refused a value that has the right type.
---@param item stance.ValueItem
---@param status integer
function Group:refuse_input(item, status)
  if status == STANCE.ERROR_TYPE then
    errors.raise("cannot set the %s '%s', which is the chart's own", item.kind, item.name)
  end
  check(status, self, "set", item.name)
end

---Sets an input of every instance, from a list with a value at each one's slot.
---@param name string
---@param column (stance.Value|stance.Time)[]
function Group:set_column(name, column)
  local item, count, by_slot = self.chart:find("value", name), self.slots, self.by_slot
  errors.expect(column, "table", "a column")
  item.c_type.column:grow(count)
  local rows, convert = item.c_type.column.items, item.c_type.convert
  for slot = 1, count do
    local converted = convert(column[slot], item)
    if type(converted) ~= "nil" then
      rows[slot - 1] = converted
    elseif by_slot[slot] then
      values.refuse(item, column[slot], " in slot " .. slot)
    end
  end
  local status = item.c_type.set_column(self.pointer, item.id, 0, rows, count, 0)
  if status ~= STANCE.OK then
    self:refuse_input(item, status)
  end
end

local floats = native.scratch("float")

---@param group stance.Group
---@param read function one of C's
---@param kind "curve"|"travel"
---@param name string
---@param column number[]
---@return number[]
local function read_column(group, read, kind, name, column)
  floats:grow(group.slots)
  local rows = floats.items
  check(read(group.pointer, group.chart:find(kind, name).id, 0, rows, group.slots, 0), group, "read", name)
  for slot = 1, group.slots do
    column[slot] = rows[slot - 1]
  end
  return column
end

---A curve's value at each slot. A free slot has 0.
---@param name string
---@param column? number[] the list to fill
---@return number[]
function Group:curves(name, column)
  return (read_column(self, C.stance_group_curve, "curve", name, column or {}))
end

---How far a travel moved in the last tick, at each slot.
---@param name string
---@param column? number[] the list to fill
---@return number[]
function Group:travels(name, column)
  return (read_column(self, C.stance_group_travel, "travel", name, column or {}))
end

---The samples of all instances. Each list has one at each index from 1 to `count`, and may go on with old ones.
---@class stance.Poses
---@field count integer
---@field slot integer[]
---@field layer string[]
---@field clip string[]
---@field phase number[]
---@field weight number[]

local compact = native.scratch("stance_compact_sample")

---The next call uses the same tables again.
---@return stance.Poses
function Group:poses()
  local count = number(C.stance_group_compact_pose(self.pointer, 0, self.slots, compact.items, compact.capacity))
  if compact:grow(count) then
    C.stance_group_compact_pose(self.pointer, 0, self.slots, compact.items, compact.capacity)
  end
  local poses = self.pose_columns or { count = 0, slot = {}, layer = {}, clip = {}, phase = {}, weight = {} }
  local slot, layer, clip, phase, weight = poses.slot, poses.layer, poses.clip, poses.phase, poses.weight
  local rows, layers, motions = compact.items, self.chart.layers, self.chart.motions
  for i = 1, count do
    local found = rows[i - 1]
    slot[i], phase[i], weight[i] = found.slot + 1, found.phase, found.weight
    layer[i], clip[i] = layers[found.layer_index + 1].name, motions[found.clip_index + 1].name
  end
  self.pose_columns, poses.count = poses, count
  return poses
end

-- Rollback and reloading

---@type any
local stats = ffi.new("stance_stats")

---@param group stance.Group
local function read_stats(group)
  check(C.stance_group_stats(group.pointer, stats, ffi.sizeof(stats)), group, "read the figures")
end

---@return { instances: integer, capacity: integer, bytes: integer, wakes: integer }
function Group:stats()
  read_stats(self)
  local bytes, wakes = number(stats.bytes), number(stats.wakes)
  return { instances = stats.instances, capacity = stats.capacity, bytes = bytes, wakes = wakes }
end

---The exact state of all instances, and which are alive, for rollback on the same table.
---@param options? stance.SnapshotOptions
---@return string
function Group:snapshot(options)
  return (store.write(C.stance_group_snapshot, self, nil, store.snapshot_flags(options), "snapshot"))
end

---Goes back to a snapshot, and reports nothing.
---@param bytes string
---@param options? stance.SnapshotOptions
function Group:restore(bytes, options)
  errors.expect(bytes, "string", "a snapshot")
  check(C.stance_group_restore(self.pointer, bytes, #bytes, store.snapshot_flags(options)), self, "restore")
  read_stats(self)
  for slot = 1, math.max(self.slots, stats.slots) do
    local handle = number(C.stance_handle_at(self.pointer, slot - 1))
    if handle == 0 then
      self.by_slot[slot] = false
    else
      seat(self, self:instance_of(handle))
    end
  end
  self.slots = stats.slots
end

---@param chart stance.Chart
---@return integer status
function Group:move_to(chart)
  local status = C.stance_group_reload(self.pointer, chart.pointer)
  if status == STANCE.OK then
    chart.share:take()
    self.used.share:release()
    self.chart, self.used.share = chart, chart.share
    -- A predicate that one edit removes and a later one brings back has its function again.
    for index, binding in ipairs(self.bindings) do
      stepping.bind(self, binding, index)
    end
  end
  return status
end

---Moves every instance to another version of the chart, as if saved and loaded.
---@param chart stance.Chart
function Group:reload(chart)
  expect_chart(chart)
  check(self:move_to(chart), self, "reload")
end

---Frees the group without waiting for the garbage collector. It runs no exit actions, and reports nothing.
function Group:destroy()
  if self.pointer then
    check(C.stance_group_destroy(self.pointer), self, "destroy the group")
    ffi.gc(self.pointer, nil)
    self.pointer, self.by_slot, self.slots = nil, {}, 0
    self.used.share:release()
  end
end

local groups = {}

---@param chart stance.Chart
---@param options? stance.GroupOptions
---@return stance.Group
function groups.create(chart, options)
  expect_chart(chart)
  options = errors.checked_options(options, OPTIONS)
  errors.expect_count(options.capacity or 0, 2 ^ 31, "capacity")
  local handlers, wanted = reports.handlers_in(options)
  local settings = ffi.new("stance_group_options", {
    size = ffi.sizeof("stance_group_options"),
    flags = options.check_never and STANCE.GROUP_CHECK_NEVER or 0,
    capacity = options.capacity,
    reports = wanted,
  })
  ---@type any
  local failure = ffi.new("stance_error")
  ---@type ffi.cdata*
  local pointer = C.stance_group_create(chart.pointer, settings, failure)
  if pointer == nil then
    errors.raise("cannot make a group: %s", ffi.string(failure.message))
  end
  local used = { share = chart.share }
  used.share:take()
  ffi.gc(pointer, function(unreachable)
    C.stance_group_destroy(unreachable)
    used.share:release()
  end)
  return setmetatable({
    pointer = pointer, chart = chart, used = used,
    slots = 0, by_slot = {}, by_handle = setmetatable({}, { __mode = "v" }),
    bindings = {}, asks = false,
    handlers = handlers, queue = {}, queued = 0, is_reporting = false, failure = false,
  }, Group)
end

return groups
