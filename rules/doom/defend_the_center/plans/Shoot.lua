-- Bullets are few: one aimed shot at the nearest monster, once it is close enough to be sure of.
rulename = "Shoot"
priority = 1
ruletype = 0
goals = "hit=false"

function When() return (Query("EnemyDistance") or math.huge) <= 14 end

function Rule() hit = Await("fight", Seen("enemy")[1], { shots = 1, timeout = 1.5 }) end

function Post() return hit and 1 or 0 end
