-- Make for the supplies that are most needed, and fire in passing.
rulename = "RunPast"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.due() end

function Rule()
  local options, item = { shoot = "around", timeout = bout.seconds }, require("supplies").needed()
  if item then return DoAction("collect", item, { shoot = "around", timeout = bout.errand }) end
  if not Await("explore", options) then Await("patrol", { shoot = "around", timeout = 0.5 }) end
end

function Post() return require("ledger").grade(1) end
