-- With only the starting weapons, a better one comes before fighting.
local senses = require("senses")
rulename = "GetGoodWeapon"
priority = 8
ruletype = 1
goals = "ok=false"

local function wanted()
  local slot = Query("Weapon")
  state.armed = slot ~= senses.SHIELD and (state.armed or slot == 2 or slot == 3)
  return not state.armed and senses.near("weapon", 18) or nil
end

function When() return wanted() ~= nil end

function Rule() ok = Await("collect", wanted(), { timeout = 4 }) end

function Post() return ok and 1 or 0 end
