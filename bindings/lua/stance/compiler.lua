-- Compiles a chart's source. Its library is opened on first use, so a game that ships tables can leave it out.

local ffi = require("ffi")
local charts = require("stance.chart")
local errors = require("stance.errors")
local native = require("stance.native")

local STANCE = require("stance.declarations").constants

---@alias stance.Reader fun(path: string): string? a file's bytes, or nil if there is none

---@class stance.CompileOptions
---@field read? stance.Reader takes the place of the file system, as `love.filesystem.read` can
---@field text? string the source, for which the path is then only a name; it reads no file except through `read`
---@field strip? boolean leave source lines out of the table

local OPTIONS = { read = "function", text = "string", strip = "boolean" }

---@class stance.Diagnostic
---@field severity "error"|"warning"
---@field code string such as "unknown-state"
---@field message string
---@field help string "" if there is none
---@field file string
---@field line integer from 1; 0 for a fault in the file as a whole
---@field column integer
---@field end_line integer
---@field end_column integer

---@class stance.Compilation
---@field diagnostics stance.Diagnostic[]
---@field files string[] all that were read, the main one first
---@field table? string the bytes of the `.chartb`

---@type any
local library

---The compile that is running. `bytes` keeps the last file from the garbage collector while C reads it.
---@type { read: stance.Reader, bytes?: string, failure?: table }
local reading

---@param read stance.Reader
---@param path string
---@return string?
local function read_checked(read, path)
  local bytes = read(path)
  if bytes then
    errors.expect(bytes, "string", "what `read` returns")
  end
  return bytes
end

local read_file = ffi.cast("stance_file_reader", function(path, bytes, size)
  local has_returned, result = xpcall(read_checked, debug.traceback, reading.read, ffi.string(path))
  if not has_returned then
    reading.failure = reading.failure or { result }
  elseif result then
    reading.bytes, bytes[0], size[0] = result, result, #result
    return true
  end
  return false
end)

---@param result any a stance_compilation
---@return stance.Diagnostic[]
local function diagnostics_of(result)
  local size = ffi.sizeof("stance_diagnostic")
  local count = native.number(library.stance_compilation_diagnostics(result, nil, 0, size))
  ---@type stance.Diagnostic[], any
  local list, all = {}, ffi.new("stance_diagnostic[?]", count)
  library.stance_compilation_diagnostics(result, all, count, size)
  for i = 1, count do
    local found = all[i - 1]
    list[i] = {
      severity = found.severity == STANCE.SEVERITY_ERROR and "error" or "warning",
      code = ffi.string(found.code), message = ffi.string(found.message), help = ffi.string(found.help),
      file = ffi.string(found.file), line = found.line, column = found.column,
      end_line = found.end_line, end_column = found.end_column,
    }
  end
  return list
end

---@param result any a stance_compilation
---@return stance.Compilation
local function describe(result)
  ---@type string[], any
  local files, size = {}, ffi.new("size_t[1]")
  while library.stance_compilation_file(result, #files) ~= nil do
    files[#files + 1] = ffi.string(library.stance_compilation_file(result, #files))
  end
  local bytes = library.stance_compilation_table(result, size)
  return { diagnostics = diagnostics_of(result), files = files, table = bytes ~= nil and ffi.string(bytes, size[0]) or nil }
end

local compiler = {}

---Compiles a chart with its imports and art files. `assert(stance.compile(path))` raises its errors.
---@param path string
---@param options? stance.CompileOptions
---@return stance.Chart? chart nil if it has errors
---@return string problems its errors and warnings as `stance build` prints them, or ""
---@return stance.Compilation
function compiler.compile(path, options)
  errors.expect(path, "string", "a chart's path")
  options = errors.checked_options(options, OPTIONS)
  library = library or native.open("stance-compiler")
  local settings = ffi.new("stance_compile_options", {
    size = ffi.sizeof("stance_compile_options"),
    flags = options.strip and STANCE.COMPILE_STRIP or 0,
    name = path,
    read = options.read and read_file,
  })
  ---@type any
  local result = ffi.new("stance_compilation *[1]")
  local outer, own, text = reading, { read = options.read }, options.text
  reading = own
  local pointer = text and library.stance_compile_memory(text, #text, settings, result)
    or library.stance_compile_file(path, settings, result)
  reading = outer

  local chart = pointer ~= nil and charts.adopt(pointer) or nil
  local problems, compilation = ffi.string(library.stance_compilation_text(result[0])), describe(result[0])
  library.stance_compilation_destroy(result[0])
  if own.failure then
    error(own.failure[1], 0)
  end
  return chart, problems, compilation
end
jit.off(compiler.compile) -- since C calls back

return compiler
