-- Follow a route to the goal. Fails while the goal's place is unknown.
rulename = "GoToGoal"
priority = 1
ruletype = 0

function Rule()
  if Query("GoalDistance") then DoAction("goto", "goal") end
end

function Post() return (Query("GoalDistance") or math.huge) < 1.5 and 1 or -1 end
