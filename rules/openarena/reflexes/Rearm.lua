-- A pull on an empty gun brings the next best.
-- With the gauntlet, which shows no ammunition, ask for the machine gun now and then.
rulename = "Rearm"
priority = 9
ruletype = 1

function When()
  local bare = not Query("Ammo") and not QueryPast("Ammo", 0.5)
  return Query("Ammo") == 0 or (bare and Query("Time") >= (state.again_at or 1))
end

function Rule()
  state.again_at = Query("Time") + 5
  if Query("Ammo") then return DoAction("shoot") end
  DoAction("weapon", 2)
end
