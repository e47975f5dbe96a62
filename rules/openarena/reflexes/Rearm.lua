-- The hand holds the gauntlet or an empty gun. Ask for the machine gun; a pull on an empty one brings the next best.
rulename = "Rearm"
priority = 9
ruletype = 1

function When()
  return Query("Ammo") == 0 or (Query("Weapon") == 1 and Query("Enemies") == 0 and Query("Time") >= (state.again_at or 0))
end

function Rule()
  state.again_at = Query("Time") + 8
  if Query("Weapon") == 1 then DoAction("weapon", 2) else DoAction("shoot") end
end
