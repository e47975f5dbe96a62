-- Follow an opponent who has just gone out of sight.
rulename = "Chase"
priority = 40
ruletype = 0
goals = "found=false"

local function quarry()
  local enemy = Recall("enemy")[1]
  return enemy and enemy.age < 2 and enemy.route < 25 and enemy.id ~= state.chased and enemy
end

function When() return (Query("Ammo") or 0) > 0 and quarry() and true or false end

function Rule()
  local enemy = quarry()
  state.chased = enemy.id
  found = Await("goto", { x = enemy.x, y = enemy.y }, { within = 1.5, timeout = 2.5 })
end

function Post() return found and 1 or 0 end
