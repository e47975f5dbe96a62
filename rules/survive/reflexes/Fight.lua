-- Fight whatever comes within range.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When() return (Query("EnemyDistance") or math.huge) < 18 and Query("Ammo") ~= 0 end

function Rule() won = Await("fight") end

function Post() return won and 1 or 0 end
