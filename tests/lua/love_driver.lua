-- Plays the example by script. love_spec.lua makes this its main.lua, and renames the real one to game.lua.
local Page = require("page")

local keys, drawn, texts = {}, nil, ""

-- These two note what is drawn, and then draw it.
local draw, write = love.graphics.draw, love.graphics.print
function love.graphics.draw(image, quad, x, y, ...) -- luacheck: ignore 122
  local left, top, width, height = quad:getViewport()
  drawn = { frame = top / height * image:getWidth() / width + left / width, x = x, y = y }
  draw(image, quad, x, y, ...)
end
function love.graphics.print(text, ...) -- luacheck: ignore 122
  texts = texts .. text .. "\n"
  write(text, ...)
end
function love.keyboard.isDown(key) -- luacheck: ignore 122
  return keys[key] or false
end

function love.errorhandler(message)
  print(debug.traceback(message))
  os.exit(1)
end

require("game")

-- Drawing in software is slow, so only the last frame is drawn.
local function play(frames)
  for _ = 1, frames do
    love.update(1 / 60)
  end
  texts = ""
  love.graphics.origin()
  love.draw()
  love.graphics.present()
end

local function expect(holds, what)
  assert(holds, ("%s; but frame %d is at %d, %d, and the text is:\n%s"):format(what, drawn.frame, drawn.x, drawn.y, texts))
end

local function shows(text)
  return texts:find(text, 1, true)
end

local function screenshot(name)
  local picture
  love.graphics.captureScreenshot(function(captured) picture = captured end)
  play(0)
  local file = assert(io.open(os.getenv("SCREENSHOTS") .. "/" .. name .. ".png", "wb"))
  file:write(picture:encode("png"):getString())
  file:close()
  return picture
end

local function fur_near(picture, x, y)
  local count = 0
  for row = 4 * (y - 32), 4 * y - 1, 4 do
    for column = 4 * (x - 20), 4 * (x + 20) - 1, 4 do
      local red, green, blue = picture:getPixel(column, row)
      count = count + (red > 0.85 and green < 0.5 and blue < 0.25 and 1 or 0)
    end
  end
  return count
end

local function edit(name, old, new)
  local text, count = love.filesystem.read(name):gsub(old, new)
  assert(count > 0, old)
  local file = assert(io.open(love.filesystem.getSource() .. "/" .. name, "wb"))
  file:write(text)
  file:close()
end

local function move()
  play(1)
  expect(drawn.frame == 0 and drawn.x == 30 and shows("ground.standing: idle"), "it stands")
  keys.right = true
  play(20)
  expect(drawn.frame == 10 and drawn.x == 63, "it runs by the sheet's timing and the clip's travel")
  expect(fur_near(screenshot("love"), drawn.x, drawn.y) > 80, "the fox is on the screen")
  love.keypressed("space")
  play(12)
  expect(drawn.y < 65 and shows("air.rising"), "it jumps")
  keys.right = false
  play(20)
  love.keypressed("x")
  play(30)
  expect(shows("rolling") and shows("Crates: 2"), "a roll that is pressed before it lands breaks the crates on its way")
  play(60)
end

local function reload()
  edit("fox.chart", "play idle", "play sleep")
  play(20)
  expect(shows("fox.chart:") and shows("sleep") and shows("standing: idle"), "an error shows, and the game goes on")
  screenshot("love-error")
  edit("fox.json", '"idle", "from": 0, "to": 5', '"sleep", "from": 5, "to": 5')
  play(20)
  love.keypressed("x")
  play(60)
  expect(not shows("fox.chart:") and shows("standing: sleep") and drawn.frame == 5, "an edit of the sheet applies")
end

local function steer_from_debugger()
  local page = Page.open(os.getenv("STANCE_DEBUG"), function() play(1) end)
  local instance, group, game = page:first_instance()
  expect(instance.name == "player" and game.name == "the fox" and shows("Debugger: connected"), "the page lists it")
  page:post("watch", { group = group.group, handle = instance.handle })
  page:post("hold", { name = "steering", value = true })
  page:wait("the fox to run", function() return shows("ground.running") end)
end

function love.run()
  move()
  reload()
  steer_from_debugger()
  print("played to the end")
  return function() return 0 end
end
