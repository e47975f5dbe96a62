local function need()
  if Query("Weapon") == 1 and (Query("Ammo") or 100) < 20 then return "ammo" end
  return Query("Enemies") == 0 and (Query("Health") or 100) < 50 and "health" or "none"
end

situations = {
  { name = "foe", value = function() return (Seen("enemy")[1] or { species = "none" }).species end },
  { name = "near", value = function() return (Query("EnemyDistance") or math.huge) < 6 end },
  { name = "need", value = need },
}
