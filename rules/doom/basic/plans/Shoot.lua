-- Sidestep into line with the monster, and shoot.
rulename = "Shoot"
priority = 1
ruletype = 0
goals = "won=false"

function Rule() won = Await("fight") end

function Post() return won and 1 or 0 end
