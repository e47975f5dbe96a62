-- Step out of the way of a missile that is about to hit.
rulename = "Dodge"
priority = 4
ruletype = 1
goals = "clear=false"

function When() return (Query("Impact") or math.huge) < 0.7 end

function Rule() clear = Await("dodge", "projectile", { distance = 1.1, timeout = 0.5 }) end

function Post() return clear and 1 or 0 end
