local play = require("player")
local support = require("support")

describe("the trace is that of C for", function()
  for name in support.run("ls replays/*.replay"):gmatch("([^\n]+)%.replay") do
    it(name, function()
      assert.equal(support.read(name .. ".trace"), play(name .. ".replay"))
    end)
  end
end)
