-- Hit by someone out of view: turn until they show. Health above 100 drains by itself, a point at a time.
rulename = "LookBehind"
priority = 2
ruletype = 1
goals = "found=false"

function When()
  local lost = (QueryPast("Health", 0.1) or 0) - (Query("Health") or 0)
  return lost > 1 and Query("SinceHurt") == 0 and Query("Enemies") == 0 and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local last = Recall("enemy")[1]
  found = Await("search", "enemy", { side = last and last.bearing or 1, timeout = 0.6 })
  if not found then state.again_at = Query("Time") + 1.5 end
end

function Post() return found and 1 or -1 end
