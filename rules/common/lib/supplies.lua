-- Which remembered pickups would do any good.
local supplies = {}

local full = { health = { "Health", 85 }, armor = { "Armor", 70 }, ammo = { "Ammo", 100 } }

-- The nearest of a kind, within so many metres of walking.
function supplies.nearest(kind, metres)
  local gauge = full[kind]
  if gauge and (Query(gauge[1]) or 0) >= gauge[2] and not (kind == "ammo" and Query("Weapon") == 4) then return nil end
  local item = Recall(kind)[1]
  return item and item.route < metres and item or nil
end

-- The set's `errand` is the seconds that it will run for one under fire.
function supplies.needed()
  local stakes = require("stakes")
  return (Query("Ammo") or 100) < 10 and supplies.nearest("ammo", 40)
    or not Query("Owned")[3] and supplies.nearest("weapon", stakes.weapon)
    or supplies.nearest("health", 15 * (stakes.errand or 2))
    or supplies.nearest("armor", 20) or supplies.nearest("ammo", 20)
end

return supplies
