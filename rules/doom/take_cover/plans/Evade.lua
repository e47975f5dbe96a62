-- Strafe between the fireballs.
rulename = "Evade"
priority = 1
ruletype = 0

function Rule() DoAction("evade") end

function Post() return Query("Health") == QueryPast("Health") and 1 or -1 end
