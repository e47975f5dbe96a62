-- Rush for a weapon that a player has dropped.
local senses = require("senses")
rulename = "GetDroppedWeapon"
priority = 10
ruletype = 1
goals = "ok=false"

local function wanted() return senses.near("weapon", 10, true) end

function When() return wanted() ~= nil end

function Rule() ok = Await("collect", wanted(), { timeout = 3 }) end

function Post() return ok and 1 or 0 end
