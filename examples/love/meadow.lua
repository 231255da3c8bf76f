-- What is around the fox: the ground, crates and dust. Nothing here uses Stance.

local meadow = { WIDTH = 200, GROUND = 84 }

local CRATE_SIZE, CRATE_RETURN, DUST_LIFE = 12, 3, 0.4

---@type { x: number, gone_for: number }[]
local crates = { { x = 120, gone_for = 0 }, { x = 150, gone_for = 0 }, { x = 176, gone_for = 0 } }

---@type { x: number, y: number, dx: number, dy: number, age: number }[]
local dust = {}

---@param x number
---@param count integer
function meadow.raise_dust(x, count)
  for _ = 1, count do
    local dx, dy = love.math.random(-8, 8) * count ^ 0.7, -love.math.random(3, 10) * count ^ 0.7
    dust[#dust + 1] = { x = x, y = meadow.GROUND - 2, dx = dx, dy = dy, age = 0 }
  end
end

---Breaks the crates at a place, and returns how many there were.
---@param x number
---@return integer
function meadow.smash(x)
  local count = 0
  for _, crate in ipairs(crates) do
    if crate.gone_for <= 0 and math.abs(crate.x - x) < CRATE_SIZE then
      crate.gone_for, count = CRATE_RETURN, count + 1
      meadow.raise_dust(crate.x, 16)
    end
  end
  return count
end

---@param dt number
function meadow.update(dt)
  for _, crate in ipairs(crates) do
    crate.gone_for = crate.gone_for - dt
  end
  for i = #dust, 1, -1 do
    local speck = dust[i]
    speck.x, speck.y, speck.age = speck.x + speck.dx * dt, speck.y + speck.dy * dt, speck.age + dt
    if speck.age > DUST_LIFE then
      table.remove(dust, i)
    end
  end
end

function meadow.draw()
  local graphics, ground = love.graphics, meadow.GROUND
  graphics.clear(0.68, 0.84, 0.92)
  graphics.setColor(0.58, 0.78, 0.74)
  graphics.ellipse("fill", 40, ground, 80, 36)
  graphics.ellipse("fill", 165, ground, 70, 26)
  graphics.setColor(0.36, 0.6, 0.34)
  graphics.rectangle("fill", 0, ground, meadow.WIDTH, 4)
  graphics.setColor(0.33, 0.25, 0.22)
  graphics.rectangle("fill", 0, ground + 4, meadow.WIDTH, 12)
  for _, crate in ipairs(crates) do
    if crate.gone_for <= 0 then
      local left, top = crate.x - CRATE_SIZE / 2, ground - CRATE_SIZE
      graphics.setColor(0.42, 0.29, 0.2)
      graphics.rectangle("fill", left, top, CRATE_SIZE, CRATE_SIZE)
      graphics.setColor(0.76, 0.6, 0.38)
      for plank = 0, 2 do
        graphics.rectangle("fill", left + 1, top + 1 + plank * 3.5, CRATE_SIZE - 2, 3)
      end
    end
  end
  for _, speck in ipairs(dust) do
    graphics.setColor(1, 0.96, 0.86, 1.2 - speck.age / DUST_LIFE)
    graphics.rectangle("fill", math.floor(speck.x), math.floor(speck.y), 2, 2)
  end
end

return meadow
