-- Run to the goal, firing at whatever is in the way. Where no way is known, try now and then for one.
rulename = "GoToGoal"
priority = 4
ruletype = 0

function When()
  local goal = Query("GoalDistance") and Recall("goal")[1]
  return goal and (goal.route < math.huge or Query("Time") >= (state.retry_at or 0))
end

function Rule()
  local route = Recall("goal")[1].route
  Await("goto", "goal", { shoot = true, timeout = route < math.huge and 10 + route or 6 })
  state.retry_at = Query("Time") + 40
end

function Post() return (Query("GoalDistance") or math.huge) < 1.5 and 1 or -1 end
