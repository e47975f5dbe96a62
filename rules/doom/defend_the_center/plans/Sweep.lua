-- Keep turning, to see each monster before it arrives.
rulename = "Sweep"
priority = 1
ruletype = 0
goals = "found=false"

function When() return (Query("EnemyDistance") or math.huge) > 14 end

function Rule() found = Await("search", "enemy", { within = 14 }) end

function Post() return found and 1 or 0 end
