-- Pushing against something that the map does not show: back out.
rulename = "Unstick"
priority = 5
ruletype = 1
goals = "free=false"

function When() return Query("Stuck") > (Query("Enemies") == 0 and 1 or 3) end

function Rule() free = Await("unstick") end

function Post() return free and 1 or -1 end
