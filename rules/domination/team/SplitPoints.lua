-- With two or more points to take, each player goes for a different one.
local field, squad = require("field"), require("squad")
rulename = "SplitPoints"
priority = 2
ruletype = 0

local function suits() return (Query("Held") or 0) < 2 end

function When() return suits() and squad.mate() ~= nil end

function Rule()
  squad.play(suits, function(mate)
    local points = Recall("point")
    table.sort(points, function(a, b) return a.ours < b.ours end)
    if points[3].ours > 0.8 then points[3] = nil end
    local point = squad.share(mate, points)
    Claim(point)
    field.take(point)
  end)
end

function Post()
  local gain = (Query("Held") or 0) - (QueryPast("Held") or 0)
  return gain > 0 and 1 or gain < 0 and -1 or 0
end
