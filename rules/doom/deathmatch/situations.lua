situations = {
  { name = "demon", value = function() return (Seen("enemy")[1] or {}).species == "demon" end },
  { name = "near", value = function() return (Query("EnemyDistance") or math.huge) < 9 end },
  { name = "armed", value = function() return (Query("Weapon") or 2) > 2 end },
  { name = "crowd", value = function() return Query("Enemies") > 1 end },
}
