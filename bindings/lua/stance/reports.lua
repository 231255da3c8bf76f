-- Takes a group's reports from C, and calls the game's handlers.
--
-- All the reports of a tick become Lua tables before the first handler runs. So a handler may despawn, reload or even
-- destroy, an error in it passes through no C, and it may keep its report.

local ffi = require("ffi")
local errors = require("stance.errors")
local native = require("stance.native")
local new_table = require("table.new")
local values = require("stance.values")

local C, has, number, seconds, names = native.runtime, native.has, native.number, values.seconds, values.names
local STANCE = require("stance.declarations").constants

---Beyond the first three, a report has the fields of its kind.
---@class stance.Report
---@field kind string the name of its handler, without `on_`
---@field time number on the instance's clock
---@field instance stance.Instance
---@field name string the clip, signal, marker, window, event or lost thing; a state's path; an error's message
---@field layer string play, rate, stop, finish, marker, open, close
---@field previous? string play: the clip before; discarded: the event that displaced it
---@field fade number play, stop
---@field ease boolean play, stop
---@field sync boolean play
---@field start number play, rate: the position in the clip
---@field rate number play, rate
---@field loop boolean play, rate
---@field pingpong boolean play, rate
---@field arguments stance.Value[] emit
---@field file string enter, exit, transition, error
---@field line integer enter, exit, transition, error
---@field cause "loop"|"never" error
---@field what "value"|"state"|"history"|"timer"|"event"|"motion" lost

---@alias stance.Handler fun(report: stance.Report)

-- Each report is made by one constructor, since a table that grows field by field is several times dearer.
---@alias stance.Maker fun(found: any, kind: string, time: number, instance: stance.Instance): table

local text = ffi.string

---@type stance.Maker
local function named(found, kind, time, instance)
  return { kind = kind, time = time, instance = instance, name = text(found.name) }
end

---@type stance.Maker
local function on_layer(found, kind, time, instance)
  return { kind = kind, time = time, instance = instance, name = text(found.name), layer = text(found.layer_name) }
end

---@type stance.Maker
local function played(found, kind, time, instance)
  local flags = found.flags
  return {
    kind = kind, time = time, instance = instance, name = text(found.name), layer = text(found.layer_name),
    previous = names[number(found.previous)], fade = seconds(found.fade), start = seconds(found.start), rate = found.rate,
    ease = has(flags, STANCE.IS_EASED), sync = has(flags, STANCE.IS_SYNCED),
    loop = has(flags, STANCE.IS_LOOP), pingpong = has(flags, STANCE.IS_PINGPONG),
  }
end

---@param list stance.Value[]
---@param found any
---@param i integer
local function read_arguments(list, found, i)
  if i <= found.argument_count then
    list[i] = values.from_c(found.arguments[i - 1])
    return read_arguments(list, found, i + 1)
  end
end

---@type stance.Maker
local function emitted(found, kind, time, instance)
  local arguments = new_table(found.argument_count, 0)
  read_arguments(arguments, found, 1)
  return { kind = kind, time = time, instance = instance, name = text(found.name), arguments = arguments }
end

---@type stance.Maker
local function of_state(found, kind, time, instance)
  local path = names[number(found.id)]
  return { kind = kind, time = time, instance = instance, name = path, file = text(found.file), line = found.line }
end

---@type stance.Maker
local function failed(found, kind, time, instance)
  return {
    kind = kind, time = time, instance = instance, name = text(found.name), file = text(found.file), line = found.line,
    cause = found.status == STANCE.ERROR_NEVER and "never" or "loop",
  }
end

---@type stance.Maker
local function discarded(found, kind, time, instance)
  local previous = names[number(found.previous)]
  return { kind = kind, time = time, instance = instance, name = text(found.name), previous = previous }
end

local LOSSES = {}
for _, what in ipairs({ "value", "state", "history", "timer", "event", "motion" }) do
  LOSSES[STANCE["ITEM_" .. what:upper()]] = what
end

---@type stance.Maker
local function lost(found, kind, time, instance)
  return { kind = kind, time = time, instance = instance, name = text(found.name), what = LOSSES[found.item_kind] }
end

local MAKERS = {
  play = played, rate = played, stop = played, finish = on_layer, marker = on_layer, open = on_layer, close = on_layer,
  emit = emitted, enter = of_state, exit = of_state, transition = of_state, done = named, despawn = named,
  error = failed, lost = lost, held = named, taken = named, expired = named, discarded = discarded, ignored = named,
}

local reports = {}

---The type of each option that is a handler.
---@type table<string, type>
reports.OPTIONS = { on_report = "function" }

---@type table<integer, string>
local KINDS = {}
for kind in pairs(MAKERS) do
  KINDS[STANCE["REPORT_" .. kind:upper()]] = kind
  reports.OPTIONS["on_" .. kind] = "function"
end

---@param report stance.Report
local function raise_unheard_error(report)
  local place = report.line == 0 and "" or (" (line %d%s)"):format(report.line, report.file:gsub("^.", " of %0", 1))
  error(("stance: in the chart '%s', %s%s"):format(report.instance.group.chart.name, report.name, place), 0)
end

---Returns the handler for each kind, and the set of those kinds as C takes it.
---@param options stance.GroupOptions
---@return table<string, stance.Handler>
---@return integer
function reports.handlers_in(options)
  local handlers, wanted = {}, 0
  for code, kind in pairs(KINDS) do
    handlers[kind] = options["on_" .. kind] or options.on_report or kind == "error" and raise_unheard_error or nil
    wanted = wanted + (handlers[kind] and 2 ^ code or 0)
  end
  return handlers, wanted
end

---@type any, any
local lent, lent_count = ffi.new("const stance_report *[1]"), ffi.new("size_t[1]")
local REPORT_SIZE = ffi.sizeof("stance_report")

---@param group stance.Group
---@param count integer of the reports that are lent
local function enqueue(group, count)
  local queue, queued = group.queue, group.queued
  for i = 1, native.rounds(count) do
    if i <= count then
      local found = lent[0][i - 1]
      local kind = KINDS[found.kind]
      queue[queued + i] = MAKERS[kind](found, kind, seconds(found.time), group:instance_of(number(found.handle)))
    end
  end
  group.queued = queued + count
end

-- The queue may grow meanwhile.
---@param group stance.Group
local function call_handlers(group)
  local queue, place = group.queue, 0
  group.is_reporting = true
  while place < native.rounds(group.queued) do
    place = place + 1
    local report = queue[place]
    if report then
      queue[place] = false
      local has_returned, problem = xpcall(group.handlers[report.kind], debug.traceback, report)
      if not has_returned then
        group.failure = group.failure or { problem }
      end
    end
  end
  group.queued, group.is_reporting = 0, false
end

---Hands over what a tick or a despawn has reported, and then raises the first error of a handler or a predicate. Inside
---a handler it only adds to the queue, which the outer call goes on with.
---@param group stance.Group
function reports.deliver(group)
  local status = C.stance_borrow_reports(group.pointer, lent, lent_count, REPORT_SIZE)
  errors.check(status, group, "read the reports")
  local count = number(lent_count[0])
  if count > 0 then
    enqueue(group, count)
  end
  if group.is_reporting then
    return
  elseif count > 0 then
    call_handlers(group)
  end
  local failure = group.failure
  if failure then
    group.failure = false
    error(failure[1], 0)
  end
end

return reports
