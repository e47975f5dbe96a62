-- Fight the enemy in view, or go after the one that just was.
local field = require("field")
rulename = "Hunt"
priority = 2
ruletype = 0

function When() return field.quarry() ~= nil end

function Rule()
  if Query("Enemies") > 0 then
    Await("fight", { move = "weave", timeout = 4 })
  else
    Await("goto", field.quarry(), { shoot = "around", within = 1, timeout = 0.6 })
  end
end

function Post() return Query("Kills") > QueryPast("Kills") and 1 or 0 end
