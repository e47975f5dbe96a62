-- Step onto a neighbouring tile that is still unknown. Fails when there is none.
rulename = "Explore1"
priority = 1
ruletype = 0
goals = "tried=false"

local compass = require("compass")

function Rule()
  local side = compass.pick("unknown")
  tried = side ~= nil
  if side then compass.walk(side) end
end

function Post() return tried and Query("Position") ~= QueryPast("Position") and 1 or -1 end
