-- Shoot the guards before passing them.
rulename = "Fight"
priority = 1
ruletype = 1
goals = "won=false"

function When() return Query("Enemies") > 0 and Query("Ammo") ~= 0 end

function Rule()
  won = Await("fight", { move = false, timeout = 1.5 })
  -- One that is far and will not fall is mostly behind a corner: a step on shows more of him.
  if not won and (Query("EnemyDistance") or 0) > 10 then Await("fight", { move = "approach", timeout = 0.3 }) end
end

function Post() return won and 1 or 0 end
