-- Fight whoever is in view.
rulename = "Fight"
priority = 3
ruletype = 1
goals = "won=false"

function When() return Query("Enemies") > 0 end

function Rule() won = Await("fight", { keep = 8 }) end

function Post() return won and 1 or 0 end
