-- With nothing in view, look back to where the monsters came from.
rulename = "Watch"
priority = 1
ruletype = 0

function When() return Query("Enemies") == 0 end

function Rule()
  Await("face", 0, { timeout = 0.1 })
  if Query("SinceHurt") < 1 then Await("search", "enemy", { timeout = 3 }) end
end

function Post() return Query("Enemies") > 0 and 1 or 0 end
