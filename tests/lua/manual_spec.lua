-- Runs the Lua of docs/lua.md.
local support = require("support")

local function blocks(language)
  local found = {}
  for text in support.read("lua.md"):gmatch("```" .. language .. "\n(.-)```") do
    found[#found + 1] = text
  end
  return found
end

describe("the manual's", function()
  local programs = blocks("lua")
  support.run("mkdir first && cp example/fox.png example/fox.json first")

  it("first game moves its character", function()
    support.write("first/fox.chart", blocks("chart")[1])
    support.write("first/main.lua", table.remove(programs, 1) .. [[
      function love.errorhandler(message) print(message) os.exit(1) end
      function love.keyboard.isDown(key) return key == "right" end
      function love.run()
        for _ = 1, 21 do love.update(1 / 60) end
        love.draw()
        print(x, fox:frame())
        os.exit(0)
      end]])
    assert.matches("5%d[.%d]*\t11\trun\n$", support.love("first"))
  end)

  it("other blocks are one program, which prints what the page shows", function()
    support.write("first/hero.chart", blocks("chart")[2])
    support.write("first/manual.lua", table.concat(programs))
    assert.equal(table.concat(blocks("text")), support.run("cd first && luajit manual.lua"))
  end)
end)
