-- Wander along recorded traces, where there are any.
rulename = "Retrace"
priority = 2
ruletype = 0
goals = "ok=false"

function When() return Query("Time") >= (state.retry_at or 0) end

function Rule()
  local _, reason = Await("retrace", { shoot = "around", timeout = 5 })
  ok = reason ~= "no trace" and reason ~= "blocked"
  if not ok then state.retry_at = Query("Time") + 2 end
end

function Post() return ok and 1 or 0 end
