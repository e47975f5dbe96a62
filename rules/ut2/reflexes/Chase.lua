-- Go after an opponent who has just been lost.
rulename = "Chase"
priority = 3
ruletype = 1

local function lost()
  local enemy = Recall("enemy")[1]
  return enemy and enemy.age < 3 and enemy.distance > 1.5 and enemy or nil
end

function When() return lost() ~= nil end

function Rule() Await("goto", lost(), { within = 1, shoot = "around", timeout = 1 }) end

function Post() return Query("Enemies") > 0 and 1 or 0 end
