-- Run to the goal, firing at whatever is in the way.
rulename = "GoToGoal"
priority = 4
ruletype = 0

function When() return Query("GoalDistance") ~= nil end

function Rule() DoAction("goto", "goal", { shoot = true }) end

function Post() return (Query("GoalDistance") or math.huge) < 1.5 and 1 or -1 end
