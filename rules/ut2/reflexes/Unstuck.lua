-- Scripted moves first, then a recorded trace, then chance.
rulename = "Unstuck"
priority = 11
ruletype = 1
goals = "ok=false"

function When() return Query("Stuck") > 1 and Query("Enemies") == 0 end

function Rule() ok = Await("unstick") end

function Post() return ok and 1 or 0 end
