-- A fox for LÖVE. fox.chart decides what it does and which frame shows; this file has the keys, gravity and drawing.
--
--     love examples/love
--     stance debug examples/love/fox.chart

local Sheet = require("sheet")
local meadow = require("meadow")
local stance = require("stance")

local GRAVITY, ZOOM = 620, 4

local fox = { x = 30, height = 0, rising = 0, facing = 1, frozen_for = 0, crates = 0 }

-- Hot reload. A game that ships has `stance.load(love.filesystem.read("fox.chartb"))` instead.
local watcher = assert(stance.watch("fox.chart", { read = love.filesystem.read }))
local sheet = Sheet.load("fox")

local foxes = watcher:group({
  on_marker = function(report)
    if report.name == "step" then
      meadow.raise_dust(fox.x - 6 * fox.facing, 2)
    end
  end,
  on_emit = function(report)
    if report.name == "leap" then
      fox.rising = report.arguments[1]
    end
  end,
})
local brain = foxes:spawn(fox)
brain.name = "player"

local debugger = stance.attach({ game = "the fox" })
debugger:add(foxes)

local EVENTS = { space = "jump", up = "jump", x = "roll" }

---@param key string
function love.keypressed(key)
  if EVENTS[key] then
    brain:send(EVENTS[key])
  elseif key == "escape" then
    love.event.quit()
  end
end

---@param dt number
local function update_fox(dt)
  local steer = (love.keyboard.isDown("right") and 1 or 0) - (love.keyboard.isDown("left") and 1 or 0)
  if steer ~= 0 and not brain:is_in("rolling") then
    fox.facing = steer
  end
  brain:set("steering", steer ~= 0)
  brain:set("grounded", fox.height == 0)
  brain:set_time_scale(fox.frozen_for > 0 and 0 or 1)
  fox.frozen_for = fox.frozen_for - dt

  local before = brain:clock()
  foxes:tick(dt)
  local passed = brain:clock() - before -- 0 in a hit-stop, and while the debugger has paused it

  -- Root motion: the clips move the fox, so its feet do not slide. In the air it needs a key as well.
  if steer ~= 0 or fox.height == 0 and not brain:is_in("take_off") then
    fox.x = (fox.x + fox.facing * brain:travel("forward")) % meadow.WIDTH
  end
  fox.height = fox.height + (fox.rising - GRAVITY * passed / 2) * passed
  fox.rising = fox.rising - GRAVITY * passed
  if fox.height < 0 then
    fox.height, fox.rising = 0, 0
  end

  local smashed = brain:during("smash") and meadow.smash(fox.x) or 0
  if smashed > 0 then
    fox.crates, fox.frozen_for = fox.crates + smashed, 0.08
  end
end

-- An export may be only half written, and then the old sheet stays.
local function reload_sheet()
  local is_loaded, loaded = pcall(Sheet.load, "fox")
  sheet = is_loaded and loaded or sheet
end

-- The picture is no part of the chart, so it is also read again when you come back from the editor.
love.focus = reload_sheet

---@param dt number
function love.update(dt)
  if watcher:update(dt) then
    reload_sheet()
  end
  debugger:update()
  update_fox(math.min(dt, 0.1))
  meadow.update(dt)
end

function love.draw()
  love.graphics.scale(ZOOM)
  meadow.draw()
  local frame, clip = brain:frame()
  sheet:draw(frame, fox.x, meadow.GROUND - fox.height, fox.facing)

  love.graphics.origin()
  local states = brain:states()
  love.graphics.setColor(0.15, 0.15, 0.25)
  love.graphics.print("Arrows run, Space jumps, X rolls. Edit fox.chart while you play.", 12, 10)
  love.graphics.print(("%s: %s, frame %s. Crates: %d"):format(states[#states].path, clip, frame, fox.crates), 12, 28)
  love.graphics.setColor(0.65, 0.1, 0.1)
  love.graphics.print(watcher.problems, 12, 56)
  love.graphics.setColor(0.95, 0.9, 0.8)
  love.graphics.print("Debugger: " .. debugger:status(), 12, 370)
end
