local support = require("support")

describe("the LÖVE example", function()
  it("has a chart that lints clean", function()
    assert.equal("", support.run("stance lint --strict example/fox.chart"))
  end)

  it("moves, reloads and obeys the debugger", function()
    support.run("cp -R example played && mv played/main.lua played/game.lua && cp love_driver.lua played/main.lua")
    local url, stop = support.start_debugger("played/fox.chart")
    finally(stop)
    assert.matches("played to the end", support.love("played", url))
  end)
end)
