-- Step onto a neighbouring tile that has been stood on before.
rulename = "Walker"
priority = 1
ruletype = 0

local compass = require("compass")

function Rule()
  local side = compass.pick("floor")
  if side then compass.walk(side) end
end

function Post() return Query("Position") ~= QueryPast("Position") and 1 or -1 end
