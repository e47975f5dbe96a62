-- Out of ammunition: charge with the shield.
local senses = require("senses")
rulename = "ShieldGun"
priority = 5
ruletype = 1
goals = "ok=false"

function When() return Query("Enemies") > 0 and Query("Weapon") == senses.SHIELD end

function Rule() ok = Await("fight", { move = "approach", timeout = 1 }) end

function Post() return ok and 1 or 0 end
