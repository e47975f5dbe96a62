local function foe()
  local enemy = Seen("enemy")[1]
  return not enemy and "none" or enemy.species == "demon" and "biter" or "shooter"
end

situations = {
  { name = "foe", value = foe },
  { name = "near", value = function() return (Query("EnemyDistance") or math.huge) < 9 end },
  { name = "armed", value = function() return (Query("Weapon") or 2) > 2 end },
  { name = "health", query = "Health", bins = { 50 } },
}
