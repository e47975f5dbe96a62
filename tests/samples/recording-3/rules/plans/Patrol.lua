-- Look again where the bot has not looked lately: the goal may have been missed.
rulename = "Patrol"
priority = 1
ruletype = 0

function When() return Query("GoalDistance") == nil end

function Rule() DoAction("patrol", { shoot = true, timeout = 2.5 }) end

function Post() return require("progress").grade(Query("GoalDistance") and 1 or -0.3) end
