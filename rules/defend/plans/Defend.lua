-- Fight the attacker. With `--combat ladder:LEVEL`, a genome says how.
rulename = "Defend"
priority = 1
ruletype = 0
goals = "won=false"

function Rule()
  local last = Recall("enemy")[1]
  if Query("Enemies") == 0 then Await("search", "enemy", { side = last and last.bearing or 1 }) end
  won = Await("fight", { keep = 2, timeout = 12 })
end

function Post() return won and 1 or 0 end
