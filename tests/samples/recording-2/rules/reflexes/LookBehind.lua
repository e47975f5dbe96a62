-- Hurt by something out of view: turn until it shows. Floors hurt too, so not every time.
rulename = "LookBehind"
priority = 2
ruletype = 1
goals = "found=false"

function When()
  return Query("SinceHurt") == 0 and Query("Enemies") == 0 and not Query("OnHarm")
    and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local from, last = Query("HurtFrom"), Recall("enemy")[1]
  local side = from and math.sin(math.rad(from - Query("Yaw"))) or last and last.bearing or 1
  found = Await("search", "enemy", { side = side, timeout = 1.3 })
  if not found then state.again_at = Query("Time") + 4 end
end

function Post() return found and 1 or -1 end
