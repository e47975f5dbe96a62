-- Go to the edge of the known floor, to see what lies beyond.
rulename = "Explore"
priority = 3
ruletype = 0
goals = "revealed=false"

function When() return Query("Time") >= (state.done_at or -3) + 3 end

function Rule()
  local reason
  revealed, reason = Await("explore", { timeout = 5 })
  state.done_at = reason == "nothing left" and Query("Time") or nil
end

function Post() return (revealed or Query("Mapped") > QueryPast("Mapped") + 1) and 1 or -1 end
