-- Hold the ground, and step from side to side sooner than an aim can follow.
rulename = "Weave"
priority = 3
ruletype = 1

local bout = require("bout")

function When() return bout.armed() end

function Rule() DoAction("fight", { move = "weave", keep = 8, weapon = bout.gun(), timeout = bout.seconds }) end

function Post() return require("ledger").grade(1) end
