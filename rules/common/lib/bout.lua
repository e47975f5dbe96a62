-- What ways to fight share. Each fights for one bout, is graded, and then the matrix picks again.
local stakes = require("stakes")
local bout = { seconds = 2, errand = stakes.errand or 2 }

function bout.due() return (Query("EnemyDistance") or math.huge) < stakes.range() end

function bout.armed() return bout.due() and Query("Ammo") ~= 0 end

-- The first of the set's guns that the bot has. With none, `fight` chooses.
function bout.gun()
  for _, slot in ipairs(stakes.guns or {}) do
    if Query("Owned")[slot] then return slot end
  end
end

-- Runs while `fight` aims. `way(enemy)` gives a place, or degrees to the left of the enemy, five times a second.
function bout.run(way, weapon)
  local enemy, stop, unseen = Seen("enemy")[1], Query("Time") + bout.seconds, 0
  while Query("Time") < stop and unseen < 2 do
    local _, reason = Await("fight", enemy, { move = way(enemy), weapon = weapon or bout.gun(), timeout = 0.23 })
    if reason ~= "timeout" then return end
    enemy, unseen = Seen("enemy")[1] or enemy, Query("Enemies") > 0 and 0 or unseen + 1
  end
end

function bout.towards(enemy) return math.deg(math.atan(enemy.y - Query("Y"), enemy.x - Query("X"))) end

-- To one side and then the other, sooner than an aim can follow. Where a wall is in the way, straight across.
function bout.zigzag(enemy, degrees)
  local towards = bout.towards(enemy)
  state.side = -(state.side or 1)
  for _, way in ipairs({ state.side * degrees, state.side * 90, -state.side * degrees }) do
    if Room(towards + way, 1) > 0.8 then return way end
  end
  return degrees < 90 and 0 or 180
end

return bout
