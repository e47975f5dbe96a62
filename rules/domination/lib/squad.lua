-- What the joint plans share.
local field = require("field")
local squad = {}

-- A team-mate who can be placed, once all the points are known.
function squad.mate()
  local mate = field.least(Mates(), function(mate) return mate.distance end)
  return mate and #Recall("point") >= 3 and mate or nil
end

local function gap(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function mates_way(mate, point) return math.min(point.mate_route, 2 * gap(mate, point) + 10) end

-- The bot's point, in the way of giving each player one that costs the pair least.
function squad.share(mate, points)
  local best, lowest = nil, math.huge
  for _, mine in ipairs(points) do
    for _, theirs in ipairs(points) do
      local cost = field.way(mine) + mates_way(mate, theirs) + 10 * (mine.ours + theirs.ours)
      if mate.claim and gap(mate.claim, mine) < 2 then cost = cost + 2 * Role() end
      if mine ~= theirs and cost < lowest then best, lowest = mine, cost end
    end
  end
  return best
end

function squad.nearer(mate, point) return field.way(point) <= mates_way(mate, point) + (Role() == 1 and 1 or -1) end

-- Runs `step(mate)` over and over, while the count of points held suits the plan.
function squad.play(suits, step)
  repeat
    local mate = squad.mate()
    if not mate then return end
    step(mate)
  until not suits() or Query("Time") - QueryPast("Time") > 10
end

return squad
