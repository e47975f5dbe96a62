-- Fetch the nearest medkit or armour that would do some good.
local field = require("field")
rulename = "GetHealth"
priority = 1
ruletype = 0
goals = "got=false"

function When() return field.remedy() ~= nil end

function Rule() got = Await("collect", field.remedy(), { shoot = "around", timeout = 2.5 }) end

function Post() return got and 1 or 0 end
