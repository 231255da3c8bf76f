-- Draws the frames of a sheet that Aseprite has exported without trimming. Their timing is the chart's business.

---@class Sheet
---@field image any
---@field quads any[]
local Sheet = {}
Sheet.__index = Sheet

---LÖVE reads no JSON, and all that is needed of it here is each frame's rectangle, in the file's order.
---@param name string of the two files, without ".png" and ".json"
---@return Sheet
function Sheet.load(name)
  local image, quads = love.graphics.newImage(name .. ".png"), {}
  image:setFilter("nearest")
  for rectangle in assert(love.filesystem.read(name .. ".json")):gmatch('"frame"%s*:%s*(%b{})') do
    local at = {}
    for key, pixels in rectangle:gmatch('"(%a)"%s*:%s*(%d+)') do
      at[key] = tonumber(pixels)
    end
    quads[#quads + 1] = love.graphics.newQuad(at.x, at.y, at.w, at.h, image)
  end
  return setmetatable({ image = image, quads = quads }, Sheet)
end

---Stands a frame on a point.
---@param frame integer? from 0, as the pose has it
---@param x number
---@param y number
---@param facing 1|-1
function Sheet:draw(frame, x, y, facing)
  local quad = frame and self.quads[frame + 1]
  if quad then
    local _, _, width, height = quad:getViewport()
    love.graphics.setColor(1, 1, 1)
    love.graphics.draw(self.image, quad, math.floor(x), math.floor(y), 0, facing, 1, width / 2, height)
  end
end

return Sheet
