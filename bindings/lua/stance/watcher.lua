-- Hot reload: keeps groups on the latest version of a chart that compiles.
--
-- Lua cannot ask when a file changed, so the watcher compares contents. That also sees two saves within one second.

local compile = require("stance.compiler").compile
local errors = require("stance.errors")

---@class stance.WatchOptions
---@field read? stance.Reader takes the place of the file system, as `love.filesystem.read` can
---@field interval? number seconds between two looks at the files; 0.25 by default

local OPTIONS = { read = "function", interval = "number" }

---@class stance.Watcher
---@field chart stance.Chart the last version that compiled
---@field problems string the errors and warnings of the files as they are now, or ""
---@field private path string
---@field private read? stance.Reader
---@field private interval number
---@field private waited number
---@field private contents table<string, string|false> of each file, before it was last compiled
---@field private lacks_file boolean
---@field private table? string of `chart`
---@field private groups table<stance.Group, true>
local Watcher = {}
Watcher.__index = Watcher

---@private
---@param path string
---@return string|false
function Watcher:contents_of(path)
  if self.read then
    return self.read(path) or false
  end
  local file = io.open(path, "rb")
  if not file then
    return false
  end
  local bytes = file:read("*a")
  file:close()
  return bytes or false
end

---@private
---@param before table<string, string|false> read ahead of the compiler, so that a change in between is seen later
---@return stance.Chart? edited nil if it has errors, or is the same as before
function Watcher:compile(before)
  local chart, problems, compilation = compile(self.path, { read = self.read })
  -- After an error the compiler may not have come to every file, so the old ones stay.
  self.problems, self.contents, self.lacks_file = problems, chart and {} or before, false
  for _, path in ipairs(compilation.files) do
    self.contents[path] = before[path] or before[path] == nil and self:contents_of(path)
  end
  for _, diagnostic in ipairs(compilation.diagnostics) do
    self.lacks_file = self.lacks_file or not chart and diagnostic.code == "unreadable-file"
  end
  if chart and compilation.table == self.table then
    chart:destroy()
    return nil
  end
  self.table = compilation.table or self.table
  return chart
end

---@private
---@return stance.Chart? edited
---@return boolean has_news
function Watcher:look()
  local now, has_changed, has_folder, problems = {}, false, false, self.problems
  for path, bytes in pairs(self.contents) do
    now[path] = self:contents_of(path)
    has_changed, has_folder = has_changed or now[path] ~= bytes, has_folder or not now[path]
  end
  -- Only the compiler can tell when a missing file is there, or a new one in the folder of a `*`.
  local chart = (has_changed or has_folder or self.lacks_file) and self:compile(now) or nil
  return chart, has_changed or chart ~= nil or self.problems ~= problems
end

---Makes a group that follows the edits.
---@param options? stance.GroupOptions
---@return stance.Group
function Watcher:group(options)
  local group = self.chart:group(options)
  self.groups[group] = true
  return group
end

---Call it once a frame. While the files have errors, the groups run on with the last good version.
---@param dt number the seconds since the last call
---@return boolean has_changed whether there was an edit, and so a new `chart` or new `problems`
function Watcher:update(dt)
  errors.expect(dt, "number", "the time since the last update")
  self.waited = self.waited + dt
  if self.waited < self.interval then
    return false
  end
  self.waited = 0
  local chart, has_news = self:look()
  if chart then
    self.chart = chart
    for group in pairs(self.groups) do
      if group.pointer then
        group:reload(chart)
      end
    end
  end
  return has_news
end

---Compiles a chart, and watches it with its imports and art. Returns nil and its errors if it does not compile now.
---@param path string
---@param options? stance.WatchOptions
---@return stance.Watcher? watcher
---@return string? problems
function Watcher.watch(path, options)
  errors.expect(path, "string", "a chart's path")
  options = errors.checked_options(options, OPTIONS)
  local watcher = setmetatable({
    path = path, read = options.read, interval = options.interval or 0.25, waited = 0,
    groups = setmetatable({}, { __mode = "k" }),
  }, Watcher)
  local chart = watcher:compile({ [path] = watcher:contents_of(path) })
  if not chart then
    return nil, watcher.problems
  end
  watcher.chart = chart
  return watcher
end

return { watch = Watcher.watch }
