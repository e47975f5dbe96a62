situations = {
  { name = "health", query = "Health", bins = { 40 } },
  { name = "enemy", value = function()
    local metres = Query("EnemyDistance")
    return metres and (metres < 7 and "near" or "far") or false
  end },
  { name = "goal", value = function() return Query("GoalDistance") ~= nil end },
}
