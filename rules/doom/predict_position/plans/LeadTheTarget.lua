-- One rocket: fire it at where the monster will be. It turns at the side walls, and zigzags after, which matters
-- least straight ahead. So shoot at once if it has far to go, and else when it crosses the middle.
rulename = "LeadTheTarget"
priority = 1
ruletype = 0
goals = "fired=false"

local FLIGHT = 1.3

function When() return Query("Enemies") > 0 and Query("Ammo") ~= 0 end

function Rule()
  local enemy = Seen("enemy")[1]
  local meeting = enemy.y + FLIGHT * enemy.vy
  if math.abs(enemy.vy) > 3.5 and math.abs(meeting) < (Query("Time") < 0.9 and 16.5 or math.max(5, 3 * Query("Time") - 7)) then
    fired = Await("fight", { weapon = 5, shots = 1, timeout = 0.5 })
  else
    Await("face", math.deg(math.atan(math.max(math.min(meeting, enemy.y + 9, 16), enemy.y - 9, -16), enemy.x)), { timeout = 0.05 })
  end
end

function Post() return fired and 1 or 0 end
