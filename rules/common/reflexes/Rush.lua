-- Close in, so that no shot is wasted and the enemy cannot slip away.
rulename = "Rush"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.armed() end

function Rule()
  bout.run(function(enemy) return bout.zigzag(enemy, enemy.distance > 3 and 35 or 90) end)
end

function Post() return require("ledger").grade(1) end
