-- Fetch the nearest weapon or power-up, or ammunition if it is short.
local field = require("field")
rulename = "GetWeapon"
priority = 1
ruletype = 0
goals = "got=false"

function When() return field.arms() ~= nil end

function Rule() got = Await("collect", field.arms(), { shoot = "around", timeout = 2.5 }) end

function Post() return got and 1 or 0 end
