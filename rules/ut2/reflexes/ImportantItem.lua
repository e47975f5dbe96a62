-- A power-up nearby is worth breaking off a fight for.
local senses = require("senses")
rulename = "ImportantItem"
priority = 9
ruletype = 1
goals = "ok=false"

local function wanted() return senses.near("powerup", 10) end

function When() return wanted() ~= nil end

function Rule() ok = Await("collect", wanted(), { timeout = 3 }) end

function Post() return ok and 1 or 0 end
