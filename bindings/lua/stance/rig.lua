-- Procedural animation for 2D skeletons, as docs/rig.md describes it. Angles are in degrees.

local ffi = require("ffi")
local native = require("stance.native")

local C = native.runtime

---@alias stance.Point { x: number, y: number }

---@param point stance.Point
---@return any
local function to_c(point)
  return ffi.new("stance_rig_vector", point.x, point.y)
end

---@param vector any
---@return stance.Point
local function from_c(vector)
  return { x = vector.x, y = vector.y }
end

---The rotations that are asked of one bone in this frame.
---@class stance.Mixer
---@field private sums any
local Mixer = {}
Mixer.__index = Mixer

---@param degrees number
---@param weight number
function Mixer:mix(degrees, weight)
  C.stance_rig_mix(self.sums, degrees, weight)
end

---Returns the bone's rotation, and empties the mixer.
---@param rest_degrees number
---@return number
function Mixer:flush(rest_degrees)
  return (C.stance_rig_flush(self.sums, rest_degrees))
end

local rig = {}

---@return stance.Mixer
function rig.mixer()
  return setmetatable({ sums = ffi.new("stance_rig_mixer") }, Mixer)
end

---Poses a limb of two bones so that its tip is as near to the target as it can be.
---@param root stance.Point
---@param target stance.Point
---@param upper_length number
---@param lower_length number
---@param bend 1|-1 the side of the joint; 1 is clockwise on a y-down screen
---@return { reaches: boolean, joint: stance.Point, tip: stance.Point, upper_degrees: number, lower_degrees: number }
function rig.reach(root, target, upper_length, lower_length, bend)
  ---@type any
  local limb = ffi.new("stance_rig_limb")
  local reaches = C.stance_rig_reach(to_c(root), to_c(target), upper_length, lower_length, bend, limb)
  return {
    reaches = reaches, joint = from_c(limb.joint), tip = from_c(limb.tip),
    upper_degrees = limb.upper_degrees, lower_degrees = limb.lower_degrees,
  }
end

local segments = native.scratch("stance_rig_wall")

---The nearest point of the walls within a radius, or nil.
---@param seeker stance.Point
---@param radius number
---@param walls stance.Point[][] the two ends of each
---@return { point: stance.Point, normal: stance.Point, distance: number, wall: integer }?
function rig.nearest_wall(seeker, radius, walls)
  local count = #walls
  segments:grow(count)
  for i = 1, count do
    segments.items[i - 1].start, segments.items[i - 1]["end"] = to_c(walls[i][1]), to_c(walls[i][2])
  end
  ---@type any
  local found = ffi.new("stance_rig_contact")
  if not C.stance_rig_nearest_wall(to_c(seeker), radius, segments.items, count, found) then
    return nil
  end
  return { point = from_c(found.point), normal = from_c(found.normal), distance = found.distance, wall = found.wall + 1 }
end

---A foot's or a hand's target at a clip's phase.
---@param gait { rest: stance.Point, radii: stance.Point, lift?: number, full_speed?: number }
---@param phase number
---@param speed number
---@return stance.Point
function rig.gait_target(gait, phase, speed)
  local ellipse = ffi.new("stance_rig_gait", to_c(gait.rest), to_c(gait.radii), gait.lift or 0, gait.full_speed or 0)
  return from_c(C.stance_rig_gait_target(ellipse, phase, speed))
end

return rig
