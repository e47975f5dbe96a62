-- What things are worth here, in points of health; `whole` points make a grade of 1.
local stakes = { armor = 0.3, rounds = 1, weapon = 40, dealt = 0.15, kill = 8, hunts = 1, mapped = 0, whole = 70 }

-- Metres to fight from. With only the pistol, arming comes first.
function stakes.range()
  if (Query("Ammo") or 0) == 0 then return 2.5 end
  if (Query("Weapon") or 2) > 2 then return 25 end
  return Query("SinceHurt") < 2 and 12 or 7
end

return stakes
