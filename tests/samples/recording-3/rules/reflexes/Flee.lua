-- With nothing to shoot and nowhere to run to, get away.
rulename = "Flee"
priority = 3
ruletype = 1
goals = "escaped=false"

function When()
  return Query("Ammo") == 0 and (Query("EnemyDistance") or math.huge) < 4 and not Query("GoalDistance")
end

function Rule() escaped = Await("flee", Seen("enemy")[1], { timeout = 2 }) end

function Post() return escaped and 1 or -1 end
