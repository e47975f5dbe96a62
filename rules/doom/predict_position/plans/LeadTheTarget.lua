-- One rocket: fire it at where the monster will be. It turns at the side walls, and then zigzags, which slows it and
-- matters least straight ahead. So wait until the rocket would meet it past the middle and short of the wall.
rulename = "LeadTheTarget"
priority = 1
ruletype = 0
goals = "fired=false"

local FLIGHT, STRAIGHT, ZIGZAG = 1.3, 6.4, 3.5

local function within(value, least, most) return math.max(math.min(value, most), least) end

function When() return Query("Enemies") > 0 and Query("Ammo") ~= 0 end

function Rule()
  local enemy = Seen("enemy")[1]
  local meeting, speed = enemy.y + FLIGHT * enemy.vy, math.abs(enemy.vy)
  local past = enemy.vy > 0 and meeting or -meeting
  if speed > ZIGZAG and past > -2 and past < (speed > STRAIGHT and 16 or 8) then
    fired = Await("fight", { weapon = 5, shots = 1, timeout = 0.3 })
  else
    local watched = within(within(meeting, enemy.y - 9, enemy.y + 9), -16, 16)
    Await("face", math.deg(math.atan(watched, enemy.x)), { timeout = 0.05 })
  end
end

function Post() return fired and 1 or 0 end
