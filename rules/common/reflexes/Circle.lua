-- Run round the enemy, a few metres off. Slow shots and blows miss.
rulename = "Circle"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.armed() end

function Rule() DoAction("fight", { keep = 5, weapon = bout.gun(), timeout = bout.seconds }) end

function Post() return require("ledger").grade(1) end
