-- With one point to take, the nearer player attacks it while the other looks after the rest.
local squad = require("squad")
rulename = "GuardAndAttack"
priority = 2
ruletype = 0

function When() return Query("Held") == 2 and squad.mate() ~= nil end

function Rule() squad.play(10) end

function Post()
  local held = Query("Held") or 0
  return held > 2 and 1 or held < 2 and -1 or 0
end
