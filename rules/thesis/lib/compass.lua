-- Moving from tile to tile in small steps.
local compass = {}

local sides = {
  { name = "North", dx = 0, dy = 1 }, { name = "East", dx = 1, dy = 0 },
  { name = "South", dx = 0, dy = -1 }, { name = "West", dx = -1, dy = 0 },
}

-- One of the sides whose tile has a label, drawn by lot; or nil.
function compass.pick(label)
  local choices = {}
  for _, side in ipairs(sides) do
    if Query(side.name) == label then choices[#choices + 1] = side end
  end
  return #choices > 0 and choices[math.random(#choices)] or nil
end

local function round(x) return math.floor(x + 0.5) end

-- Queue the steps to the centre of the neighbouring tile.
function compass.walk(side)
  local x, y = Query("X"), Query("Y")
  local dx, dy = round(x) + side.dx - x, round(y) + side.dy - y
  local angle = (math.deg(math.atan(dy, dx)) - Query("Yaw") + 180) % 360 - 180
  for _ = 1, round(math.abs(angle) / Query("YawStep")) do DoAction(angle > 0 and "rotateleft" or "rotateright") end
  for _ = 1, round(100 * math.sqrt(dx * dx + dy * dy) / Query("StepLength")) do DoAction("moveforward") end
end

return compass
