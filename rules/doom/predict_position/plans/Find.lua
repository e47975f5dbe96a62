-- Turn to where the monster was last seen.
rulename = "Find"
priority = 1
ruletype = 0
goals = "found=false"

function When() return Query("Enemies") == 0 end

function Rule()
  local last = Recall("enemy")[1]
  if last then found = Await("search", "enemy", { side = last.bearing }) else Await("face", 0) end
end

function Post() return found and 1 or 0 end
