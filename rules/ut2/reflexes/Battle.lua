-- Fight. With `--combat evolved`, the network has the controls.
local senses = require("senses")
rulename = "Battle"
priority = 4
ruletype = 1
goals = "ok=false"

function When() return Query("Enemies") > 0 end

function Rule()
  senses.rearm()
  ok = Await("fight")
end

function Post() return ok and 1 or 0 end
