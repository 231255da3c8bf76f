-- Holds the module's declarations to what tests/compat/describe.awk finds in the headers.
local ffi = require("ffi")
local declarations = require("stance.declarations")
local stance = require("stance")

local in_headers = {}
for line in io.lines("declarations.txt") do
  in_headers[line] = true
end

local function expect(format, ...)
  local line = format:format(...)
  assert(in_headers[line], "the headers have no: " .. line)
end

local text = declarations.text:gsub("%s+", " ")
local STRUCT = "typedef struct ([%w_]+) (%b{}) [%w_]+;"

describe("the module's", function()
  it("functions and types are the headers'", function()
    local count = 0
    for statement in text:gsub(STRUCT, ""):gmatch(" *([^;]+);") do
      -- Where the module passes only NULL, it leaves a struct's fields out.
      if not statement:find("^typedef struct") then
        expect(statement:find("^typedef") and "%s" or "function %s", statement)
      end
      count = count + 1
    end
    assert.is_true(count > 80)
  end)

  it("structs have their fields in the headers' places", function()
    local count = 0
    for name, body in text:gmatch(STRUCT) do
      local fields = body:sub(2, -2):gsub("union (%b{})", function(members)
        for member in members:sub(2, -2):gmatch(" *([^;]+);") do
          expect("member of the union in %s: %s", name, member)
        end
        return "union"
      end)
      for field in fields:gmatch(" *([^;]+);") do
        local field_name = field:gsub("%b[]", ""):match("[%w_]+$")
        if field_name ~= "reserved" then
          expect("field %s: %s at %d", name, field, ffi.offsetof(name, field_name))
          count = count + 1
        end
      end
    end
    assert.is_true(count > 100)
  end)

  it("structs that are passed without their size have the headers' size", function()
    local count = 0
    for line in pairs(in_headers) do
      local name, size = line:match("^struct (%S+) of (%d+)$")
      if name and text:find("struct " .. name .. " {", 1, true) then
        assert.equal(tonumber(size), ffi.sizeof(name), name)
        count = count + 1
      end
    end
    assert.is_true(count > 5)
  end)

  it("constants are the headers', with every kind of report", function()
    for name, value in pairs(declarations.constants) do
      expect("constant STANCE_%s %.0f", name, value)
    end
    for line in pairs(in_headers) do
      local kind = line:match("^constant STANCE_(REPORT_%S+)")
      assert(not kind or declarations.constants[kind], line)
    end
  end)

  it("version is the command's", function()
    assert.matches(stance.version, require("support").run("stance --version"), 1, true)
  end)
end)
