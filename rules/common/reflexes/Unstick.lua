-- Pushing against something that the map does not show: back out.
rulename = "Unstick"
priority = 5
ruletype = 1
goals = "free=false"

function When()
  if Query("Enemies") == 0 then return Query("Stuck") > 1 end
  local cornered = Query("SinceHurt") < 2 or Query("EnemyDistance") < 3 -- then it must not turn its back
  return Query("Stuck") > (cornered and 8 or 3)
end

function Rule() free = Await("unstick") end

function Post() return free and 1 or -1 end
