situations = {
  { name = "held", query = "Held" },
  { name = "health", query = "Health", bins = { 40 } },
  { name = "enemy", value = function() return Query("Enemies") > 0 end },
}
