-- Go to the edge of the known floor, to see what lies beyond.
rulename = "Explore"
priority = 2
ruletype = 0
goals = "revealed=false"

function When()
  return Query("GoalDistance") == nil and Query("Time") >= (state.retry_at or 0)
end

function Rule()
  local reason
  revealed, reason = Await("explore", { shoot = true, timeout = 6 })
  if reason == "nothing left" then state.retry_at = Query("Time") + 10 end
end

function Post()
  return (revealed or Query("Mapped") > QueryPast("Mapped") + 1) and 1 or -1
end
