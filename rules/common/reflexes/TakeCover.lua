-- Get a wall in between, firing on the way, and wait for the enemy to come round it.
rulename = "TakeCover"
priority = 3
ruletype = 1

local bout = require("bout")

local function cover(enemy)
  for metres = 2, 5, 1.5 do
    for yaw = 0, 330, 30 do
      local place = { x = Query("X") + metres * math.cos(math.rad(yaw)), y = Query("Y") + metres * math.sin(math.rad(yaw)) }
      if Room(yaw, metres) > metres - 0.1 and not InSight(place, enemy) then return place end
    end
  end
end

function When() return bout.due() and Query("Time") >= (state.again_at or 0) end

function Rule()
  local enemy = Seen("enemy")[1]
  local place = cover(enemy)
  if not place then state.again_at = Query("Time") + 1 return end
  bout.run(function() return place end)
  if Query("Enemies") == 0 then Await("fight", enemy, { move = place, timeout = 0.4 }) end
end

function Post() return require("ledger").grade(1) end
