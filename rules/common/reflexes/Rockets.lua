-- Use the launcher, from beyond its blast.
rulename = "Rockets"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.due() and Query("Owned")[2] end

function Rule()
  bout.run(function(enemy) return bout.zigzag(enemy, enemy.distance < 4 and 140 or 60) end, 2)
end

function Post() return require("ledger").grade(1) end
