-- Fetch a medkit.
rulename = "GetHealth"
priority = 1
ruletype = 0

local supplies = require("supplies")

function When() return supplies.nearest("health", 40) end

function Rule() DoAction("collect", supplies.nearest("health", 40), { shoot = "around", timeout = 9 }) end

function Post() return require("ledger").grade() end
