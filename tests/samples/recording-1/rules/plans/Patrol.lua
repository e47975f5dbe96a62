-- Look again where the bot has not looked lately: the goal may have been missed.
rulename = "Patrol"
priority = 0.2
ruletype = 0

function When() return Query("GoalDistance") == nil end

function Rule() DoAction("patrol", { shoot = true, timeout = 4 }) end

function Post() return Query("GoalDistance") and 1 or 0 end
