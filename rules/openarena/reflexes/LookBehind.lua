-- Hit by someone out of view: turn to where the blow came from.
rulename = "LookBehind"
priority = 2
ruletype = 1
goals = "found=false"

function When()
  local since = Query("SinceHurt")
  return since > 0.04 and since < 0.3 and Query("Enemies") == 0 and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local side = ((Query("HurtFrom") or Query("Yaw") + 179) - Query("Yaw") + 180) % 360 - 180
  found = math.abs(side) > 30 and Await("search", "enemy", { side = side, timeout = math.abs(side) / 720 + 0.1 })
  if not found then state.again_at = Query("Time") + 0.4 end
end

function Post() return found and 1 or -1 end
