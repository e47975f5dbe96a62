-- Hurt by something out of view: turn until it shows. Floors hurt too, so not every time.
rulename = "LookBehind"
priority = 2
ruletype = 1
goals = "found=false"

function When()
  return Query("SinceHurt") == 0 and Query("Enemies") == 0 and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local last = Recall("enemy")[1]
  found = Await("search", "enemy", { side = last and last.bearing or 1, timeout = 2.2 })
  if not found then state.again_at = Query("Time") + 6 end
end

function Post() return found and 1 or -1 end
