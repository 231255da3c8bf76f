-- One character: its inputs and events, what it can be asked, its pose, and its snapshots and saves.
--
-- Every call gives C the group's pointer, which is NULL once it is destroyed, and a handle, which C checks.

local ffi = require("ffi")
local errors = require("stance.errors")
local native = require("stance.native")
local recorders = require("stance.recorder")
local stepping = require("stance.stepping")
local store = require("stance.store")
local values = require("stance.values")

local C, check, has, number, seconds = native.runtime, errors.check, native.has, native.number, values.seconds
local STANCE = require("stance.declarations").constants

---@class stance.Instance
---@field group stance.Group
---@field slot integer its row in a column, from 1
---@field user any the game's own
---@field name? string the game may set this, for the debugger's list
---@field handle integer
---@field private samples? stance.Sample[] the last pose
---@field private spare_samples stance.Sample[] every table that a pose has used
local Instance = {}
Instance.__index = Instance

---@param instance stance.Instance
---@param kind string
---@param name string
---@return integer
local function id_of(instance, kind, name)
  return instance.group.chart:find(kind, name).id
end

-- Inputs and events

---Sets an input, or a predicate that is not bound, for the next tick to see.
---@param name string
---@param value stance.Value|stance.Time
function Instance:set(name, value)
  local group = self.group
  local item = group.chart:find("value", name)
  local status = item.c_type.set(group.pointer, self.handle, item.id, values.to_c(item, value))
  if status ~= STANCE.OK then
    group:refuse_input(item, status)
  end
end

---@type any
local got = ffi.new("stance_value")

---Reads an input, a predicate's last answer, a var or a facing.
---@param name string
---@return stance.Value
function Instance:get(name)
  check(C.stance_handle_get(self.group.pointer, self.handle, id_of(self, "value", name), got), self.group, "get", name)
  return (values.from_c(got))
end

local arguments = native.scratch("stance_value")

---@param parameters stance.ValueItem[]
---@param given any[]
---@param i integer
local function write_arguments(parameters, given, i)
  local item = parameters[i]
  if item then
    local argument = arguments.items[i - 1]
    argument.type = item.c_type.code
    argument.as[item.c_type.field] = values.to_c(item, given[i])
    return write_arguments(parameters, given, i + 1)
  end
end

---@param instance stance.Instance
---@param name string
---@param count integer
---@param given any[]
local function send(instance, name, count, given)
  local group = instance.group
  local event = group.chart:find("event", name)
  local wanted = #event.parameters
  if count ~= wanted then
    errors.raise("'%s' takes %d argument%s, not %d", name, wanted, wanted == 1 and "" or "s", count)
  end
  arguments:grow(count)
  write_arguments(event.parameters, given, 1)
  check(C.stance_handle_send(group.pointer, instance.handle, event.id, arguments.items, count), group, "send", name)
end

---Queues an event for the next tick, with an argument for each of its parameters.
---@param name string
---@param ... stance.Value|stance.Time
function Instance:send(name, ...)
  -- LuaJIT cannot start a trace inside a function that takes `...`, so this one does no more than leave.
  return send(self, name, select("#", ...), { ... })
end

-- Its life and its clock

---@return boolean
function Instance:alive()
  return (C.stance_handle_alive(self.group.pointer, self.handle))
end

---Exits its states, closes its windows and stops its layers, and reports all that.
function Instance:despawn()
  stepping.despawn(self)
end

---Moves this instance alone.
---@param dt stance.Time
function Instance:tick(dt)
  stepping.tick_instance(self, values.flicks(dt))
end

---Seeds `random`.
---@param seed integer|ffi.cdata* a whole number, or all 64 bits as in `42ULL`
function Instance:seed(seed)
  if type(seed) ~= "cdata" or not ffi.istype("uint64_t", seed) then
    errors.expect_count(seed, 2 ^ 53, "a seed")
  end
  check(C.stance_handle_set_seed(self.group.pointer, self.handle, seed), self.group, "seed")
end

---How fast its clock runs, from 0 (hit-stop) to 1000.
---@param scale number
function Instance:set_time_scale(scale)
  errors.expect(scale, "number", "a time scale")
  check(C.stance_handle_set_time_scale(self.group.pointer, self.handle, scale), self.group, "set the time scale")
end

---@return number
function Instance:time_scale()
  return (C.stance_handle_time_scale(self.group.pointer, self.handle))
end

---@return number seconds
function Instance:clock()
  return (seconds(C.stance_handle_clock(self.group.pointer, self.handle)))
end

-- Queries. For an instance that is gone, each gives false, 0 or an empty list.

---Whether the chart has reached a final state.
---@return boolean
function Instance:done()
  return (C.stance_handle_done(self.group.pointer, self.handle))
end

---@param path string such as "free.running"
---@return boolean
function Instance:is_in(path)
  return (C.stance_handle_in(self.group.pointer, self.handle, id_of(self, "state", path)))
end

---@param path string
---@return number seconds since the state was entered; 0 unless it is active
function Instance:elapsed(path)
  return (seconds(C.stance_handle_elapsed(self.group.pointer, self.handle, id_of(self, "state", path))))
end

---@param timer string
---@return number seconds 0 unless it runs
function Instance:time_left(timer)
  return (seconds(C.stance_handle_timer_left(self.group.pointer, self.handle, id_of(self, "timer", timer))))
end

---@param layer? string
---@return boolean
function Instance:finished(layer)
  return (C.stance_handle_finished(self.group.pointer, self.handle, id_of(self, "layer", layer or "base")))
end

---@param layer? string
---@return number from 0 to 1
function Instance:progress(layer)
  return (C.stance_handle_progress(self.group.pointer, self.handle, id_of(self, "layer", layer or "base")))
end

---@param layer? string
---@return number seconds
function Instance:remaining(layer)
  return (seconds(C.stance_handle_remaining(self.group.pointer, self.handle, id_of(self, "layer", layer or "base"))))
end

---@param motion string a clip or a blend
---@return boolean
function Instance:playing(motion)
  return (C.stance_handle_playing(self.group.pointer, self.handle, id_of(self, "motion", motion)))
end

---@param window string
---@param layer? string without it, any layer
---@return boolean
function Instance:during(window, layer)
  local pointer, id = self.group.pointer, id_of(self, "window", window)
  if layer then
    return (C.stance_handle_layer_during(pointer, self.handle, id_of(self, "layer", layer), id))
  end
  return (C.stance_handle_during(pointer, self.handle, id))
end

---A curve's value in the pose.
---@param name string
---@return number
function Instance:curve(name)
  return (C.stance_handle_curve(self.group.pointer, self.handle, id_of(self, "curve", name)))
end

---How far a travel, such as root motion, moved in the last tick.
---@param name string
---@return number
function Instance:travel(name)
  return (C.stance_handle_travel(self.group.pointer, self.handle, id_of(self, "travel", name)))
end

---@type any, any
local point_x, point_y = ffi.new("float[1]"), ffi.new("float[1]")

---The values by which a blend chooses. With one, `y` is 0.
---@param blend string
---@return number x
---@return number y
function Instance:blend_point(blend)
  local id = id_of(self, "motion", blend)
  local status = C.stance_handle_get_blend_point(self.group.pointer, self.handle, id, point_x, point_y)
  check(status, self.group, "get the point of", blend)
  return point_x[0], point_y[0]
end

-- Lists

---@param instance stance.Instance
---@param list function one of C's
---@param scratch stance.Scratch
---@return integer count
local function read_list(instance, list, scratch)
  local pointer, handle = instance.group.pointer, instance.handle
  local count = number(list(pointer, handle, scratch.items, scratch.capacity, scratch.item_size))
  if scratch:grow(count) then
    list(pointer, handle, scratch.items, scratch.capacity, scratch.item_size)
  end
  return count
end

---A clip that has weight now.
---@class stance.Sample
---@field layer string
---@field clip string
---@field time number the position in the clip, in seconds
---@field phase number the same, from 0 to 1
---@field rate number
---@field weight number the layer's weight included
---@field frame integer the sprite frame, from 0; for a sheet, its number there
---@field cycles integer wraps since it started
---@field loop boolean
---@field pingpong boolean
---@field outgoing boolean it is no longer played, and fades out

local samples = native.scratch("stance_sample")

---@param spare stance.Sample[]
---@param i integer
---@return stance.Sample
local function new_sample(spare, i)
  spare[i] = {
    layer = "", clip = "", time = 0, phase = 0, rate = 0, weight = 0, frame = 0, cycles = 0,
    loop = false, pingpong = false, outgoing = false,
  }
  return spare[i]
end

---Layer by layer, the current motion's clips first. The next call for this instance uses the same tables again.
---@return stance.Sample[]
function Instance:pose()
  if not self.samples then
    self.samples, self.spare_samples = {}, {}
  end
  local count = read_list(self, C.stance_handle_pose, samples)
  local pose, spare, chart = self.samples, self.spare_samples, self.group.chart
  for i = 1, native.rounds(math.max(count, #pose)) do
    if i > count then
      pose[i] = nil
    else
      local found, sample = samples.items[i - 1], spare[i] or new_sample(spare, i)
      sample.layer, sample.clip = chart.layers[found.layer_index + 1].name, chart.motions[found.clip_index + 1].name
      sample.time, sample.phase, sample.rate, sample.weight = seconds(found.time), found.phase, found.rate, found.weight
      sample.frame, sample.cycles = found.frame, bit.tobit(found.cycles)
      sample.loop, sample.pingpong = has(found.flags, STANCE.IS_LOOP), has(found.flags, STANCE.IS_PINGPONG)
      sample.outgoing = has(found.flags, STANCE.IS_OUTGOING)
      pose[i] = sample
    end
  end
  return pose
end

---The sprite to draw: the frame of the layer's heaviest clip, counted from 0, and that clip. Nothing if none plays.
---@param layer? string
---@return integer? frame
---@return string? clip
function Instance:frame(layer)
  local id, count = id_of(self, "layer", layer or "base"), read_list(self, C.stance_handle_pose, samples)
  local found, heaviest, weight = samples.items, 0, -1
  for i = 0, native.rounds(count) - 1 do
    if i < count and found[i].layer == id and found[i].weight > weight then
      heaviest, weight = i, found[i].weight
    end
  end
  if weight < 0 then
    return nil, nil
  end
  return found[heaviest].frame, self.group.chart.motions[found[heaviest].clip_index + 1].name
end

local states = native.scratch("stance_item")

---The active states in the file's order, the chart itself first.
---@return stance.StateItem[]
function Instance:states()
  local list = {}
  for i = 1, read_list(self, C.stance_handle_active_states, states) do
    list[i] = self.group.chart.states[states.items[i - 1].index + 1]
  end
  return list
end

local timers = native.scratch("stance_timer")

---Each `after` and `every` that is counting down.
---@return { state: string, left: number, line: integer, repeats: boolean }[]
function Instance:timers()
  local list = {}
  for i = 1, read_list(self, C.stance_handle_timers, timers) do
    local found = timers.items[i - 1]
    local path = values.names[number(found.state)]
    list[i] = { state = path, left = seconds(found.left), line = found.line, repeats = found.repeats ~= 0 }
  end
  return list
end

local held = native.scratch("stance_held_event")

---The events that wait in their buffers, oldest first.
---@return { name: string, left: number }[]
function Instance:held_events()
  local list = {}
  for i = 1, read_list(self, C.stance_handle_held_events, held) do
    list[i] = { name = ffi.string(held.items[i - 1].name), left = seconds(held.items[i - 1].left) }
  end
  return list
end

-- Snapshots, saves and recordings

---Its exact state, for rollback on the same table.
---@param options? stance.SnapshotOptions
---@return string
function Instance:snapshot(options)
  return (store.write(C.stance_handle_snapshot, self.group, self.handle, store.snapshot_flags(options), "snapshot"))
end

---@param bytes string
---@param options? stance.SnapshotOptions
function Instance:restore(bytes, options)
  errors.expect(bytes, "string", "a snapshot")
  local status = C.stance_handle_restore(self.group.pointer, self.handle, bytes, #bytes, store.snapshot_flags(options))
  check(status, self.group, "restore")
end

---Its state by names, which loads on any platform, in any later version, and into any edit of the chart.
---@return string
function Instance:save()
  return (store.write(C.stance_handle_save, self.group, self.handle, 0, "save"))
end

---Returns true, or nil and a message if the bytes are no save of this chart. Then the instance is as it was.
---@param bytes string
---@param options? { any_chart?: boolean } accept a save whose chart had another name
---@return true? is_loaded
---@return string? message
function Instance:load_save(bytes, options)
  errors.expect(bytes, "string", "a save")
  local flags = errors.checked_options(options, { any_chart = "boolean" }).any_chart and STANCE.SAVE_ANY_CHART or 0
  local status = C.stance_handle_load_save(self.group.pointer, self.handle, bytes, #bytes, flags)
  if status == STANCE.ERROR_BUSY or not self:alive() then
    check(status, self.group, "load a save")
  elseif status ~= STANCE.OK then
    return nil, "cannot load the save: " .. errors.words(status)
  end
  return true
end

---Starts to keep the latest of what the game does to this instance, as a scenario.
---@param options? stance.RecorderOptions
---@return stance.Recorder
function Instance:record(options)
  return (recorders.create(self, options))
end

return Instance
