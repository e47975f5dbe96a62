local arms = { "rifle", "launcher", "repeater", "shield" }

situations = {
  { name = "enemy", value = function() return Query("EnemyDistance") or "none" end, bins = { 5, 10 } },
  { name = "health", query = "Health", bins = { 50 } },
  { name = "weapon", value = function() return arms[Query("Weapon")] end },
}
