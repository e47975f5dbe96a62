-- Take the nearest point that is not ours. Until all three are found, look for the rest.
local field = require("field")
rulename = "GetDomination"
priority = 3
ruletype = 0
goals = "taken=false"

function When() return Query("Held") ~= 3 end

function Rule()
  local point = field.target()
  if point and (#Recall("point") >= 3 or field.way(point) < 14) then
    taken = Await("capture", point, { shoot = "around", timeout = 2.5 })
    return
  end
  local _, reason = Await("explore", { shoot = "around", timeout = 2.5 })
  if reason == "nothing left" then Await(point and "capture" or "patrol", point or field.ARMED) end
end

function Post() return taken and 1 or 0 end
