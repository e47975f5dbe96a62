situations = {
  { name = "goal", value = function() return Query("GoalDistance") ~= nil end },
  { name = "unknown_beside", value = function()
    for _, side in ipairs({ "North", "East", "South", "West" }) do
      if Query(side) == "unknown" then return true end
    end
    return false
  end },
}
