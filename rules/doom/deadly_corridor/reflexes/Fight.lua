-- Shoot the guards before passing them.
rulename = "Fight"
priority = 1
ruletype = 1
goals = "won=false"

function When() return Query("Enemies") > 0 and Query("Ammo") ~= 0 end

function Rule() won = Await("fight", { move = false, timeout = 2 }) end

function Post() return won and 1 or 0 end
