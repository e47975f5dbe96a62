-- Otherwise explore by the map, picking up what is needed.
local senses = require("senses")
rulename = "Path"
priority = 1
ruletype = 0

function Rule()
  local options, slot = { shoot = "around", timeout = 3 }, Query("Weapon")
  local item = (Query("Health") or 100) < 70 and senses.near("health", 20)
    or slot == senses.SHIELD and senses.near("ammo", 40)
  if item then
    Await("collect", item, options)
  elseif select(2, Await("explore", options)) == "nothing left" then
    Await("patrol", options)
  end
end

function Post() return 0 end
