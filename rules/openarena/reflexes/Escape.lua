-- In water, hurt again and again by no one, or long penned in one place: swim or leap for it.
rulename = "Escape"
priority = 4
ruletype = 1

local function penned()
  for _, ago in ipairs({ 2, 4, 6, 8, 10, 12, 14 }) do
    if ((QueryPast("X", ago) - Query("X")) ^ 2 + (QueryPast("Y", ago) - Query("Y")) ^ 2) > 30 then return false end
    if ago < 5 and QueryPast("Enemies", ago) > 0 then return false end
  end
  return true
end

local function drowning()
  local now, before, earlier = Query("Health"), QueryPast("Health", 1.1), QueryPast("Health", 2.2)
  return now and before and earlier and now < before - 2 and before < earlier - 2 and not Recall("enemy")[1]
end

function When()
  state.again_at = state.again_at or Query("Time") + 14
  return Query("Enemies") == 0 and (Query("Swimming") or drowning() or (Query("Time") >= state.again_at and penned()))
end

function Rule()
  local _, reason = Await("scramble", { timeout = (Query("Swimming") or drowning()) and 12 or 2.5 })
  if reason == "hazard" then Await("wander") end
  state.again_at = Query("Time") + 5
end
