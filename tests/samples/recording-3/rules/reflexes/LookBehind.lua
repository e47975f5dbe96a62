-- Hurt by something out of view: turn until it shows. Floors hurt too, so not again at once if nothing did.
rulename = "LookBehind"
priority = 2
ruletype = 1

function When()
  return Query("SinceHurt") == 0 and Query("Enemies") == 0 and Query("Ammo") ~= 0 and not Query("GoalDistance")
    and not Query("OnHarm") and Query("Time") >= (state.again_at or 0)
end

function Rule()
  local last = Recall("enemy")[1]
  local side = last and last.bearing < 0 and -1 or 1
  for _ = 1, 9 do
    Await("turn", 30 * side)
    if Query("Enemies") > 0 then return end
  end
  state.again_at = Query("Time") + 4
end

function Post() return Query("Enemies") > 0 and 1 or -1 end
