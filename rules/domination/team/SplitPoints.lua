-- With two or more points to take, each player goes for a different one.
local squad = require("squad")
rulename = "SplitPoints"
priority = 2
ruletype = 0

function When() return (Query("Held") or 0) < 2 and squad.mate() ~= nil end

function Rule() squad.play(10) end

function Post()
  local gain = (Query("Held") or 0) - (QueryPast("Held") or 0)
  return gain > 0 and 1 or gain < 0 and -1 or 0
end
