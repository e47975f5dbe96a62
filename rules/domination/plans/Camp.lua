-- Stand on a point of ours, and fight whoever comes.
local field = require("field")
rulename = "Camp"
priority = 1
ruletype = 0

function When() return field.own() ~= nil end

function Rule() field.hold("camp", 2.5) end

function Post()
  if Query("Kills") > QueryPast("Kills") then return 1 end
  return (Query("Held") or 0) < (QueryPast("Held") or 0) and -1 or 0
end
