-- Take the likeliest way on: a key, a switch, a door, a frontier, a lift or a teleport.
rulename = "Advance"
priority = 1
ruletype = 0
goals = "onward=false"

function Rule()
  local reason
  onward, reason = Await("advance", { shoot = true })
  if reason == "nothing left" then Await("wander", { timeout = 1 }) end
end

function Post() return (onward or Query("Mapped") > QueryPast("Mapped") + 1) and 1 or 0 end
