-- Pushing against something that the map does not show: back out.
rulename = "Unstick"
priority = 5
ruletype = 1
goals = "free=false"

function When()
  if Query("Enemies") == 0 then return Query("Stuck") > 1 end
  return Query("Stuck") > 3 and Query("SinceHurt") > 2 -- one that is cornered must not turn its back
end

function Rule() free = Await("unstick") end

function Post() return free and 1 or -1 end
