local manners = { gunner = "gun", demon = "bite", marine = "bite" }

local function foe()
  local enemy = Seen("enemy")[1]
  return enemy and (manners[enemy.species] or "fireball") or "none"
end

local function need()
  if (Query("Weapon") or 2) <= 2 then return "weapon" end
  return (Query("Health") or 100) < 65 and "health" or "none"
end

situations = {
  { name = "foe", value = foe },
  { name = "near", value = function() return (Query("EnemyDistance") or math.huge) < 11 end },
  { name = "need", value = need },
}
