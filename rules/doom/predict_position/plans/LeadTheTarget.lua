-- One rocket: fire it at where the monster will be.
rulename = "LeadTheTarget"
priority = 1
ruletype = 0
goals = "fired=false"

function When() return Query("Enemies") > 0 and Query("Ammo") ~= 0 end

function Rule() fired = Await("fight", { weapon = 5, shots = 1 }) end

function Post() return fired and 1 or 0 end
