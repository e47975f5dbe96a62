-- The percepts that make up a situation. The matrix has a column for each combination it meets.
situations = {
  { name = "health", query = "Health", bins = { 40 } },
  { name = "enemy", value = function() return Query("Enemies") > 0 end },
  { name = "goal", value = function() return Query("GoalDistance") ~= nil end },
}
