-- Pushing against something that the map does not show: back out.
rulename = "Unstick"
priority = 5
ruletype = 1
goals = "free=false"

function When() return Query("Stuck") > 1 and Query("Enemies") == 0 end

function Rule() free = Await("unstick") end

function Post() return free and 1 or -1 end
