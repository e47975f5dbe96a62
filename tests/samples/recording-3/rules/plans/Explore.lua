-- Go to see what lies beyond the known floor, and beyond doors, lifts and teleports.
rulename = "Explore"
priority = 1
ruletype = 0
goals = "revealed=false"

function When()
  local goal = Query("GoalDistance") and Recall("goal")[1]
  return not (goal and goal.route < math.huge) and Query("Time") >= (state.retry_at or 0)
end

function Rule()
  local reason
  revealed, reason = Await("advance", { shoot = (Query("Ammo") or 100) >= 25, timeout = 25 })
  if reason == "nothing left" then
    Await("wander", { timeout = 1 })
    state.retry_at = Query("Time") + 1
  end
end

function Post() return require("progress").grade(revealed and 0.2 or -0.2) end
