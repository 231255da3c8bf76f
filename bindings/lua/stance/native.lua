-- Opens the C libraries, and keeps the arrays that they write to.

local ffi = require("ffi")
local declarations = require("stance.declarations")

ffi.cdef(declarations.text)

local native = {}

---Opens a library where LuaRocks puts it, in the folder `stance` of the C path, or else where the system looks.
---@param name string
---@return any
function native.open(name)
  local file = ffi.os == "Windows" and name or "lib" .. name
  local path, tried = package.searchpath("stance." .. file, package.cpath)
  local is_open, library = pcall(ffi.load, path or name)
  if not is_open then
    error(("stance: cannot load the library %s: %s%s"):format(file, library, tried or ""), 0)
  end
  return library
end

native.runtime = native.open("stance")

---@type string
native.version = ffi.string(native.runtime.stance_version())
if native.version ~= declarations.VERSION then
  error(("stance: this module is version %s, but the library is %s"):format(declarations.VERSION, native.version), 0)
end

---An array that grows as needed. Its content lasts only until the next call that uses it.
---@class stance.Scratch
---@field items any
---@field capacity integer
---@field item_size integer
---@field private array_type ffi.ctype*
local Scratch = {}
Scratch.__index = Scratch

---Returns whether it had to grow, which loses its content.
---@param count integer
---@return boolean
function Scratch:grow(count)
  if count <= self.capacity then
    return false
  end
  self.items = ffi.new(self.array_type, 2 * count)
  self.capacity = 2 * count
  return true
end

---@param item_type string
---@return stance.Scratch
function native.scratch(item_type)
  local array_type = ffi.typeof(item_type .. "[?]")
  local scratch = { array_type = array_type, item_size = ffi.sizeof(item_type), items = array_type(16), capacity = 16 }
  return setmetatable(scratch, Scratch)
end

---A Lua number for an id, a handle or a size, all of which a double holds.
---@type fun(integer64: any): integer
native.number = tonumber

---@param flags integer
---@param flag integer
---@return boolean
function native.has(flags, flag)
  return bit.band(flags, flag) ~= 0
end

---How often a loop over `count` things goes round, where it runs in every frame.
---
---LuaJIT gives up on a loop that mostly runs once or twice, and then on every loop of the game's that calls it. So such a
---loop has idle rounds at its end. Tail calls can replace a loop too, but LuaJIT unrolls them into a trace for each
---sequence of branches, so they are only for where there are few.
---@param count integer
---@return integer
function native.rounds(count)
  return (math.max(count, 5))
end

return native
