-- Take the nearest point that is not ours. Until all three are found, look for the rest.
local field = require("field")
rulename = "GetDomination"
priority = 3
ruletype = 0
goals = "taken=false"

function When() return Query("Held") ~= 3 or #Recall("point") < 3 end

function Rule()
  repeat
    local point, found = field.target(), #Recall("point") >= 3
    if point and (found or field.way(point) < 14) then
      taken = field.take(point)
    elseif found then
      return
    elseif select(2, Await("explore", { shoot = "around", timeout = 1 })) == "nothing left" then
      Await(point and "capture" or "patrol", point or field.ARMED)
    end
  until taken or Query("Time") - QueryPast("Time") > 4
end

function Post() return taken and 1 or 0 end
